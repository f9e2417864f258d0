import { listExpects } from "../../core/cases/script.ts";
import { configSchema } from "../../core/config/config.ts";
import type { Suite } from "../../core/config/suite.ts";
import type { Deployable } from "../../core/deploy/bundle.ts";
import { UsageError } from "../../core/errors.ts";
import { needsJudge } from "../../core/judge/questions.ts";
import type { Variables } from "../project/env.ts";
import { loadDeployable } from "../project/examples.ts";

export interface DemoProject {
  project: Deployable;
  /** The judge's key, if there is a judge. */
  secrets: Record<string, string>;
  /** Ids of the cases skipped because they need a judge and none is configured. */
  skippedCaseIds: string[];
}

/** The scenario needs about 420 verdicts, which cost under $2 with the more expensive judge. */
const BUDGET = { run: 1.5, day: 3 };
const JUDGED_SAMPLE = 12;

/** Each base URL has the name that its SDK gives it. */
const JUDGES = [
  { type: "gemini", model: "gemini-3.5-flash-lite", key: "GEMINI_API_KEY", baseUrl: "GOOGLE_GEMINI_BASE_URL" },
  { type: "openai", model: "gpt-6-luna", key: "OPENAI_API_KEY", baseUrl: "OPENAI_BASE_URL" },
];

const requiresJudge = ({ script }: Suite["cases"][number]): boolean => listExpects(script).some(needsJudge);

/**
 * Loads the demo project, overriding its config so that no real bot or notifier is called. It has a judge only if
 * `judgeVariables` is given, which must then contain an API key.
 */
export async function loadDemoProject(file: string, judgeVariables?: Variables): Promise<DemoProject> {
  const { config, suites, examples } = await loadDeployable(file);
  if (Object.values(config.targets).some(({ url }) => url !== `\${CLINIC_BOT_URL}`))
    throw new UsageError(`${file} names a bot that is not the demo's. To monitor that one, use "mihenk dev".`);
  const buildConfig = (keys: object): Deployable["config"] => ({
    ...configSchema.omit({ targets: true }).parse({
      notify: [{ type: "slack", url: `\${SLACK_WEBHOOK_URL}`, mention: "<!here>" }],
      ...keys,
    }),
    targets: config.targets,
  });

  if (judgeVariables) {
    const found = JUDGES.find(({ key }) => judgeVariables[key]?.trim());
    if (!found) {
      const keyNames = JUDGES.map(({ key }) => key).join(" or ");
      throw new UsageError(`--judge needs ${keyNames} in the environment or .dev.vars. Set one, or omit --judge.`);
    }
    const { type, model, key, baseUrl } = found;
    const judge = { type, model, apiKey: `\${${key}}`, baseUrl: judgeVariables[baseUrl]?.trim() || undefined };
    // To limit time and cost, run only the first suite, with a smaller sample and its configured schedule.
    const judged = suites.slice(0, 1).map((suite) => ({ ...suite, sample: JUDGED_SAMPLE }));
    return {
      project: { config: buildConfig({ judge, budget: BUDGET }), suites: judged, examples },
      secrets: { [key]: String(judgeVariables[key]) },
      skippedCaseIds: [],
    };
  }
  const ruleOnlySuites = suites.map((suite) => ({
    ...suite,
    schedule: "* * * * *",
    cases: suite.cases.filter((testCase) => !requiresJudge(testCase)),
  }));
  const skippedCaseIds = suites.flatMap((suite) => suite.cases.filter(requiresJudge).map((testCase) => testCase.id));
  return {
    project: { config: buildConfig({}), suites: ruleOnlySuites },
    secrets: {},
    skippedCaseIds: [...new Set(skippedCaseIds)],
  };
}
