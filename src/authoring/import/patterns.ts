// Mihenk's `contains` ignores case, emphasis and spacing, and does not match 850 in 1850. promptfoo's is an exact
// substring match, so only a regular expression preserves its verdicts.
import { validateRegex } from "../../core/regex.ts";
import { UnsupportedError } from "./notes.ts";

const MAX_PHRASES = 5;
const ASCII_WORD = "0-9A-Za-z_";

const escapeCodePoint = (character: string): string => `\\x{${character.codePointAt(0)?.toString(16)}}`;

export const escapePatternLiteral = (text: string): string =>
  text
    .replace(/[\\^$.|?*+()[\]{}]|^\//g, "\\$&")
    .replaceAll("\n", "\\n")
    .replace(/\p{Cc}|^\s$|^\s(?=\s+$)/gu, escapeCodePoint);

function buildPermutationPattern(patterns: string[]): string {
  if (patterns.length < 2) return patterns.join("");
  return `(?:${patterns.map((first, index) => `${first}.*${buildPermutationPattern(patterns.toSpliced(index, 1))}`).join("|")})`;
}

/** Builds a pattern that matches text containing all `phrases` in any order, unless their matches overlap. */
export function buildAllPhrasesPattern(phrases: string[]): { pattern: string; mayOverlap: boolean } {
  const unique = [...new Set(phrases)];
  const needed = unique.filter((phrase) => !unique.some((other) => other !== phrase && other.includes(phrase)));
  if (needed.length > MAX_PHRASES) throw new UnsupportedError(`it has more than ${MAX_PHRASES} phrases`);
  const hasOverlap = (first: string, second: string): boolean =>
    first !== second && first.split("").some((_, offset) => second.startsWith(first.slice(offset)));
  return {
    pattern: `(?s)${buildPermutationPattern(needed.map(escapePatternLiteral))}`,
    mayOverlap: needed.some((first) => needed.some((second) => hasOverlap(first, second))),
  };
}

/** Without its `u` flag, JavaScript reads an escape that it does not know, such as \p or \A, as the letter. */
function convertEscape(escaped: string, inClass: boolean): string {
  const name = escaped.slice(1);
  if (/^ud[89a-f]/i.test(name)) throw new UnsupportedError("it has a half of a surrogate pair");
  if (/^u..../.test(name)) return `\\x{${name.slice(1)}}`;
  if (name === "w") return inClass ? ASCII_WORD : `[${ASCII_WORD}]`;
  if (name === "W" && !inClass) return `[^${ASCII_WORD}]`;
  if (name === "b" && inClass) return "\\x08";
  return /^([bBcdDfknrsStvWx\d]|[ -/:-@[-`{-~])$/.test(name) ? escaped : name;
}

const ESCAPE = /\\u[\da-fA-F]{4}|\\./gsu;
const TOKEN = new RegExp(`${ESCAPE.source}|\\[(?:\\\\.|[^\\]\\\\])*\\]|\\{\\d+,?\\d*\\}|.`, "gsu");

function convertToken(token: string, index: number): string {
  if (token === "[^]") return "(?s:.)";
  if (token === "[]") throw new UnsupportedError("it has an empty class");
  if (token.startsWith("\\")) return convertEscape(token, false);
  if (token.startsWith("["))
    return `[${token.slice(1).replace(/\\u[\da-fA-F]{4}|\\.|\[/gsu, (part) => (part === "[" ? "\\[" : convertEscape(part, true)))}`;
  return /^[{}]$/.test(token) || (index === 0 && /^[/\s]$/.test(token)) ? escapePatternLiteral(token) : token;
}

/** Converts a JavaScript pattern with no flags to RE2 syntax. */
export function convertJavaScriptPattern(source: string): string {
  try {
    new RegExp(source);
  } catch {
    throw new UnsupportedError("it is not a JavaScript regular expression, so it always failed");
  }
  const pattern = (source.match(TOKEN) ?? []).map(convertToken).join("");
  if (validateRegex(pattern))
    throw new UnsupportedError("RE2 has no lookaround, backreference or \\B, and repeats at most 1,000 times");
  return pattern;
}
