// Encodings that change every character are applied to the secret. Escapes are instead removed from the searched text.
import { PIECE_LENGTH, type Range, selectPieces } from "./secret-pieces.ts";
import { MAX_ESCAPE_DEPTH, unescapeText } from "./unescape.ts";

export interface Spelling {
  text: string;
  /** The ranges of `text` that suffice for a match. */
  pieces: Range[];
}

/** Any 15 random characters of a key then hold a piece. Longer values, such as JWTs, are indexed as sparsely as encodings. */
const KEY_STRIDE = 4;
const MAX_KEY_LENGTH = 200;

function buildLiteralSpelling(text: string): Spelling {
  return {
    text,
    pieces: [[0, text.length], ...selectPieces(text, text.length > MAX_KEY_LENGTH ? PIECE_LENGTH : KEY_STRIDE)],
  };
}

function buildEncodedSpellings(secret: string): Spelling[] {
  const encoder = new TextEncoder();
  const bytes = encoder.encode(secret);
  const toByteOffset = (index: number): number =>
    bytes.length === secret.length ? index : encoder.encode(secret.slice(0, index)).length;
  const ranges: Range[] = [[0, secret.length], ...selectPieces(secret, PIECE_LENGTH)];
  const byteRanges = ranges.map(([start, end]): Range => [toByteOffset(start), toByteOffset(end)]);

  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const hexPieces = byteRanges.map(([start, end]): Range => [start * 2, end * 2]);
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  // Inside a longer text, such as a whole header, Base64 has three alignments, whose ends depend on the adjacent bytes.
  const base64 = [0, 1, 2].flatMap((alignment) => {
    const firstIndex = Math.ceil((alignment * 4) / 3);
    const text = btoa("\0".repeat(alignment) + binary).slice(firstIndex);
    const pieces = byteRanges.map(
      ([start, end]): Range => [
        Math.ceil(((start + alignment) * 4) / 3) - firstIndex,
        Math.floor(((end + alignment) * 4) / 3) - firstIndex,
      ],
    );
    return [text, text.replaceAll("+", "-").replaceAll("/", "_")].map((variant) => ({ text: variant, pieces }));
  });
  return [...base64, { text: hex, pieces: hexPieces }, { text: hex.toUpperCase(), pieces: hexPieces }];
}

/** `secret` as it is, form-encoded, in Base64, base64url and hex. */
export function listSpellings(secret: string): Spelling[] {
  const literals = new Set([secret, secret.replaceAll(" ", "+")]);
  // What looks like an escape inside the secret is removed from the searched text too.
  let unescaped = unescapeText(secret);
  for (let depth = 0; unescaped && depth < MAX_ESCAPE_DEPTH; depth += 1) {
    literals.add(unescaped.text);
    unescaped = unescapeText(unescaped.text);
  }
  // The encoded text may be a URL or JSON, which escaped the secret first.
  const encodedForms = new Set([
    secret,
    encodeURIComponent(secret.toWellFormed()),
    JSON.stringify(secret).slice(1, -1),
  ]);
  return [
    ...Array.from(literals, buildLiteralSpelling),
    ...[...encodedForms].flatMap((form) =>
      // Escaping makes public parts look random, so an escaped form matches only as a whole.
      buildEncodedSpellings(form).map(({ text, pieces }) => ({
        text,
        pieces: form === secret ? pieces : pieces.slice(0, 1),
      })),
    ),
  ];
}
