import { PLACEHOLDER } from "../../core/cases/render.ts";
import { toSlug } from "../../core/cases/slug.ts";
import { caseSchema } from "../../core/config/case.ts";
import type { Source } from "../../core/config/source.ts";
import { type Json, mapStrings } from "../../core/json.ts";
import { isCredentialName, isOrdinaryText } from "../../core/secrets/credentials.ts";
import { type Constraint, convertAssertions, type ImportScope } from "./assertions.ts";
import { CONVERSATION_VARIABLE } from "./conversations.ts";
import {
  createDifferenceNote,
  createLostNote,
  getChildSource,
  getItemSources,
  getSourceFields,
  type ImportNote,
  listUnsupportedKeys,
  UnsupportedError,
} from "./notes.ts";
import type { Question } from "./prompts.ts";
import { TODO_PHRASE, TODO_TAG } from "./todo.ts";

/** A case as it is written in a suite. */
export type RawCase = Partial<Question & RawTurn> & { id: string; tags?: string[]; turns?: RawTurn[] };

interface RawTurn {
  ask: string;
  expect: Record<string, Json>;
}

const SUPPORTED_KEYS = ["description", "vars", "assert", "threshold", "options", "metadata", "prompts", "providers"];
const SUPPORTED_OPTIONS = ["prefix", "suffix", "disableVarExpansion", "disableDefaultAsserts"];

export const listUnsupportedTestKeys = (test: Source): ImportNote[] => [
  ...listUnsupportedKeys(test, SUPPORTED_KEYS, "a test"),
  ...listUnsupportedKeys(getChildSource(test, "options"), SUPPORTED_OPTIONS, "a test's options"),
];

function buildExpect(constraints: Constraint[]): Record<string, Json> {
  const getValues = (constraintKey: Constraint[0]): Constraint[1][] => [
    ...new Set(constraints.filter(([key]) => key === constraintKey).map(([, value]) => value)),
  ];
  const lists = (["matches", "notMatches", "rubric"] as const).map((key) => [key, getValues(key)] as const);
  const latencies = getValues("maxLatency").map(Number);
  return {
    ...Object.fromEntries(lists.filter(([, values]) => values.length > 0)),
    ...(latencies.length > 0 && { maxLatency: `${Math.min(...latencies)}ms` }),
    ...(getValues("grounded").length > 0 && { grounded: true }),
  };
}

function extractTags(test: Source, { notes, vars }: ImportScope): string[] {
  return Object.entries(getSourceFields(getChildSource(test, "metadata"))).flatMap(([key, value]) => {
    if (key === "conversationId" && CONVERSATION_VARIABLE in vars) return [];
    const values = [value].flat();
    const isTag = (item: unknown): boolean =>
      typeof item !== "object" && /^[^,{\n]{1,40}$/.test(`${item}`) && isOrdinaryText(`${item}`);
    if (values.every(isTag) && !isCredentialName(key) && key !== "conversationId")
      return values.map((item) => (/^tags?$/.test(key) ? `${item}` : `${key}:${item}`));
    notes.push(createLostNote(getChildSource(test, "metadata"), `the metadata "${key}"`));
    return [];
  });
}

function requireNoPlaceholder(text: string): void {
  if (Array.from(text.matchAll(PLACEHOLDER)).some(([, name = ""]) => /^\s*\p{L}/u.test(name)))
    throw new UnsupportedError("it holds a {{name}} that Mihenk would read as a variable of its own");
}

export function convertTestToCase(test: Source, defaults: Source, question: Question, scope: ImportScope): RawCase {
  const { notes, validateText } = scope;
  if (getSourceFields(test).provider ?? getSourceFields(defaults).provider)
    throw new UnsupportedError("it has a provider of its own");
  const testAssertions = getItemSources(getChildSource(test, "assert"));
  const inherited = getSourceFields(getChildSource(test, "options")).disableDefaultAsserts
    ? []
    : getItemSources(getChildSource(defaults, "assert"));
  const threshold = getChildSource(getSourceFields(test).threshold === undefined ? defaults : test, "threshold");
  const constraintGroups = convertAssertions([...testAssertions, ...inherited], threshold, scope);
  // Default assertions, such as a latency limit, do not replace the test's own.
  const primaryGroups = testAssertions.length > 0 ? constraintGroups.slice(0, testAssertions.length) : constraintGroups;
  const isUnfinished = primaryGroups.length > 0 && primaryGroups.flat().length === 0;
  const isPartial = isUnfinished || notes.some(({ kind }) => kind === "lost");
  if (isUnfinished)
    notes.push(createLostNote(test, "all of a test's own assertions: it fails until its TODO is replaced"));
  if (constraintGroups.length === 0)
    notes.push(createDifferenceNote(test, "a test has no assertion, so any reply that is not empty passes"));
  const tags = [...extractTags(defaults, scope), ...extractTags(test, scope), ...(isPartial ? [TODO_TAG] : [])];
  const written = {
    id: toSlug(validateText(String(getSourceFields(test).description ?? question.ask))) || "case",
    ...(tags.length > 0 && { tags: [...new Set(tags)] }),
    ...question,
    expect: { ...(isUnfinished && { contains: [TODO_PHRASE] }), ...buildExpect(constraintGroups.flat()) },
  };
  if (!question.ask.trim()) throw new UnsupportedError("its question is empty");
  mapStrings(written, (text) => requireNoPlaceholder(validateText(text)));
  const [issue] = caseSchema.safeParse(written).error?.issues ?? [];
  if (issue) throw new UnsupportedError(`its ${issue.path.join(".")} ${issue.message}`);
  return written;
}
