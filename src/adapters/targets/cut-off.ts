// Recognizes a reply that its server ended early, by the finish reasons of model APIs and frameworks.
import { isRecord, type Json } from "../../core/json.ts";
import { stringifyValue } from "./excerpt.ts";
import { isTruthyFlag } from "./json-path.ts";

const toSet = (words: string): Set<string> => new Set(words.split(" "));

const REASON_KEYS = toSet("finish_reason finishReason stop_reason stopReason done_reason");
/** Other keys, such as a tool's result or a debug trace, can hold the finish reason of another model call. */
const ENVELOPE_KEYS = toSet(
  "choices candidates message delta data response result output body answer reply meta metadata response_metadata " +
    "responseMetadata messageMetadata messages kwargs details",
);
const CUT_OFF_REASONS = toSet(
  "length maxtokens maxoutputtokens maxlength modellength tokenlimit modelcontextwindowexceeded contentfilter " +
    "contentfiltered refusal safety recitation language blocklist prohibitedcontent spii malformedfunctioncall " +
    "insufficientsystemresource pauseturn abort aborted cancelled canceled timeout error incomplete truncated",
);
const COMPLETE_REASONS = toSet(
  "stop stopsequence endturn eos eostoken end done complete completed finished success succeeded ok toolcalls " +
    "toolcall tooluse functioncall",
);

const normalizeReason = (reason: string): string => reason.toLowerCase().replace(/[\s_-]/g, "");

/** Returns the cut-off reason, "" for any other finish reason, or undefined if `value` reports none. */
function findFinishReason(value: Json | undefined): string | undefined {
  if (!isRecord(value)) return undefined;
  const type = value.type ?? value.event;
  if (typeof type === "string" && type.includes("tool")) return undefined;
  if (type === "abort") return typeof value.reason === "string" && value.reason ? value.reason : "abort";
  // Outside the Responses API, `status: incomplete` can mean a form that still lacks a value.
  if (isRecord(value.incomplete_details)) return stringifyValue(value.incomplete_details.reason ?? "incomplete");
  if (value.object === "response" && value.status === "incomplete") return value.status;
  let found: string | undefined;
  for (const key in value) {
    const item = value[key];
    let reason: string | undefined;
    if (ENVELOPE_KEYS.has(key))
      reason = findFinishReason(Array.isArray(item) ? item.at(key === "messages" ? -1 : 0) : item);
    else if (item && REASON_KEYS.has(key)) {
      const text = stringifyValue(isRecord(item) ? (item.unified ?? item.type ?? "") : item);
      reason = CUT_OFF_REASONS.has(normalizeReason(text)) ? text : "";
    }
    if (reason) return reason;
    found ??= reason;
  }
  return found;
}

/** The conventional cut-off reason in a document, or in the last of a stream's events that has a finish reason. */
export function findCutOffReason(document: Json | undefined): string | null {
  const items = Array.isArray(document) ? document : [document];
  return findFinishReason(items.findLast((item) => findFinishReason(item) !== undefined)) || null;
}

/** Reads the matches of `reply.cutOff`. Any value that is set is a cut-off, except a normal finish reason. */
export function readCutOffMatches(matches: Json[]): string | null {
  const value = matches.findLast((match) => match !== null && match !== "");
  if (!isTruthyFlag(value)) return null;
  const reason = stringifyValue(value);
  return COMPLETE_REASONS.has(normalizeReason(reason)) ? null : reason;
}

/** In a workflow, only the last model call whose text is part of `answer` can have cut it off. */
export const findAnswerCutOffReason = (answer: string, calls: { text: string; metadata?: Json }[]): string | null =>
  findCutOffReason(calls.findLast(({ text }) => answer.includes(text.trim()))?.metadata);
