import type { Field } from "../../core/config/target-keys.ts";
import { isRecord, type Json } from "../../core/json.ts";

export interface PathCandidate {
  path: string;
  values: Json[];
}

const MAX_CANDIDATES = 2000;
const MAX_DEPTH = 8;
const MAX_SHOWN = 4;

const quoteString = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replace(/\\"/g, '"').replace(/'/g, "\\'")}'`;
const formatMemberSelector = (key: string): string =>
  /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${quoteString(key)}]`;

/** Returns a filter selector for an item with a discriminator, such as a stream event, or else `[*]`. */
function formatItemSelector(item: Json): string {
  const key = isRecord(item) && ["type", "event", "role"].find((name) => typeof item[name] === "string");
  return key ? `[?@.${key}==${quoteString(String(item[key]))}]` : "[*]";
}

/** Lists every JSONPath in `document`, grouping the items of an array. */
function listCandidates(document: Json): PathCandidate[] {
  const found = new Map<string, Json[]>();
  const visitValue = (value: Json, path: string, depth: number): void => {
    if (depth > MAX_DEPTH || (!found.has(path) && found.size >= MAX_CANDIDATES)) return;
    const values = found.get(path) ?? [];
    found.set(path, values);
    values.push(value);
    if (Array.isArray(value)) {
      const isMixed = path === "$" || new Set(value.map(formatItemSelector)).size > 1;
      for (const item of value) visitValue(item, path + (isMixed ? formatItemSelector(item) : "[*]"), depth + 1);
    } else if (isRecord(value)) {
      for (const [key, item] of Object.entries(value)) visitValue(item, path + formatMemberSelector(key), depth + 1);
    }
  };
  visitValue(document, "$", 0);
  return [...found].map(([path, values]) => ({ path, values }));
}

export type PathKind = Field | "save";

const NAME_PATTERNS: Record<PathKind, RegExp> = {
  text: /answer|text|content|reply|response|output|message|delta|token|cevap|yanit/i,
  evidence: /source|citation|doc|passage|context|chunk|retriev|evidence|kaynak/i,
  tools: /tool|function|action|calls|steps/i,
  cards: /card|button|product|attachment|quick|suggest|kart/i,
  handoff: /hand.?o|human|escalat|transfer|operator|live.?agent/i,
  save: /token|id\b|session|thread|conversation|jwt/i,
};
const NOT_THE_ANSWER = /reasoning|question|input|'user'|'human'|[._](id|type|event|role)$/i;

const isLeafText = ({ values }: PathCandidate): boolean =>
  values.some((value) => typeof value === "string" && value !== "");
const isList = ({ values }: PathCandidate): boolean => values.every(Array.isArray);

const TYPE_PREDICATES: Record<PathKind, (candidate: PathCandidate) => boolean> = {
  text: (candidate) => isLeafText(candidate) && !/\.(id|type|event|role)$/.test(candidate.path),
  evidence: isList,
  tools: (candidate) => isList(candidate) || /tool.*'\]$/i.test(candidate.path),
  cards: (candidate) => isList(candidate) || /card.*'\]$/i.test(candidate.path),
  handoff: ({ path, values }) => typeof values[0] === "boolean" || NAME_PATTERNS.handoff.test(path),
  save: (candidate) => isLeafText(candidate) || typeof candidate.values[0] === "number",
};

function scoreCandidate(kind: PathKind, { path, values }: PathCandidate): number {
  // The last selector includes a preceding filter, as in $[?@.type=='sources'].items.
  const lastStep = /(\[\?[^\]]*\])?\.?[^.]*$/.exec(path)?.[0] ?? "";
  const nameScore = Number(NAME_PATTERNS[kind].test(path)) + Number(NAME_PATTERNS[kind].test(lastStep));
  if (kind !== "text") return nameScore;
  const text = values.filter((value) => typeof value === "string").join("");
  const isOther = NOT_THE_ANSWER.test(path) || NAME_PATTERNS.evidence.test(path.replace(/\[\?.*?\]/g, ""));
  return nameScore + Number(text.includes(" ")) + Math.min(text.length, 200) / 200 - (isOther ? 3 : 0);
}

/** Returns candidate paths for `kind`, best first. With `requiresNameMatch`, only those whose name matches `kind`. */
export function suggestPaths(document: Json, kind: PathKind, requiresNameMatch = false): PathCandidate[] {
  return listCandidates(document)
    .filter((candidate) => TYPE_PREDICATES[kind](candidate) && (kind === "text" || candidate.path !== "$"))
    .map((candidate) => ({ candidate, points: scoreCandidate(kind, candidate) }))
    .filter(({ points: score }) => !requiresNameMatch || score >= 2)
    .sort((a, b) => b.points - a.points)
    .slice(0, MAX_SHOWN)
    .map(({ candidate: { path, values } }) =>
      values.every(Array.isArray) ? { path: `${path}[*]`, values: values.flat() } : { path, values },
    );
}
