import { parseCases } from "../../core/cases/parse-cases.ts";
import { type Config, configSchema } from "../../core/config/config.ts";
import { findSharedFamily } from "../../core/config/judge.ts";
import type { Problem } from "../../core/config/problem.ts";
import { formatSourceProblem, parseSource, type Source, throwValidationErrors } from "../../core/config/source.ts";
import { type Suite, suiteSchema } from "../../core/config/suite.ts";
import { UsageError } from "../../core/errors.ts";
import { suggestName } from "../../core/suggest.ts";
import { collectCaseSources, type OpenShared, toCaseFile } from "./collect-cases.ts";

function validateJudgeFamily({ judge, targets }: Config): Problem[] {
  if (!judge || judge.allowSameFamily) return [];
  return Object.entries(targets).flatMap(([name, target]) => {
    const shared = findSharedFamily(judge, target);
    if (!shared) return [];
    const inferenceNote = shared.targetModel
      ? `. The target's family is inferred from its model "${shared.targetModel}"; if that is wrong, set its family`
      : "";
    const message = `is of the same family (${shared.family}) as the target "${name}", and models favour their own output. Choose another judge, or set allowSameFamily: true${inferenceNote}`;
    return { path: ["judge", "model"], message };
  });
}

export function parseConfig(source: Source): Config {
  const config = parseSource(configSchema, source, Object.keys(configSchema.shape));
  throwValidationErrors(source, validateJudgeFamily(config));
  return config;
}

/** A suite with its source locations. */
export interface LocatedSuite {
  suite: Suite;
  source: Source;
  /** One for each case, in order. */
  caseSources: Source[];
}

function resolveTargetName(written: string | undefined, source: Source, config: Config): string {
  const names = Object.keys(config.targets);
  const name = written ?? (names.length === 1 ? names[0] : undefined) ?? "";
  if (names.includes(name)) return name;
  const remedy = Array.isArray(source.data)
    ? 'Move this file to cases/shared/, and name it under "cases" in a YAML suite that has a target.'
    : suggestName(name, names);
  const cause = written ? `there is no target "${written}"` : "is needed when there are several targets";
  throw new UsageError(formatSourceProblem(source, { path: ["target"], message: `${cause}. ${remedy}` }));
}

/** `locale` is that of the including suite. */
export type SharedFileOpener = (locale: string, ...include: Parameters<OpenShared>) => ReturnType<OpenShared>;

export async function parseSuite(
  name: string,
  source: Source,
  config: Config,
  openShared: SharedFileOpener,
): Promise<LocatedSuite> {
  const caseFile = toCaseFile(source);
  const { vars, defaults, written, cases: items, ...settings } = parseSource(suiteSchema, caseFile);
  const targetName = resolveTargetName(settings.target, source, config);
  const caseSources = await collectCaseSources(caseFile, { vars, defaults, written, cases: items }, (...include) =>
    openShared(settings.locale, ...include),
  );
  const cases = parseCases(caseSources, { locale: settings.locale, target: targetName }, config);
  return { suite: { ...settings, name, target: targetName, cases }, source, caseSources };
}
