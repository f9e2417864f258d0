import { toSlug } from "../../core/cases/slug.ts";
import type { Source } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { listUnsupportedTestKeys, type RawCase } from "./case.ts";
import { CredentialExtractor } from "./credential-extractor.ts";
import { type ImportFiles, resolveRefs } from "./files.ts";
import {
  createDifferenceNote,
  createLostNote,
  deduplicateNotes,
  getChildSource,
  getSourceFields,
  type ImportNote,
  listUnsupportedKeys,
  tryConvert,
  UnsupportedError,
} from "./notes.ts";
import { readPrompts } from "./prompts.ts";
import { type RawTarget, readProviders } from "./provider.ts";
import { assertCaseLimit, expandFileReferences, readRows } from "./read-tests.ts";
import { convertRouteCases, type RouteCase } from "./route-cases.ts";
import { createRoute, NO_ROUTE, type Route } from "./routes.ts";

export interface ImportedSuite {
  /** A name for the target, from the provider's label. */
  label: string;
  target?: RawTarget;
  cases: { written: RawCase; notes: ImportNote[] }[];
}

export interface ImportResult {
  suites: ImportedSuite[];
  /** Notes that are not about a specific case. */
  notes: ImportNote[];
  /** The names of the secrets that replace credentials. */
  secrets: string[];
}

const SUPPORTED_KEYS = ["$schema", "description", "prompts", "providers", "targets", "tests", "defaultTest"];

const GENERAL_DIFFERENCES = [
  "an empty reply fails, and one that reports an error or has nothing at reply.text is an error",
  "patterns read the reply without its reasoning, and without HTML or Markdown marks unless they spell them out",
  "patterns take a no-break space for a space, and a letter with a combining accent for the accented letter",
];
const MIXED_SHAPES_NOTE = "there is a target and a suite for questions sent as text, and others for lists of messages";
const JUDGE_REQUIRED_NOTE =
  "rubrics need a judge in mihenk.yaml, which has its own prompt and also asks its usual questions";

function deduplicateCaseIds({ cases }: ImportedSuite): void {
  const usedIds = new Set<string>();
  const counts = new Map<string, number>();
  for (const { written } of cases) {
    const stem = written.id;
    while (usedIds.has(written.id)) {
      counts.set(stem, (counts.get(stem) ?? 1) + 1);
      written.id = `${stem}-${counts.get(stem)}`;
    }
    usedIds.add(written.id);
  }
}

/** Whether the note's location ends in "(test N)". Other notes apply to the entire import. */
const isAboutTest = ({ where }: ImportNote): boolean => Boolean(where?.endsWith(")"));

/** Groups a route's cases into one suite per target. */
function groupIntoSuites({ provider, getTarget }: Route, cases: RouteCase[], notes: ImportNote[]): ImportedSuite[] {
  const suites = new Map<RawTarget | undefined, ImportedSuite>();
  const shapes = new Set<string>();
  const writtenKeys = new Map<RouteCase["row"], Set<string>>();
  for (const { row, converted } of cases) {
    if (!converted) continue;
    const { written, shape, notes: caseNotes } = converted;
    const target = getTarget(row.vars, shape);
    const suite = suites.get(target) ?? { label: toSlug(provider?.label ?? "") || "bot", target, cases: [] };
    suites.set(target, suite);
    shapes.add(shape);
    notes.push(...caseNotes.filter((note) => !isAboutTest(note)));
    // Prompts that differ only in their instructions give the same case.
    const key = JSON.stringify([{ ...written, tags: undefined }, target]);
    const rowKeys = writtenKeys.getOrInsert(row, new Set());
    if (rowKeys.has(key)) continue;
    rowKeys.add(key);
    suite.cases.push({ written, notes: deduplicateNotes(caseNotes.filter(isAboutTest)) });
    if ((written.turns ?? [written]).some(({ expect }) => expect?.rubric || expect?.grounded))
      notes.push(createDifferenceNote(undefined, JUDGE_REQUIRED_NOTE));
  }
  if (provider && shapes.size > 1) notes.push(createDifferenceNote(provider.source, MIXED_SHAPES_NOTE));
  for (const suite of suites.values()) deduplicateCaseIds(suite);
  return [...suites.values()];
}

/** Converts a promptfoo config, or a list of tests, to suites and their targets. */
export function convertPromptfooConfig(file: Source, files: ImportFiles, prompt?: string): ImportResult {
  const config = resolveRefs(file, files);
  if (!isRecord(config.data) && !Array.isArray(config.data))
    throw new UsageError(`${file.locate([])}: This is neither a promptfoo config nor a list of tests.`);
  const referenced = Array.from(JSON.stringify(file.data).matchAll(/"\$ref":"#\/([^/"]+)/g), ([, key = ""]) => key);
  const notes = listUnsupportedKeys(config, [...SUPPORTED_KEYS, ...referenced], "the config");
  const [defaults = { ...config, data: {} }] = expandFileReferences(
    getChildSource(config, "defaultTest"),
    "defaultTest",
    files,
    notes,
  );
  const rows = readRows(Array.isArray(config.data) ? config : getChildSource(config, "tests"), defaults, files, notes);
  if (rows.length === 0) return { suites: [], notes, secrets: [] };

  const written = prompt === undefined ? getChildSource(config, "prompts") : { ...config, data: { raw: prompt } };
  const prompts = readPrompts(written, files, notes);
  assertCaseLimit(written, rows.length * prompts.length);
  const credentials = new CredentialExtractor();
  const allVars = rows.map(({ vars }) => vars);
  const { providers, hasEndpoint } = readProviders(
    getChildSource(config, getSourceFields(config).targets ? "targets" : "providers"),
    allVars,
    files,
    notes,
  );
  const routes = providers.flatMap(
    (provider) =>
      tryConvert(provider.source, notes, "a provider", () => createRoute(provider, allVars, credentials, notes)) ?? [],
  );
  const validateText = (text: string): string => {
    if (credentials.containsCredential(text)) throw new UnsupportedError("it holds a credential");
    return text;
  };

  const parsedConfig = {
    config,
    defaults,
    rows,
    prompts: written.data ? prompts : undefined,
    isModelPrompt: !hasEndpoint && prompt === undefined && Boolean(written.data),
    files,
    validateText,
  };
  const unused = new Set(rows);
  const suites = (routes.length > 0 ? routes : [NO_ROUTE]).flatMap((route) => {
    const cases = convertRouteCases(route, parsedConfig, notes);
    for (const { row } of cases) unused.delete(row);
    return groupIntoSuites(route, cases, notes);
  });
  return {
    suites,
    notes: deduplicateNotes([
      ...notes,
      ...listUnsupportedTestKeys(defaults),
      ...[...unused].map(({ test }) =>
        createLostNote(test, "a whole test: none of its prompts or providers was carried over"),
      ),
      ...GENERAL_DIFFERENCES.map((message) => createDifferenceNote(undefined, message)),
    ]),
    secrets: credentials.names,
  };
}
