import type { Spelling } from "./secret-spellings.ts";

/** A shorter value, such as a port, is no secret, and hiding it would change prices and times in replies. */
export const MIN_SECRET_LENGTH = 6;

export interface Span {
  start: number;
  end: number;
  label: string;
}

export interface PieceIndex {
  add(spelling: Spelling, label: string): void;
  /** Each occurrence of a piece, extended for as long as `text` continues as its spelling does. */
  find(text: string): Span[];
}

interface Piece extends Span {
  spelling: string;
  /** The next piece with the same key. */
  next: Piece | undefined;
}

/** A piece's key hashes at most this many of its last characters, so that key lengths fit a 32-bit set. */
const MAX_KEY_LENGTH = 31;
/** Limits how far a match is extended into the previous span, which keeps repetitive text linear. */
const MAX_OVERLAP = 64;
const FILTER_SLOTS_PER_PIECE = 4;

const extendKey = (key: number, code: number): number => Math.imul(key ^ code, 0x01000193) & 0x3fffffff;
/** Five bits a character in thirty, so that the hash depends on the last six characters alone. */
const updateRollingHash = (hash: number, code: number): number => ((hash << 5) ^ (code & 31)) & 0x3fffffff;
const toSlot = (hash: number, mask: number): number => (Math.imul(hash, 0x9e3779b1) >>> 8) & mask;

function getSlot(text: string, end: number, filter: Int32Array): number {
  let hash = 0;
  for (let index = end - MIN_SECRET_LENGTH; index < end; index += 1)
    hash = updateRollingHash(hash, text.charCodeAt(index));
  return toSlot(hash, filter.length - 1);
}

/** The first index from `minEnd` at which a piece may end, or -1. Apart from matching, so that the hot loop has no call. */
function findCandidateEnd(text: string, minEnd: number, filter: Int32Array): number {
  const mask = filter.length - 1;
  for (let end = minEnd - MIN_SECRET_LENGTH + 1, hash = 0; end <= text.length; end += 1) {
    hash = updateRollingHash(hash, text.charCodeAt(end - 1));
    if (filter[toSlot(hash, mask)] !== 0 && end >= minEnd) return end;
  }
  return -1;
}

/** Appends `span`, merged with the last of `spans` that it overlaps. The earliest start gives the label. */
export function appendSpan(spans: Span[], span: Span): void {
  for (let last = spans.at(-1); last && last.end > span.start; last = spans.at(-1)) {
    if (last.start < span.start) Object.assign(span, { start: last.start, label: last.label });
    spans.pop();
  }
  spans.push(span);
}

function endsWithPiece(text: string, end: number, piece: Piece): boolean {
  return text.endsWith(piece.spelling.slice(piece.start, piece.end), end);
}

function extendMatch(text: string, matchEnd: number, piece: Piece, minStart: number): Span {
  const offset = matchEnd - piece.end;
  let start = offset + piece.start;
  let end = matchEnd;
  while (start > minStart && text[start - 1] === piece.spelling[start - 1 - offset]) start -= 1;
  while (end < text.length && text[end] === piece.spelling[end - offset]) end += 1;
  return { start, end, label: piece.label };
}

/**
 * Scans a text once, however many secrets there are: every login adds one. Pieces are indexed by suffix, because tokens
 * often share a prefix.
 */
export function createPieceIndex(): PieceIndex {
  const piecesByKey = new Map<number, Piece>();
  /** For the hash of six characters, the key lengths of the pieces that end with them, as a bit set. */
  let filter = new Int32Array(1 << 16);

  const addToFilter = ({ spelling, start, end }: Piece): void => {
    const slot = getSlot(spelling, end, filter);
    filter[slot] = (filter[slot] ?? 0) | (1 << (Math.min(end - start, MAX_KEY_LENGTH) - 1));
  };
  const expandFilter = (): void => {
    filter = new Int32Array(filter.length * 4);
    for (const first of piecesByKey.values())
      for (let piece: Piece | undefined = first; piece; piece = piece.next) addToFilter(piece);
  };
  const matchPieces = (text: string, end: number, keyLengths: number, spans: Span[]): void => {
    for (let index = end - 1, key = 0, bits = keyLengths; bits !== 0 && index >= 0; index -= 1, bits >>>= 1) {
      key = extendKey(key, text.charCodeAt(index));
      if ((bits & 1) === 0) continue;
      for (let piece = piecesByKey.get(key); piece; piece = piece.next) {
        const last = spans.at(-1);
        const isCovered = last && last.end >= end && last.start <= end - (piece.end - piece.start);
        if (isCovered || !endsWithPiece(text, end, piece)) continue;
        const span = extendMatch(text, end, piece, Math.max(0, (last?.end ?? 0) - MAX_OVERLAP));
        if (last && last.end > span.end) span.end = last.end;
        appendSpan(spans, span);
      }
    }
  };

  return {
    add({ text, pieces }, label) {
      for (const [start, end] of pieces) {
        if (end - start < MIN_SECRET_LENGTH) continue;
        let key = 0;
        for (let index = end - 1; index >= Math.max(start, end - MAX_KEY_LENGTH); index -= 1)
          key = extendKey(key, text.charCodeAt(index));
        const next = piecesByKey.get(key);
        let duplicate = next;
        while (duplicate && !(duplicate.end - duplicate.start === end - start && endsWithPiece(text, end, duplicate)))
          duplicate = duplicate.next;
        if (duplicate) continue;
        const piece = { spelling: text, start, end, label, next };
        piecesByKey.set(key, piece);
        addToFilter(piece);
      }
      if (piecesByKey.size * FILTER_SLOTS_PER_PIECE > filter.length) expandFilter();
    },
    find(text) {
      const spans: Span[] = [];
      for (
        let end = findCandidateEnd(text, MIN_SECRET_LENGTH, filter);
        end > 0;
        end = findCandidateEnd(text, end + 1, filter)
      )
        matchPieces(text, end, filter[getSlot(text, end, filter)] ?? 0, spans);
      return spans;
    },
  };
}
