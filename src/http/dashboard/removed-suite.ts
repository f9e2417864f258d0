import type { Queries } from "../../app/queries/index.ts";

/**
 * Old runs and alerts still link to a suite that is no longer deployed: for such a suite, `suite` is undefined. Throws
 * `NotFoundError` if the caller can read neither a suite nor a run with that name.
 */
export async function findCurrentOrRemovedSuite(
  queries: Queries,
  name: string,
): Promise<{ suite: ReturnType<Queries["findSuite"]> | undefined; timezone: string }> {
  const isDeployed = queries.listSuites().some((suite) => suite.name === name);
  const [lastRun] = isDeployed ? [] : (await queries.listRuns({ suite: name, limit: 1 })).items;
  if (lastRun) return { suite: undefined, timezone: lastRun.anchor.timezone };
  const suite = queries.findSuite(name);
  return { suite, timezone: suite.timezone };
}
