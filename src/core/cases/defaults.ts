import { flag } from "../config/fields.ts";
import { isRecord } from "../json.ts";
import { ADDITIVE_KEYS } from "./script.ts";

type Keys = Record<string, unknown>;

/** List keys whose default items are appended to the case's items instead of being replaced. */
const ADDITIVE_CASE_KEYS: readonly string[] = ["tags", ...ADDITIVE_KEYS];

/** Merges `overrides` over `defaults`. Override items come first, so that an error's index matches the file. */
export function mergeDefaults(defaults: Keys, overrides: Keys): Keys {
  const merged = { ...defaults, ...overrides };
  for (const key of ADDITIVE_CASE_KEYS) {
    if (key in defaults && key in overrides) merged[key] = [...new Set([overrides[key], defaults[key]].flat())];
  }
  if (isRecord(defaults.fields) && isRecord(overrides.fields))
    merged.fields = { ...defaults.fields, ...overrides.fields };
  if (defaults.user && overrides.user) merged.user = mergeUser(defaults.user, overrides.user);
  if (isRecord(defaults.expect) && isRecord(overrides.expect))
    merged.expect = mergeDefaults(defaults.expect, overrides.expect);
  return merged;
}

/** A case's own answers come first, and replace default ones that share their `when`. */
function mergeUser(defaults: unknown, overrides: unknown): unknown {
  if (!isRecord(defaults) || !isRecord(overrides)) return overrides ?? defaults;
  const listPhrases = (answer: unknown): unknown[] => (isRecord(answer) ? [answer.when].flat() : []);
  const [answers, defaultAnswers] = [[overrides.answers ?? []].flat(), [defaults.answers ?? []].flat()];
  const phrases = new Set(answers.flatMap(listPhrases));
  answers.push(...defaultAnswers.filter((answer) => !listPhrases(answer).some((phrase) => phrases.has(phrase))));
  return { ...defaults, ...overrides, ...(answers.length > 0 && { answers }) };
}

function addTurnExpect(turn: unknown, expect: Keys, hasPreviousReply: boolean): unknown {
  const { notRepeated: _, ...firstTurnExpect } = expect;
  return isRecord(turn) ? mergeDefaults({ expect: hasPreviousReply ? expect : firstTurnExpect }, turn) : turn;
}

function addToEveryTurn(testCase: Keys, expect: unknown): unknown {
  if (!isRecord(expect)) return testCase;
  const { turns, history } = testCase;
  if (!Array.isArray(turns)) return addTurnExpect(testCase, expect, Boolean(history));
  return { ...testCase, turns: turns.map((turn, index) => addTurnExpect(turn, expect, index > 0 || Boolean(history))) };
}

/** A case as written, with the defaults applied to it and the default `expect` to each of its turns. */
export function withDefaults(written: unknown, allDefaults: Keys): unknown {
  if (!isRecord(written)) return written;
  // `written` describes the file, so it applies even with `defaults: false`.
  const isOptedOut = written.defaults && flag.safeParse(written.defaults).data === false;
  const { expect, user, maxTurns, ...defaults }: Keys = isOptedOut ? { written: allDefaults.written } : allDefaults;
  // A default user leaves scripted cases, and so their hashes, as they are.
  if (written.until === undefined) return addToEveryTurn(mergeDefaults(defaults, written), expect);
  const merged = mergeDefaults({ ...defaults, expect, user, maxTurns }, written);
  return Array.isArray(merged.turns) ? addToEveryTurn(merged, merged.expect) : merged;
}
