// Chooses the substrings of a secret that identify it. Its public parts alone must never match, or replies would change.
import { isPlainWord, TOKEN } from "./plain-words.ts";

export type Range = readonly [start: number, end: number];

export const PIECE_LENGTH = 12;
const MIN_PIECE_LENGTH = 8;
/** How many characters may be missing from each end of a secret that has no other piece. */
const TRUNCATION_LENGTH = 3;
const MIN_PLAIN_PIECE_LENGTH = 16;

const URL_ORIGIN = /^([a-z][a-z\d+]*:\/\/)([^/?#]*@)?([^/?#]*)/i;
/** An authentication scheme or a vendor's key prefix ("sk-ant-api03-"), a JWT's header, and a query parameter's name. */
const PUBLIC_PART = /^(?:(?:[A-Za-z][a-z]{1,7}\d{0,2}[ _-]){1,3}|eyJ[\w-]+\.)|[?&][a-z_-]{1,24}=/g;

const isUrlOrPath = (secret: string): boolean => secret.startsWith("/") || URL_ORIGIN.test(secret);

/** A copy of `secret`, of the same length, with NUL for each character that ordinary text may also hold. */
function maskPublicParts(secret: string): string {
  const toNulString = (part: string): string => "\0".repeat(part.length);
  return secret
    .replace(PUBLIC_PART, (part, offset: number) =>
      offset === 0 || isUrlOrPath(secret) ? "/".repeat(part.length) : part,
    )
    .replace(
      URL_ORIGIN,
      (_, scheme: string, user = "", host: string) => "/".repeat(scheme.length) + user + "/".repeat(host.length),
    )
    .replace(TOKEN, (token) => (isPlainWord(token) ? toNulString(token) : token))
    .replace(/[\s_./:@,'-]/g, "\0");
}

/**
 * Ranges of `secret` that are at least half random, at most `maxStride` characters apart. A larger stride makes the
 * index smaller, and lengthens the shortest substring that is certain to hold a range.
 */
export function selectPieces(secret: string, maxStride: number): Range[] {
  if (secret.length < PIECE_LENGTH) return [];
  const truncatedLength = secret.length - 2 * TRUNCATION_LENGTH;
  const length = Math.max(MIN_PIECE_LENGTH, Math.min(PIECE_LENGTH, truncatedLength));
  const stride = Math.max(1, Math.min(maxStride, Math.floor((truncatedLength - length) / 2)));
  const masked = maskPublicParts(secret);
  const isRandom = (start: number): boolean => {
    let randomCount = 0;
    for (let index = start; index < start + length; index += 1) if (masked.charCodeAt(index) > 0) randomCount += 1;
    return start >= 0 && start + length <= secret.length && randomCount > length / 2;
  };
  const pieces: Range[] = [];
  for (let start = 0, nextStart = 0; start + length <= secret.length; start += 1) {
    if (!isRandom(start) || (start < nextStart && isRandom(start + 1))) continue;
    pieces.push([start, start + length]);
    nextStart = start + stride;
  }
  // A passphrase is identified only by nearly all of its words.
  if (pieces.length === 0 && truncatedLength >= MIN_PLAIN_PIECE_LENGTH && !isUrlOrPath(secret))
    pieces.push([TRUNCATION_LENGTH, secret.length - TRUNCATION_LENGTH]);
  return pieces;
}
