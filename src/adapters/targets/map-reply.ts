import { exec } from "jsonpath-rfc9535";
import { computeUsage, type Usage } from "../../core/budget/usage.ts";
import type { Reply, ToolCall } from "../../core/checks/reply.ts";
import { extractVisibleText, type VisibleText } from "../../core/checks/visible-text.ts";
import type { ReplyConfig, TargetConfig } from "../../core/config/target.ts";
import type { Field } from "../../core/config/target-keys.ts";
import { TrialError } from "../../core/errors.ts";
import { isRecord, type Json, mapStrings } from "../../core/json.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";
import { foldText, getByteLength, hasPhrase, truncateText } from "../../core/text.ts";
import { toJsonObject } from "./assemble/assembler.ts";
import { extractBlockText } from "./content-blocks.ts";
import { findCutOffReason, readCutOffMatches } from "./cut-off.ts";
import { ASSEMBLERS, createTargetError } from "./document.ts";
import { formatBodyExcerpt, formatExcerpt, redactEvents } from "./excerpt.ts";
import { isEmptyList, isTruthyFlag, queryFirstMatchingPath, queryJsonPath } from "./json-path.ts";
import { hasData } from "./read-body.ts";
import { hasStreamFraming, selectText } from "./select-text.ts";
import type { TargetResponse } from "./send.ts";
import { toToolCalls } from "./tool-calls.ts";

/** Half of D1's 2 MB row. The rest is for the question, its history, the checks and the verdicts. */
export const MAX_REPLY_BYTES = 1_000_000;
const MAX_CUT_OFF_LENGTH = 200;

export function assertWithinSizeLimit(value: unknown, subject: string, maxBytes = MAX_REPLY_BYTES): void {
  const json = JSON.stringify(value);
  if (json.length * 3 <= maxBytes || getByteLength(json) <= maxBytes) return;
  throw new TrialError(
    "target",
    `${subject} is over ${maxBytes / 1e6} MB, the most that is stored. Have the bot return less.`,
  );
}

/** Structured fields take precedence: `phrases` apply only if `path` selected no value. */
function isHandoff({ handoff = {} }: ReplyConfig, flags: Json[], tools: ToolCall[], text: string): boolean {
  const { equals, phrases } = handoff;
  if (flags.some((flag) => (equals ? equals.includes(String(flag)) : isTruthyFlag(flag)))) return true;
  if (tools.some(({ name }) => handoff.tools?.includes(name))) return true;
  if (!phrases || flags.length > 0) return false;
  const folded = foldText(text);
  return phrases.some((phrase) => hasPhrase(folded, foldText(phrase)));
}

function extractUsage(document: Json, { reply, price }: TargetConfig): Usage | undefined {
  const [input, cached, output, costUsd] = [
    reply.inputTokens,
    reply.cachedTokens,
    reply.outputTokens,
    reply.costUsd,
  ].map((paths) => {
    // A stream may report a running total.
    const amount = Number(queryFirstMatchingPath(document, paths).findLast((found) => found !== null));
    return Number.isFinite(amount) ? Math.max(0, amount) : undefined;
  });
  if ((input ?? output ?? costUsd) === undefined) return undefined;
  const usage = computeUsage({ input: input ?? 0, output: output ?? 0, cached }, price ?? { input: 0, output: 0 });
  return { ...usage, costUsd: costUsd ?? usage.costUsd };
}

/** Milliseconds from the request to the first event that contains answer text. */
function measureFirstTokenMs(
  { stream, startedAt }: TargetResponse,
  { firstToken, text = [] }: ReplyConfig,
): number | undefined {
  if (!stream) return undefined;
  let firstIndex = Infinity;
  for (const path of firstToken ?? text) {
    exec(stream.events, path, (value, [index]) => {
      if (value !== null && value !== "" && Number(index) < firstIndex) firstIndex = Number(index);
    });
  }
  const time = stream.times[firstIndex];
  return time === undefined ? undefined : time - startedAt;
}

function collectWarnings({ headers }: TargetResponse, { price }: TargetConfig, usage: Usage | undefined): string[] {
  const cacheStatus = ["cf-cache-status", "cf-aig-cache-status", "x-cache", "x-vercel-cache", "cache-status"]
    .map((name) => headers.get(name))
    .join(" ");
  return [
    ...(/(\b|_)hit\b/i.test(cacheStatus) ? ["The reply came from a cache, so repeats show no variation."] : []),
    ...(price && !usage ? ["The reply reported no usage, so its cost is not in the budget."] : []),
  ];
}

/** Refuses an oversized part of a reply before redaction copies it. A small response needs no such check. */
function assertPartWithinSizeLimit({ byteCount }: TargetResponse, part: Json): void {
  if (byteCount > MAX_REPLY_BYTES) assertWithinSizeLimit(part, "The mapped reply");
}

