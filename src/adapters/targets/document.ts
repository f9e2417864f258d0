import type { ReplyConfig } from "../../core/config/target.ts";
import { TrialError } from "../../core/errors.ts";
import { isRecord, type Json } from "../../core/json.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";
import { formatCount } from "../../core/text.ts";
import { aiSdkAssembler } from "./assemble/ai-sdk.ts";
import type { Assembler } from "./assemble/assembler.ts";
import { difyAssembler } from "./assemble/dify.ts";
import { flowiseAssembler } from "./assemble/flowise.ts";
import { langgraphAssembler } from "./assemble/langgraph.ts";
import { n8nAssembler } from "./assemble/n8n.ts";
import { chatCompletionsAssembler, responsesAssembler } from "./assemble/openai.ts";
import { formatBodyExcerpt, formatExcerpt } from "./excerpt.ts";
import { isTruthyFlag, queryJsonPath } from "./json-path.ts";
import type { ParsedBody } from "./read-body.ts";

export const ASSEMBLERS: Record<ReplyConfig["assemble"], Assembler | undefined> = {
  none: undefined,
  "ai-sdk": aiSdkAssembler,
  openai: chatCompletionsAssembler,
  responses: responsesAssembler,
  dify: difyAssembler,
  flowise: flowiseAssembler,
  n8n: n8nAssembler,
  langgraph: langgraphAssembler,
};

export const createTargetError = (message: string): TrialError =>
  new TrialError("target", message, { retryable: true });

/** An event of another type, such as a tool's result, may hold an error that the bot recovered from. */
function isConventionalError(item: Json, inStream: boolean): boolean {
  if (!isRecord(item)) return false;
  const kind = item.type ?? item.event;
  return kind === "error" || ((isTruthyFlag(item.error) || item.status === "error") && !(inStream && kind));
}

function findReportedError({ value, stream }: ParsedBody, reply: ReplyConfig): Json | undefined {
  if (value === undefined) return undefined;
  const { error = [], usualErrors, assemble } = reply;
  const items = stream
    ? (ASSEMBLERS[assemble]?.omitRecoveredErrors?.(stream.events.filter(isRecord)) ?? stream.events)
    : [value];
  const conventionalError = usualErrors ? items.find((item) => isConventionalError(item, Boolean(stream))) : undefined;
  if (isRecord(conventionalError))
    return isTruthyFlag(conventionalError.error) && conventionalError.error !== true
      ? conventionalError.error
      : conventionalError;
  return error.flatMap((path) => queryJsonPath(value, path)).find(isTruthyFlag);
}

/**
 * Builds the document that `reply` paths are evaluated on. Throws if the response is incomplete or reports an error.
 */
export function buildReplyDocument(body: ParsedBody, reply: ReplyConfig, secrets: Secrets, question?: string): Json {
  const error = findReportedError(body, reply);
  if (error !== undefined)
    throw createTargetError(`The target reported an error inside HTTP 200: ${formatExcerpt(error, secrets)}`);
  const { value, stream } = body;
  if (value === undefined || body.unreadable !== undefined) {
    throw createTargetError(
      `The reply ${value === undefined ? "is" : "holds something that is"} not JSON: ${formatBodyExcerpt(body, secrets)}`,
    );
  }
  const assembler = ASSEMBLERS[reply.assemble];
  const assembled = stream && assembler?.stream(stream.events.filter(isRecord));
  if (stream && !stream.sawEnd && !(assembled?.isComplete ?? reply.end === undefined)) {
    const marker = reply.end ? `its end marker ${reply.end}` : "its last event";
    throw createTargetError(
      `The stream stopped after ${formatCount(stream.events.length, "event")}, before ${marker}, so the reply may be cut off.`,
    );
  }
  const document = assembled ? { ...assembled.reply, events: value } : value;
  return assembler?.finish?.(document, question) ?? document;
}
