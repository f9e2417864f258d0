import { type CaseUpdate, planCaseUpdate, type SkippedCase } from "../../authoring/update/plan-case.ts";
import { planFileEdits } from "../../authoring/update/plan-files.ts";
import { findSuite, findTarget } from "../../core/config/project.ts";
import { getCheckTraits } from "../../core/config/target.ts";
import { formatCount } from "../../core/text.ts";
import { EXIT } from "../command.ts";
import { type LocatedProject, loadProject } from "../project/load.ts";
import { normalizeSuiteNames } from "../run/choose.ts";
import { createInterruptSignal, INTERRUPTED_EXIT_CODE } from "../run/interruption.ts";
import { stripControlCharacters } from "../terminal.ts";
import { type AskedSuite, askCases, hasStaleTurn } from "./ask-cases.ts";
import { openProject } from "./case-files.ts";
import { formatCaseName, formatNames, formatSkippedCase, formatUpdates } from "./text.ts";

export interface UpdateOptions {
  config: string;
  write?: boolean;
  remote?: string;
}

const planSuiteUpdates = ({ config, suites }: LocatedProject, asked: AskedSuite): (CaseUpdate | SkippedCase)[] => {
  const trialsByCase = new Map(asked.results.filter(hasStaleTurn).map((result) => [result.case, result.trials]));
  const suite = suites.find((located) => located.suite.name === asked.suite)?.suite;
  if (!suite) return [];
  const shared = { suite: suite.name, anchor: asked.anchor, traits: getCheckTraits(findTarget(config, suite.target)) };
  return suite.cases.flatMap((testCase) => {
    const trials = trialsByCase.get(testCase.id);
    return trials ? planCaseUpdate({ ...shared, testCase, trials }) : [];
  });
};

function locateCase({ suites }: LocatedProject, { suite: name, caseId }: SkippedCase): string {
  const located = suites.find(({ suite }) => suite.name === name);
  return located?.caseSources[located.suite.cases.findIndex(({ id }) => id === caseId)]?.locate([]) ?? name;
}

/** A case that was not stale may still have failed, or got no result. */
function describeOtherCases(asked: AskedSuite[]): { lines: string[]; hasErrors: boolean } {
  const results = asked.flatMap(({ suite, results: all }) =>
    all
      .filter((result) => !hasStaleTurn(result))
      .map((result) => ({ ...result, name: formatCaseName({ suite, caseId: result.case }) })),
  );
  const { fail = [], error = [] } = Object.groupBy(results, ({ outcome }) => outcome ?? "error");
  const reason = error[0]?.trials.find((trial) => trial.outcome === "error")?.reason ?? "";
  const lines = [
    fail.length > 0 &&
      `Failing, but not stale by the bot's evidence: ${formatNames(fail.map(({ name }) => name))}. "mihenk run" shows why.`,
    error.length > 0 && `Not checked: ${formatNames(error.map(({ name }) => name))}. ${reason}`,
  ];
  return { lines: lines.flatMap((line) => (line ? stripControlCharacters(line) : [])), hasErrors: error.length > 0 };
}

export async function executeUpdateCommand(suiteArguments: string[], options: UpdateOptions): Promise<number> {
  const loaded = await loadProject(options.config);
  const names = normalizeSuiteNames(suiteArguments);
  const suites = names.length > 0 ? names.map((name) => findSuite(loaded, name)) : loaded.suites;
  const interrupted = createInterruptSignal();
  const asked = await askCases({ ...loaded, suites }, options, interrupted);
  if (interrupted.aborted) return INTERRUPTED_EXIT_CODE;

  // The files are read again, because they may have been edited during the run.
  const { project, files, writeText } = await openProject(options.config);
  const planned = asked.flatMap((suite) => planSuiteUpdates(project, suite));
  const plan = await planFileEdits(
    files,
    planned.filter((entry) => "edits" in entry),
  );
  const skipped = [...planned.filter((entry) => "reason" in entry), ...plan.skipped];
  const others = describeOtherCases(asked);
  for (const block of formatUpdates(plan, files.texts)) console.log(`${block}\n`);
  for (const entry of skipped) console.log(formatSkippedCase(entry, locateCase(project, entry)));
  for (const line of others.lines) console.log(line);

  const count = formatCount(plan.updates.length, "case");
  if (plan.updates.length === 0) {
    const askedCount = asked.reduce((sum, { results }) => sum + results.length, 0);
    console.log(
      `Nothing to update among the ${formatCount(askedCount, "case")} with contains, containsAny or reference.`,
    );
  } else if (options.write) {
    for (const [file, text] of plan.texts) writeText(file, text);
    console.log(`Updated ${count} in ${formatCount(plan.texts.size, "file")}. Run "mihenk lint", then deploy.`);
  } else console.log(`${count} to update. If the business really changed these values, run this again with --write.`);
  return skipped.length > 0 ? EXIT.failed : others.hasErrors ? EXIT.errors : EXIT.passed;
}
