import { TrialError } from "../errors.ts";
import { mapStrings } from "../json.ts";
import { findCredentials, isQueryCredential, SECRET_REFERENCE } from "./credentials.ts";
import type { Span } from "./piece-index.ts";
import { createSecretFinder } from "./secret-finder.ts";

/** Read by the Worker itself, without being named in the config. */
export const BUILT_IN_SECRETS = ["MIHENK_TOKEN", "MIHENK_READ_TOKEN"] as const;

const MIN_SECRET_PATH_LENGTH = 16;

export interface Secrets {
  /** A copy with each `${NAME}` filled in. Throws a config error where one is not set. */
  fill<Value>(value: Value): Value;
  /** A copy with each secret and each long substring of one redacted, in any supported escaping or encoding. */
  redact<Value>(value: Value): Value;
  /** Redacts the chunks of one text, including a secret that crosses a chunk boundary. */
  redactPieces(pieces: readonly string[]): string[];
  /** Registers another value to redact, such as a token that a login returned. */
  add(name: string, value: string): void;
  get(name: string): string | undefined;
}

export function listSecretNames(config: unknown): string[] {
  // A target's `knowledge` is literal text, and may quote a template.
  const json = JSON.stringify(config, function (key, value) {
    return key === "knowledge" && "outageAfter" in this ? undefined : value;
  });
  return [...new Set(Array.from(json.matchAll(SECRET_REFERENCE), ([, name = ""]) => name))];
}

/** `value`, and its parts that are secret alone: a token without its scheme, and what authenticates a URL. */
function listSecretParts(value: string): string[] {
  const url = /^https?:/.test(value) ? URL.parse(value) : null;
  if (!url) return [value, value.replace(/^(Bearer|Basic|Token|Api-?Key) +/i, "")];
  const queryCredentials = [...url.searchParams]
    .filter(([name, text]) => isQueryCredential(name, text))
    .map(([, text]) => text);
  const credentials = [url.password, ...queryCredentials].filter(Boolean);
  // A webhook's path is echoed without its host. It is public if it is short, or if the credential is elsewhere.
  const path = url.pathname + url.search;
  const isPathSecret = path.length >= MIN_SECRET_PATH_LENGTH && credentials.length === 0;
  return [value, ...credentials, ...(isPathSecret ? [path] : [])];
}

/**
 * Replaces `spans` of the concatenated `pieces` with their labels. Each label goes into the piece where its span
 * starts.
 */
function replaceSpans(pieces: readonly string[], spans: Span[]): string[] {
  let spanIndex = 0;
  let pieceStart = 0;
  return pieces.map((piece) => {
    let redacted = "";
    let pieceOffset = 0;
    for (let span = spans[spanIndex]; span && span.start < pieceStart + piece.length; span = spans[++spanIndex]) {
      if (span.start >= pieceStart) redacted += piece.slice(pieceOffset, span.start - pieceStart) + span.label;
      pieceOffset = span.end - pieceStart;
      if (pieceOffset > piece.length) break;
    }
    pieceStart += piece.length;
    return redacted + piece.slice(pieceOffset);
  });
}

export function createSecrets(config: unknown, env: Readonly<Record<string, unknown>>): Secrets {
  const getSecret = (name: string): string | undefined => {
    const value = env[name];
    return (typeof value === "string" && value.trim()) || undefined;
  };
  const finder = createSecretFinder();
  const addSecret = (name: string, value: string): void => {
    for (const part of listSecretParts(value)) finder.add(part, `[secret ${name}]`);
  };
  for (const [name, value] of findCredentials(config, getSecret)) addSecret(name, value);
  for (const name of BUILT_IN_SECRETS) addSecret(name, getSecret(name) ?? "");

  const requireSecret = (name: string): string => {
    const value = getSecret(name);
    if (value !== undefined) return value;
    throw new TrialError(
      "config",
      `The secret ${name} is not set. Put it in .dev.vars or the environment, or run "wrangler secret put ${name}".`,
    );
  };
  const redactText = (text: string): string => {
    const spans = finder.find(text);
    return spans.length === 0 ? text : replaceSpans([text], spans).join("");
  };
  return {
    get: getSecret,
    add: addSecret,
    fill: (value) =>
      mapStrings(value, (text) => text.replace(SECRET_REFERENCE, (_, name: string) => requireSecret(name))),
    redact: (value) => mapStrings(value, redactText, redactText),
    redactPieces: (pieces) => replaceSpans(pieces, finder.find(pieces.join(""))),
  };
}
