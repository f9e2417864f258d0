import { appendSpan, createPieceIndex, MIN_SECRET_LENGTH, type Span } from "./piece-index.ts";
import { listSpellings } from "./secret-spellings.ts";
import { MAX_ESCAPE_DEPTH, unescapeText } from "./unescape.ts";

export interface SecretFinder {
  add(secret: string, label: string): void;
  /** The spans of `text` that hold a secret or a long piece of one, in order. Those that overlap are one span. */
  find(text: string): Span[];
}

export function createSecretFinder(): SecretFinder {
  const index = createPieceIndex();
  const secrets = new Set<string>();
  /** Indexed at the next search, because most commands and requests never search. */
  const pending: { secret: string; label: string }[] = [];
  let maxSpellingLength = 0;

  const indexPending = (): void => {
    for (const { secret, label } of pending.splice(0)) {
      for (const spelling of listSpellings(secret)) index.add(spelling, label);
      // Hex, at two characters a byte, is the longest spelling of `secret` itself.
      maxSpellingLength = Math.max(maxSpellingLength, new TextEncoder().encode(secret).length * 2);
    }
  };
  // Every layer is searched, because unescaping can also damage a secret: "100%" before "41b7…".
  const findSpans = (text: string, depth: number): Span[] => {
    if (text.length < MIN_SECRET_LENGTH || secrets.size === 0) return [];
    const spans = index.find(text);
    const unescaped = depth < MAX_ESCAPE_DEPTH && unescapeText(text, maxSpellingLength);
    if (!unescaped) return spans;
    for (const span of findSpans(unescaped.text, depth + 1)) {
      const [start, end] = unescaped.toSourceRange(span.start, span.end);
      spans.push({ start, end, label: span.label });
    }
    const merged: Span[] = [];
    for (const span of spans.sort((a, b) => a.end - b.end)) appendSpan(merged, span);
    return merged;
  };
  return {
    add(secret, label) {
      if (secret.length < MIN_SECRET_LENGTH || secrets.has(secret)) return;
      secrets.add(secret);
      pending.push({ secret, label });
    },
    find(text) {
      if (pending.length > 0) indexPending();
      return findSpans(text, 0);
    },
  };
}
