import { getUnroutedSuites, hasPageRoute } from "../../core/alerts/routing.ts";
import type { Project } from "../../core/config/project.ts";
import { findUnreachableAddresses } from "../../core/deploy/addresses.ts";
import { listSecretNames } from "../../core/secrets/secrets.ts";
import type { Variables } from "../project/env.ts";
import { collectWorkerSecrets, findTokenProblems } from "../worker/secrets.ts";

/** Returns the reasons why this config could not deliver an alert. */
export function findAlertingProblems({ config, suites }: Project): string[] {
  if (!suites.some((suite) => suite.schedule ?? suite.probe))
    return ['No suite has a schedule, so nothing would run. Add schedule: "0 * * * *" to one.'];
  if (config.notify.length === 0)
    return ["There is no notifier, so no alert would reach anyone. Add one under notify:."];
  const problems = getUnroutedSuites({ config, suites }).map(
    (name) => `No notifier takes the pages of the suite "${name}". Check suites: and onCall: under notify:.`,
  );
  if (!hasPageRoute(config.notify, null))
    problems.push("No notifier takes the monitor's own pages. Add one with no suites: and without onCall: false.");
  return problems;
}

export interface SecretPlan {
  /**
   * Secrets set locally but not on the Worker. Deployed ones are never overwritten: the local value may be for testing.
   */
  upload: Record<string, string>;
  problems: string[];
}

export function planSecrets(project: Project, local: Variables, deployed: readonly string[]): SecretPlan {
  const { config } = project;
  const upload = collectWorkerSecrets(config, local, deployed);
  const required = new Set([...listSecretNames(config), "MIHENK_TOKEN"]);
  const missing = [...required].filter((name) => !deployed.includes(name) && !upload[name]);
  const problems = findTokenProblems(config, upload);
  if (missing.length > 0)
    problems.push(`Missing secrets: ${missing.join(", ")}. Put each in .dev.vars or the environment.`);
  return { upload, problems: [...problems, ...findUnreachableAddresses(project, (name) => upload[name])] };
}
