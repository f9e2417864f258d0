import { RE2JS } from "re2js";
import { getErrorMessage } from "./errors.ts";

const WORD = "\\pL\\pM\\pN_";
/** RE2's \b supports only ASCII letters, so word boundaries are marked in the text with this private-use character. */
const BOUNDARY_MARKER = "\ue000";
const TOKEN =
  /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\(\?[a-zA-Z-]*[:)]|\(\?P?<\w+>|\(\?<[=!]|\{\d+,?\d*\}|./gsu;

type RegexMatcher = (text: string) => boolean;

/** Patterns come only from suites, so this stays small. */
const compiled = new Map<string, RegexMatcher>();

function expandWordClass(token: string): string {
  if (token === "\\w") return `[${WORD}]`;
  if (token === "\\W") return `[^${WORD}]`;
  return token.startsWith("[") ? token.replace(/\\./g, (escaped) => (escaped === "\\w" ? WORD : escaped)) : token;
}

function rewriteForBoundaryMarkers(token: string): string {
  if (token === "\\b") return `(?:${BOUNDARY_MARKER}|(?<=${BOUNDARY_MARKER}))`;
  if (token === "^" || token === "\\A") return `(?:${token}|(?<=${token}${BOUNDARY_MARKER}))`;
  if (token === "$" || token === "\\z") return `${BOUNDARY_MARKER}?${token}`;
  const matchesCharacter = !/^([()|*+?]|\{\d)/.test(token);
  return matchesCharacter ? `(?:${BOUNDARY_MARKER}?${token}(?<!${BOUNDARY_MARKER}))` : token;
}

function compilePattern(pattern: string): RegexMatcher {
  const ignoresCase = /\(\?[a-z]*i[a-z]*[:)]/.test(pattern);
  const normalizeInput = (text: string): string => {
    const spaced = text.normalize().replace(/[\u00a0\u2009\u202f\ue000]/g, " ");
    return ignoresCase ? spaced.replace(/[İı]/g, "i") : spaced;
  };
  const tokens = (normalizeInput(pattern).match(TOKEN) ?? []).map(expandWordClass);
  if (!tokens.includes("\\b")) {
    const regex = RE2JS.compile(tokens.join(""));
    return (text) => regex.matcher(normalizeInput(text)).find();
  }
  const regex = RE2JS.compile(tokens.map(rewriteForBoundaryMarkers).join(""), RE2JS.LOOKBEHINDS);
  return (text) =>
    regex.test(normalizeInput(text).replace(/[\p{L}\p{M}\p{N}_]+/gu, `${BOUNDARY_MARKER}$&${BOUNDARY_MARKER}`));
}

/** A linear-time test in which \w, \b and (?i) also work for Turkish letters. */
export function compileRegex(pattern: string): RegexMatcher {
  const test = compiled.get(pattern) ?? compilePattern(pattern);
  compiled.set(pattern, test);
  return test;
}

export function validateRegex(pattern: string): string | undefined {
  if (pattern.match(TOKEN)?.some((token) => token === "\\B" || token === "\\Q")) return "cannot use \\B or \\Q";
  if (pattern.includes("\b")) return 'holds a backspace, which is what "\\b" means in double quotes: use single ones';
  if (/^\/.+\/[gimsu]+$/s.test(pattern))
    return 'is written as /pattern/flags: drop the slashes, and start with "(?i)" to ignore case';
  try {
    // Compiles the original first: the pattern rewritten for \b permits look-behind and gives confusing error messages.
    if (pattern.includes("\\b") && !compiled.has(pattern)) RE2JS.compile(pattern);
    compileRegex(pattern);
    return undefined;
  } catch (error) {
    return `is not a regular expression in RE2 syntax, which has no lookaround or backreferences (${getErrorMessage(error)})`;
  }
}
