import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { convertPromptfooConfig, type ImportedSuite } from "../../authoring/import/convert.ts";
import { DATA_FILE } from "../../authoring/import/files.ts";
import { createDifferenceNote, type ImportNote } from "../../authoring/import/notes.ts";
import type { RawTarget } from "../../authoring/import/provider.ts";
import { parseConfig, parseSuite } from "../../authoring/load/parse-project.ts";
import { toSlug } from "../../core/cases/slug.ts";
import type { Config } from "../../core/config/config.ts";
import { findTarget } from "../../core/config/project.ts";
import { targetSchema } from "../../core/config/target.ts";
import { readYaml } from "../../core/config/yaml.ts";
import { UsageError } from "../../core/errors.ts";
import { formatCount } from "../../core/text.ts";
import { getCasesDirectory, loadConfig } from "../project/load.ts";
import { listFilesRecursively } from "../project/load-files.ts";
import { createImportFiles } from "./files.ts";
import { formatConfigYaml, formatImportNotes, formatSuiteYaml, formatTargetsYaml } from "./text.ts";

export interface ImportOptions {
  config: string;
  name?: string;
  target?: string;
  prompt?: string;
}

const BLANK_TARGET = {
  url: "${BOT_URL}",
  body: { message: "{{message}}", history: "{{history}}" },
  reply: { text: "$.answer" },
};

/** The config's target that sends the same request to the same address. */
function findEquivalentTarget(target: RawTarget | undefined, { targets }: Config): string | undefined {
  const serializeRequest = ({ url, method, body }: Config["targets"][string]): string =>
    JSON.stringify([url, method, body]);
  return (
    target &&
    Object.entries(targets).find(
      ([, configured]) => serializeRequest(configured) === serializeRequest(targetSchema.parse(target)),
    )?.[0]
  );
}

interface TargetAssignment {
  suite: ImportedSuite;
  /** The config name, existing or proposed, of the target converted from the provider. */
  providerTarget: string;
  /** The suite's `target`. It must exist, or the project would fail to load. */
  assignedTarget: string;
}

function assignTargets(
  suites: ImportedSuite[],
  existing: Config | undefined,
  chosen: string | undefined,
): TargetAssignment[] {
  const known = Object.keys(existing?.targets ?? {});
  const usedNames = new Set(known);
  if (existing && chosen) findTarget(existing, chosen);
  return suites.map((suite) => {
    const stem = (!existing && chosen) || suite.label;
    let uniqueName = stem;
    for (let count = 2; usedNames.has(uniqueName); count += 1) uniqueName = `${stem}-${count}`;
    const equivalentTarget = existing && findEquivalentTarget(suite.target, existing);
    usedNames.add(uniqueName);
    const assignedTarget = existing
      ? (chosen ?? equivalentTarget ?? (known.length === 1 ? known[0] : undefined))
      : uniqueName;
    if (assignedTarget) return { suite, providerTarget: equivalentTarget ?? uniqueName, assignedTarget };
    const add = suite.target
      ? `, or add this one and import again:\n\n${formatTargetsYaml({ [uniqueName]: suite.target })}`
      : ".";
    throw new UsageError(`Nothing was written. Choose one of ${known.join(", ")} with --target${add}`);
  });
}

export async function executeImportCommand(file: string, options: ImportOptions): Promise<void> {
  if (!DATA_FILE.test(file))
    throw new UsageError(`${file}: A promptfoo config or tests are read from YAML, JSON or CSV.`);
  const files = createImportFiles(dirname(resolve(file)));
  const { suites, notes, secrets } = convertPromptfooConfig(files.data(basename(file)), files, options.prompt);
  if (suites.length === 0)
    throw new UsageError(`${file}: Zero cases: there is no test that can be imported.\n${formatImportNotes(notes)}`);
  const existing = existsSync(options.config) ? await loadConfig(options.config) : undefined;
  const assignments = assignTargets(suites, existing, options.target);
  const collectTargets = (subset: TargetAssignment[]): Record<string, RawTarget> =>
    Object.fromEntries(subset.map(({ providerTarget, suite }) => [providerTarget, suite.target ?? BLANK_TARGET]));
  if (!existing && !suites[0]?.target)
    notes.push(createDifferenceNote(undefined, `there is no HTTP provider: describe your bot in ${options.config}`));

  const writes = new Map(existing ? [] : [[options.config, formatConfigYaml(collectTargets(assignments))]]);
  const config =
    existing ??
    parseConfig(readYaml(options.config, formatConfigYaml(collectTargets(assignments)), { typedBodies: true }));
  const directory = getCasesDirectory(options.config);
  const stem = toSlug(options.name ?? parse(file).name.replace(/^promptfooconfig$/, "promptfoo")) || "promptfoo";
  const isTargetMismatched = ({ suite, providerTarget, assignedTarget }: TargetAssignment): boolean =>
    Boolean(suite.target) && providerTarget !== assignedTarget;
  const allNotes = [...notes];
  for (const assignment of assignments) {
    const { suite, providerTarget, assignedTarget } = assignment;
    const name = assignments.length > 1 ? `${stem}-${toSlug(providerTarget)}` : stem;
    const path = join(directory, `${name}.yaml`);
    const existingFile = listFilesRecursively(directory).find(
      (other) => !other.includes("/") && parse(other).name.toLowerCase() === name,
    );
    if (existingFile)
      throw new UsageError(`${join(directory, existingFile)} already exists. Choose another name with --name.`);
    const mismatchNotes: ImportNote[] = isTargetMismatched(assignment)
      ? [
          createDifferenceNote(
            undefined,
            `${path} asks "${assignedTarget}", and not the provider's address, until it has "target: ${providerTarget}"`,
          ),
        ]
      : [];
    const text = formatSuiteYaml(suite, assignedTarget, file, [...mismatchNotes, ...notes]);
    await parseSuite(name, readYaml(path, text), config, async () => "An import includes no file.");
    writes.set(path, text);
    for (const note of [...mismatchNotes, ...suite.cases.flatMap((imported) => imported.notes)]) allNotes.push(note);
  }

  mkdirSync(directory, { recursive: true });
  for (const [path, text] of writes) writeFileSync(path, text, { flag: "wx" });
  const cases = suites.reduce((sum, { cases }) => sum + cases.length, 0);
  console.log(
    `Imported ${formatCount(cases, "case")}. Wrote ${[...writes.keys()].join(", ")}.\n${formatImportNotes(allNotes)}`,
  );
  const toAdd = assignments.filter(
    (assignment) => isTargetMismatched(assignment) && !Object.hasOwn(config.targets, assignment.providerTarget),
  );
  if (toAdd.length > 0)
    console.log(`\nTo ask the provider, add to ${options.config}:\n\n${formatTargetsYaml(collectTargets(toAdd))}`);
  if (secrets.length > 0 && (!existing || toAdd.length > 0))
    console.log(`\nNo credential was copied. Set these in .dev.vars or the environment: ${secrets.join(", ")}`);
  console.log("\nNext: mihenk lint, then mihenk run");
}
