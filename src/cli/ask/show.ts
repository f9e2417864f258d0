import { redactEvents, stringifyValue } from "../../adapters/targets/excerpt.ts";
import type { TargetResponse } from "../../adapters/targets/send.ts";
import type { RecordedCall } from "../../adapters/targets/session.ts";
import type { Reply } from "../../core/checks/reply.ts";
import type { TargetTraits } from "../../core/config/target.ts";
import { mapStrings, parseJson } from "../../core/json.ts";
import { isCredentialName } from "../../core/secrets/credentials.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";
import { formatCount, formatUsd, truncateText } from "../../core/text.ts";
import { applyStyle, stripControlCharacters } from "../terminal.ts";

const MAX_LINES = 200;
const MAX_LINE_CHARS = 2000;
const TITLES = { setup: "Set-up request", question: "Request", teardown: "Teardown request" };
const OMITTED_HEADERS = /^(date|connection|keep-alive|content-length|transfer-encoding|vary|server)$/;

/** Keeps both ends of a long body: a stream's last events hold its end marker and its sources. */
export function formatSection(title: string, texts: string[]): string {
  const lines = texts.flatMap((text) => text.split("\n"));
  const omittedCount = lines.length - MAX_LINES;
  if (omittedCount > 0) lines.splice(MAX_LINES / 2, omittedCount, `… ${formatCount(omittedCount, "more line")}`);
  return [
    applyStyle("bold", title),
    ...lines.map((line) => `  ${stripControlCharacters(truncateText(line, MAX_LINE_CHARS))}`),
    "",
  ].join("\n");
}

/** Masks by key name, because a very short password cannot be redacted by value. */
const maskCredential = (name: string, value: unknown): unknown =>
  isCredentialName(name) && typeof value === "string" && !value.includes("[secret ") ? "[hidden]" : value;

const formatHeaders = (headers: [string, string][], secrets: Secrets): string[] =>
  headers
    .filter(([name]) => !OMITTED_HEADERS.test(name))
    .map(([name, value]) => `${name}: ${maskCredential(name, secrets.redact(value))}`);

function formatBody(
  { value, stream, unreadable, status }: TargetResponse,
  isLogin: boolean,
  secrets: Secrets,
): string[] {
  // Any value of a login's reply may be a token, saved or not.
  if (isLogin && status < 400)
    return [
      JSON.stringify(
        mapStrings(value ?? "", () => "[hidden]", secrets.redact),
        null,
        2,
      ),
    ];
  const lines = stream
    ? redactEvents(stream.events, secrets).map((event) => JSON.stringify(event))
    : [value === undefined ? "" : JSON.stringify(secrets.redact(value), null, 2)];
  return [...lines, secrets.redact(unreadable ?? "")].filter(Boolean);
}

export function formatCall({ step, request, answer }: RecordedCall, secrets: Secrets): string[] {
  const { method, url, headers, body = "" } = request;
  const json = parseJson(body);
  const requestSection = formatSection(TITLES[step], [
    `${method} ${secrets.redact(url)}`,
    ...formatHeaders(Object.entries(headers), secrets),
    ...(body
      ? [json === undefined ? secrets.redact(body) : JSON.stringify(secrets.redact(json), maskCredential, 2)]
      : []),
  ]);
  if (!answer) return [requestSection];
  const form = answer.stream ? `, a stream of ${formatCount(answer.stream.events.length, "event")}` : "";
  const title = `Response: HTTP ${answer.status} in ${answer.endedAt - answer.startedAt} ms${form}`;
  return [
    requestSection,
    formatSection(title, [
      ...formatHeaders([...answer.headers], secrets),
      ...formatBody(answer, step === "setup", secrets),
    ]),
  ];
}

export function formatMappedReply(reply: Reply, traits: TargetTraits): string {
  const formatRow = (name: string, value: string): string =>
    `${name.padEnd(9)} ${value.replaceAll("\n", `\n${" ".repeat(10)}`)}`;
  const formatItems = (list: unknown[], isMapped: boolean, fallback = "not mapped"): string =>
    list.map((item) => truncateText(stringifyValue(item), 200)).join("\n") || (isMapped ? "none" : fallback);
  const { usage, latencyMs, firstTokenMs, warnings = [] } = reply;
  const cost = traits.paid && usage ? `, ${formatUsd(usage.costUsd)}` : "";
  return formatSection("Mapped", [
    formatRow("text", reply.text || "(empty)"),
    ...(reply.reasoning ? [formatRow("reasoning", truncateText(reply.reasoning, 500))] : []),
    ...(reply.cutOff ? [formatRow("cut off", reply.cutOff)] : []),
    formatRow("evidence", formatItems(reply.evidence, traits.evidence, "none, so grounding is not checked")),
    formatRow("tools", formatItems(reply.tools, traits.tools)),
    formatRow("cards", formatItems(reply.cards, traits.cards)),
    formatRow("handoff", traits.handoff ? (reply.handoff ? "yes" : "no") : "not mapped"),
    formatRow(
      "latency",
      `${latencyMs} ms${firstTokenMs === undefined ? "" : `, first token after ${firstTokenMs} ms`}`,
    ),
    ...(usage ? [formatRow("usage", `${usage.inputTokens} tokens in, ${usage.outputTokens} out${cost}`)] : []),
    ...warnings.map((warning) => formatRow("warning", warning)),
  ]);
}
