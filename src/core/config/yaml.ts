import {
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  FAILSAFE_SCHEMA,
  mergeTag,
  parseEvents,
  type Schema,
  YAMLException,
} from "js-yaml";
import { UsageError } from "../errors.ts";
import { isRecord } from "../json.ts";
import type { CommentTruncation, Source } from "./source.ts";
import { MAX_FILE_BYTES } from "./source.ts";
import { findCaseFileDiagnostic, findUnquotedPlaceholder, getSyntaxHint } from "./yaml-diagnostics.ts";
import {
  buildSourceTree,
  createLineLookup,
  findPathOffset,
  iterateUnquotedValues,
  type SourceNode,
} from "./yaml-lines.ts";

const MAX_DEPTH = 50;
const MAX_MERGED_KEYS = 1_000_000;

/** Whether parsing as a number loses information, as for 0850, +905550000000 or a 19-digit id. */
const isLossyAsNumber = (text: unknown, number: number): boolean =>
  /^(\+|-?0[\dxo])/.test(String(text)) || !(Math.abs(number) <= Number.MAX_SAFE_INTEGER);

/** Takes typed values under `body` keys, which are sent as JSON, and strings everywhere else. */
function withTypedBodies(asStrings: unknown, typed: unknown, inBody = false): unknown {
  if (Array.isArray(asStrings) && Array.isArray(typed))
    return asStrings.map((item, index) => withTypedBodies(item, typed[index], inBody));
  if (isRecord(asStrings) && isRecord(typed)) {
    const getTypedValue = (key: string): unknown => (key in typed ? typed[key] : asStrings[key]);
    return Object.fromEntries(
      Object.keys(asStrings).map((key) => [
        key,
        withTypedBodies(asStrings[key], getTypedValue(key), inBody || key === "body"),
      ]),
    );
  }
  return inBody && !(typeof typed === "number" && isLossyAsNumber(asStrings, typed)) ? typed : asStrings;
}

function buildYamlDocument(file: string, source: string, events: Event[], schema: Schema): unknown {
  const options = { source, schema: schema.withTags(mergeTag), maxTotalMergeKeys: MAX_MERGED_KEYS };
  const [first, ...rest] = constructFromEvents(events, options);
  if (rest.some(Boolean))
    throw new UsageError(`${file}:1: The file holds several documents. Remove the "---" between them.`);
  if (!first) throw new UsageError(`${file}:1: The file is empty.`);
  return first;
}

function findTruncations(
  text: string,
  events: Event[],
  formatLocation: (offset: number) => string,
): CommentTruncation[] {
  const comment = /[ \t]+#.*/y;
  return Array.from(iterateUnquotedValues(text, events)).flatMap(({ value: { valueStart, valueEnd }, key }) => {
    comment.lastIndex = valueEnd;
    const [rest] = (valueEnd > valueStart && comment.exec(text)) || [];
    return rest
      ? [{ where: formatLocation(valueEnd), key, kept: text.slice(valueStart, valueEnd), comment: rest }]
      : [];
  });
}

/** Parses YAML with every scalar as a string, except under `body` if `typedBodies` is set. */
export function readYaml(file: string, text: string, options: { typedBodies?: boolean } = {}): Source {
  try {
    const events = parseEvents(text, { maxDepth: MAX_DEPTH });
    let root: SourceNode | undefined;
    let getLine: ((offset: number) => number) | undefined;
    const formatLocation = (offset: number): string => {
      getLine ??= createLineLookup(text);
      return `${file}:${getLine(offset)}`;
    };
    const alias = events.find((event) => event.type === EVENT_ID.ALIAS);
    if (alias) {
      root = buildSourceTree(text, events);
      if (root.size > 2 * MAX_FILE_BYTES || root.depth > MAX_DEPTH)
        throw new UsageError(
          `${formatLocation(alias.anchorStart)}: The aliases make this file too large or too deep. Use fewer.`,
        );
    }
    const diagnostic =
      findUnquotedPlaceholder(text, events) ?? (options.typedBodies ? undefined : findCaseFileDiagnostic(text, events));
    if (diagnostic) throw new UsageError(`${formatLocation(diagnostic.offset)}: ${diagnostic.message}.`);
    const asStrings = buildYamlDocument(file, text, events, FAILSAFE_SCHEMA);
    return {
      data: options.typedBodies
        ? withTypedBodies(asStrings, buildYamlDocument(file, text, events, CORE_SCHEMA))
        : asStrings,
      locate(path) {
        root ??= buildSourceTree(text, events);
        return formatLocation(findPathOffset(root, path));
      },
      findTruncations: () => (/\S[ \t]+#/.test(text) ? findTruncations(text, events, formatLocation) : []),
    };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { reason, mark } = error;
    throw new UsageError(
      `${file}:${(mark?.line ?? 0) + 1}: ${reason}.${getSyntaxHint(error, text)}\n${mark?.snippet ?? ""}`,
    );
  }
}
