import type { Case } from "../config/case.ts";
import type { Project } from "../config/project.ts";
import type { Suite } from "../config/suite.ts";
import { hashContent } from "../hash.ts";
import type { Example } from "../review/example.ts";

export type HashedCase = Case & { hash: string };
export type HashedSuite = Omit<Suite, "cases"> & { cases: HashedCase[] };

export type Deployable = Project & { examples?: Example[] };

export interface Build {
  /** A hash of the Worker's code and data. */
  id: string;
  /** The file names of the migrations that the code requires. */
  migrations: string[];
}

/** The deployed data: the project, with a content hash on every case, and the calibration examples. */
export type Bundle = Project<HashedSuite> & { examples: Example[]; build?: Build };

export async function createBundle({ config, suites, examples = [] }: Deployable): Promise<Bundle> {
  // A shared case is hashed once, however many suites include it.
  const hashesByJson = new Map<string, Promise<string>>();
  const hashCase = async (testCase: Case): Promise<HashedCase> => ({
    ...testCase,
    hash: await hashesByJson.getOrInsertComputed(JSON.stringify(testCase.script), () => hashContent(testCase.script)),
  });
  const hashSuite = async (suite: Suite): Promise<HashedSuite> => ({
    ...suite,
    cases: await Promise.all(suite.cases.map(hashCase)),
  });
  return { config, examples, suites: await Promise.all(suites.map(hashSuite)) };
}
