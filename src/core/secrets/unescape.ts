import { decodeHtmlEntity, HTML_ENTITY } from "../html-entities.ts";

/** How many times a text may have been escaped, such as twice for a URL, then for HTML and for JSON. */
export const MAX_ESCAPE_DEPTH = 4;

const ESCAPE = new RegExp(
  [
    /%(?:[0-7][\da-f]|[cd][\da-f]%[89ab][\da-f]|e[\da-f](?:%[89ab][\da-f]){2}|f[0-4](?:%[89ab][\da-f]){3})/,
    /\\(?:u[\da-f]{4}|x[\da-f]{2}|[nrt!-/:-@[-`{-~])/,
    HTML_ENTITY,
    // A line break inside a long token, with the next line's indentation or quote marker.
    /[\r\n](?<=\S{7}[^\s.,:;!?][\r\n])\n?[ \t>]{0,16}/,
    /[\u00ad\u200b]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "iy",
);
const ESCAPE_STARTS = ["%", "\\", "&", "\r", "\n", "\u00ad", "\u200b"];
const CONTROL_CHARACTERS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** `indexOf` scans several times faster than a regular expression. */
function findEscapeStarts(source: string): number[] {
  const indexes: number[] = [];
  for (const character of ESCAPE_STARTS)
    for (let index = source.indexOf(character); index >= 0; index = source.indexOf(character, index + 1))
      indexes.push(index);
  return indexes.sort((a, b) => a - b);
}

function decodeEscape(sequence: string): string {
  switch (sequence[0]) {
    case "%":
      return sequence.length === 3
        ? String.fromCharCode(Number.parseInt(sequence.slice(1), 16))
        : new TextDecoder().decode(Uint8Array.from(sequence.slice(1).split("%"), (hex) => Number.parseInt(hex, 16)));
    case "\\":
      return sequence.length > 2
        ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16))
        : (CONTROL_CHARACTERS[sequence.slice(1)] ?? sequence.slice(1));
    case "&":
      return decodeHtmlEntity(sequence);
    default:
      return "";
  }
}

export interface UnescapedText {
  text: string;
  /** The range of the source from which `text[start..end)` was decoded. */
  toSourceRange(start: number, end: number): [start: number, end: number];
}

interface Replacement {
  sourceStart: number;
  sourceEnd: number;
  start: number;
  end: number;
}

/**
 * Removes one layer of URL, JSON, Markdown and HTML escapes and of line wrapping; undefined if `source` has none.
 * Text further than `contextLength` from every escape becomes one NUL, so that the caller does not search it twice.
 */
export function unescapeText(source: string, contextLength = source.length): UnescapedText | undefined {
  const candidates = findEscapeStarts(source);
  if (candidates.length === 0) return undefined;

  const replacements: Replacement[] = [];
  let text = "";
  let offset = 0;
  const replaceRange = (sourceStart: number, sourceEnd: number, decoded: string): void => {
    text += source.slice(offset, sourceStart) + decoded;
    replacements.push({ sourceStart, sourceEnd, start: text.length - decoded.length, end: text.length });
    offset = sourceEnd;
  };
  for (const index of candidates) {
    ESCAPE.lastIndex = index;
    if (index < offset || !ESCAPE.test(source)) continue;
    const omittedStart = offset && offset + contextLength;
    if (omittedStart < index - contextLength) replaceRange(omittedStart, index - contextLength, "\0");
    replaceRange(index, ESCAPE.lastIndex, decodeEscape(source.slice(index, ESCAPE.lastIndex)));
  }
  if (replacements.length === 0) return undefined;
  text += source.slice(offset, offset + contextLength);

  const locateCharacter = (index: number): [start: number, end: number] => {
    let low = 0;
    for (let high = replacements.length; low < high;) {
      const middle = (low + high) >>> 1;
      if ((replacements[middle]?.start ?? 0) <= index) low = middle + 1;
      else high = middle;
    }
    const { sourceStart = 0, sourceEnd = 0, end = 0 } = replacements[low - 1] ?? {};
    return index < end ? [sourceStart, sourceEnd] : [sourceEnd + index - end, sourceEnd + index - end + 1];
  };
  return { text, toSourceRange: (start, end) => [locateCharacter(start)[0], locateCharacter(end - 1)[1]] };
}
