import { buildReplyDocument } from "../../adapters/targets/document.ts";
import { redactEvents, stringifyValue } from "../../adapters/targets/excerpt.ts";
import { isEmptyList, queryFirstMatchingPath } from "../../adapters/targets/json-path.ts";
import type { TargetResponse } from "../../adapters/targets/send.ts";
import type { RecordedCall } from "../../adapters/targets/session.ts";
import type { TargetConfig } from "../../core/config/target.ts";
import { FIELDS, type Field } from "../../core/config/target-keys.ts";
import { TrialError } from "../../core/errors.ts";
import { isRecord, type Json } from "../../core/json.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";
import { truncateText } from "../../core/text.ts";
import { type PathCandidate, suggestPaths } from "./suggest-paths.ts";

function formatSample({ values }: PathCandidate, secrets: Secrets): string {
  const redacted = redactEvents(values, secrets);
  return (
    truncateText(
      stringifyValue(redacted.every((value) => typeof value === "string") ? redacted.join("") : redacted),
      70,
    ) || "empty"
  );
}

/** Formats each candidate as a config line. */
function formatCandidates(heading: string, key: string, candidates: PathCandidate[], secrets?: Secrets): string[] {
  const lines = candidates.map(
    (candidate) =>
      `  ${key}: ${JSON.stringify(candidate.path)}${secrets ? `   # ${formatSample(candidate, secrets)}` : ""}`,
  );
  return lines.length > 0 ? [heading, ...lines] : [];
}

/** Shows no values: any of them may be a token. */
const suggestSavePaths = (configKey: string, sources: Record<string, string>, document: Json): string[] =>
  Object.entries(sources)
    .filter(([, source]) => source.startsWith("$") && queryFirstMatchingPath(document, [source]).length === 0)
    .flatMap(([name]) =>
      formatCandidates(
        `${configKey}.save.${name} finds nothing. These paths would:`,
        name,
        suggestPaths(document, "save"),
      ),
    );

function suggestFieldPaths(field: Field, document: Json, { type, reply }: TargetConfig, secrets: Secrets): string[] {
  const paths = field === "handoff" ? reply.handoff?.path : reply[field];
  if (!reply[field]) {
    const candidates = type === "http" ? suggestPaths(document, field, true) : [];
    return formatCandidates(`reply.${field} is not mapped. It may be one of these:`, field, candidates, secrets);
  }
  const found = queryFirstMatchingPath(document, paths);
  const isMapped =
    field === "text"
      ? found.length > 0 && !found.flat().some(isRecord)
      : !paths ||
        found.length > 0 ||
        reply.optional.includes(field) ||
        paths.some((path) => isEmptyList(document, path));
  if (isMapped) return [];
  const heading = `reply.${field} finds ${found.length > 0 ? "no text" : "nothing"}. These paths would:`;
  return formatCandidates(heading, field, suggestPaths(document, field), secrets);
}

function suggestEndMarker(events: Json | undefined): string {
  const last = Array.isArray(events) ? events.at(-1) : undefined;
  const name = isRecord(last) ? (last.event ?? last.type) : last;
  const isMarker = typeof name === "string" && /^\W*\w*(done|end|finish|stop|complete)\w*\W*$/i.test(name);
  const example = isMarker ? `: end: ${JSON.stringify(name)}` : ".";
  return `Set reply.end to the stream's last event, so that a stream which is cut off is an error${example}`;
}

function suggestReplyMapping(answer: TargetResponse, config: TargetConfig, secrets: Secrets): string[] {
  let document: Json;
  try {
    document = buildReplyDocument(answer, config.reply, secrets);
  } catch (error) {
    if (!(error instanceof TrialError)) throw error;
    // Not markup, broken JSON, or stream lines such as 0:"text".
    const isProse = answer.value === undefined && /^\s*(?!\w:["{[])[^<{[\s]/.test(answer.unreadable ?? "");
    return isProse ? ['If the whole body is the answer, use reply: { format: text, text: "$" }.'] : [];
  }
  const isUnmarked = answer.stream && config.type === "http" && config.reply.end === undefined;
  return [
    ...FIELDS.flatMap((field) => suggestFieldPaths(field, document, config, secrets)),
    ...suggestSavePaths("reply", config.reply.save, document),
    ...(isUnmarked ? [suggestEndMarker(answer.value)] : []),
  ];
}

/** Returns suggested changes to the mapping, based on the last response in `calls`. */
export function buildMappingAdvice(calls: RecordedCall[], config: TargetConfig, secrets: Secrets): string[] {
  const requests = calls.filter(({ step }) => step !== "teardown");
  const { step, answer } = requests.at(-1) ?? {};
  if (!answer || answer.status >= 300) return [];
  return secrets.redact(
    step === "question"
      ? suggestReplyMapping(answer, config, secrets)
      : suggestSavePaths("setup", config.setup[requests.length - 1]?.save ?? {}, answer.value ?? null),
  );
}
