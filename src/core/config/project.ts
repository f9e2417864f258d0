import { NotFoundError } from "../errors.ts";
import { suggestName } from "../suggest.ts";
import type { Config } from "./config.ts";
import type { Suite } from "./suite.ts";
import type { TargetConfig } from "./target.ts";

/** A validated config with its suites. Plain JSON, with secrets still as `${NAME}`. */
export interface Project<SuiteType extends Suite = Suite> {
  config: Config;
  suites: SuiteType[];
}

export function findSuite<SuiteType extends Suite>(project: Project<SuiteType>, name: string): SuiteType {
  const suite = project.suites.find((candidate) => candidate.name === name);
  if (suite) return suite;
  const names = project.suites.map((candidate) => candidate.name);
  throw new NotFoundError(`There is no suite "${name}". ${suggestName(name, names)}`);
}

export function findTarget(config: Config, name: string): TargetConfig {
  const target = Object.hasOwn(config.targets, name) ? config.targets[name] : undefined;
  if (target) return target;
  throw new NotFoundError(`There is no target "${name}". ${suggestName(name, Object.keys(config.targets))}`);
}