/** `hasText` is whether `reply.text` has a match. Redaction runs after the chunks are joined. */
function mapText(
  response: TargetResponse,
  document: Json,
  reply: ReplyConfig,
  secrets: Secrets,
): { visible: VisibleText; hasText: boolean } {
  const isEvents = document === response.stream?.events;
  const { chunks, reasoning } = selectText(document, reply.text);
  const marker = reply.end ?? "[DONE]";
  if (isEvents && chunks.at(-1) === marker && hasData(response.stream?.events.at(-1), marker)) chunks.pop();
  const nonText = chunks.find((piece) => typeof piece === "boolean" || isRecord(piece) || Array.isArray(piece));
  if (nonText !== undefined) {
    const cause = `The reply has no text at ${reply.text?.join(" or ")}, but ${typeof nonText === "object" ? "an object" : nonText}`;
    throw new TrialError("target", `${cause}: ${formatBodyExcerpt(response, secrets)}`);
  }
  const separator = reply.join ?? (isEvents ? "" : "\n");
  const joinTexts = (texts: string[]): string => {
    assertPartWithinSizeLimit(response, texts.join(separator));
    return secrets.redact((separator ? secrets.redactPieces(texts) : texts).join(separator));
  };
  const source = joinTexts(chunks.filter((piece) => piece !== null).map(String));
  if (hasStreamFraming(source)) {
    const remedy =
      reply.format === "text"
        ? 'Remove "format: text", and map the events'
        : "Have the bot send the stream itself, or only its text";
    throw new TrialError("target", `The text is an undecoded stream: ${formatExcerpt(source, secrets)}. ${remedy}.`);
  }
  const mappedReasoning = queryFirstMatchingPath(document, reply.reasoning);
  const reasoningTexts = (mappedReasoning.some(Boolean) ? mappedReasoning : reasoning)
    .map(extractBlockText)
    .filter(Boolean);
  const rendered = extractVisibleText(source, reasoningTexts.length > 0 ? joinTexts(reasoningTexts) : "");
  // Removing markup can join the pieces of a secret.
  const visible = rendered.markup === undefined ? rendered : secrets.redact(rendered);
  return { visible, hasText: chunks.length + reasoning.length > 0 };
}

function detectCutOff(document: Json, { cutOff, usualCutOff }: ReplyConfig): string | null {
  if (cutOff) return readCutOffMatches(queryFirstMatchingPath(document, cutOff));
  return usualCutOff ? findCutOffReason(document) : null;
}

/** Maps a response to a `Reply`. */
export function mapReply(
  response: TargetResponse,
  document: Json,
  config: TargetConfig,
  secrets: Secrets,
  fieldPaths: readonly string[] = [],
): Reply {
  const { reply } = config;
  const assembler = ASSEMBLERS[reply.assemble];
  const isEvents = document === response.stream?.events;
  const createMissingFieldError = (field: Field, paths: string[] = []): TrialError =>
    createTargetError(
      `The reply has nothing at ${paths.join(" or ")} (reply.${field}): ${formatBodyExcerpt(response, secrets)}`,
    );
  const selectItems = (
    field: Field,
    paths: string[] | undefined,
    isOptional = reply.optional.includes(field),
  ): Json[] => {
    const found = queryFirstMatchingPath(document, paths);
    // A missing evidence event is not the same as an empty evidence list.
    const needsList = isEvents && field === "evidence";
    const isEmpty = (path: string): boolean =>
      field !== "text" && (!needsList || path.endsWith("[*]")) && isEmptyList(document, path);
    if (paths && found.length === 0 && !isOptional && !paths.some(isEmpty)) throw createMissingFieldError(field, paths);
    return found.flat().filter((item) => item !== null);
  };
  const redactItems = (list: Json[]): Json[] => {
    assertPartWithinSizeLimit(response, list);
    return response.stream ? redactEvents(list, secrets) : secrets.redact(list);
  };

  const { visible, hasText } = mapText(response, document, reply, secrets);
  const cutOff = detectCutOff(document, reply);
  // Throws if a required text path has no match.
  if (!hasText && !cutOff) selectItems("text", reply.text);
  // A response with no answer at all is the target's fault, whatever else it lacks.
  const hasAnswer = hasText || queryFirstMatchingPath(document, reply.handoff?.path).length > 0;
  const toolsProblem = hasAnswer && assembler?.findToolsProblem?.(toJsonObject(document), config);
  // Every turn is checked for a hand-off, so one that tools signal cannot go without them.
  const mappingProblem =
    (reply.handoff?.tools && toolsProblem) ||
    (hasAnswer && assembler?.findMappingProblem?.(toJsonObject(document), config));
  if (mappingProblem) throw new TrialError("config", secrets.redact(mappingProblem));
  const evidence = redactItems(selectItems("evidence", reply.evidence));
  const tools = toolsProblem ? [] : toToolCalls(redactItems(selectItems("tools", reply.tools)), secrets);
  const cards = redactItems(selectItems("cards", reply.cards));
  const hasOtherIndicators = Boolean(reply.handoff?.tools ?? reply.handoff?.phrases);
  const flags = selectItems("handoff", reply.handoff?.path, hasOtherIndicators || undefined);
  const handoff = isHandoff(reply, flags, tools, visible.text);
  // Optional text may be absent only with a hand-off, tool call or card: Rasa returns [] on failure.
  if (!hasText && !cutOff && !handoff && tools.length + cards.length === 0)
    throw createMissingFieldError("text", reply.text);

  const usage = extractUsage(document, config);
  const warnings = collectWarnings(response, config, usage);
  const mapped: Reply = {
    ...visible,
    evidence,
    tools,
    cards,
    handoff,
    latencyMs: response.endedAt - response.startedAt,
  };
  if (cutOff) mapped.cutOff = truncateText(secrets.redact(cutOff), MAX_CUT_OFF_LENGTH);
  if ((evidence.length > 0 || reply.evidencePromised) && assembler?.isEvidencePartial?.(toJsonObject(document)))
    mapped.isEvidencePartial = true;
  if (response.stream) mapped.firstTokenMs = measureFirstTokenMs(response, reply);
  if (fieldPaths.length > 0)
    mapped.fields = Object.fromEntries(fieldPaths.map((path) => [path, redactItems(queryJsonPath(document, path))]));
  if (toolsProblem) mapped.toolsProblem = toolsProblem;
  if (usage) mapped.usage = usage;
  if (warnings.length > 0) mapped.warnings = warnings;
  assertWithinSizeLimit(mapped, "The mapped reply");
  // Truncated text can end in a lone surrogate, which a judge's API and strict JSON parsers reject.
  return mapStrings(mapped, (value) => value.toWellFormed());
}
