// What a script says about each turn, whether it is scripted or written by the case's user.
import type { Script } from "../config/case.ts";
import type { Expect } from "../config/expect.ts";
import type { UserScript } from "../config/user.ts";

/** The `expect` keys whose lists add up where two sets of expectations are merged. */
export const ADDITIVE_KEYS = [
  "contains",
  "notContains",
  "matches",
  "notMatches",
  "tools",
  "notTools",
  "evidence",
  "rubric",
] as const;

function addUntil(expect: Expect, until: Expect): Expect {
  const lists = ADDITIVE_KEYS.flatMap((key) =>
    expect[key] && until[key] ? [[key, [...expect[key], ...until[key]]]] : [],
  );
  return {
    ...until,
    ...expect,
    ...Object.fromEntries(lists),
    ...(until.action && { action: until.action }),
    ...(until.fields && { fields: { ...expect.fields, ...until.fields } }),
  };
}

/** What the reply at `index` must satisfy. The one that meets `until` is held to that too. */
export function getTurnExpect({ turns, adaptive }: Script, index: number, meetsUntil = false): Expect {
  const expect = turns[index]?.expect ?? adaptive?.expect ?? {};
  return adaptive && meetsUntil ? addUntil(expect, adaptive.until) : expect;
}

export const isScriptFinished = (
  { turns, adaptive }: Script,
  answered: readonly { meetsUntil?: boolean }[],
): boolean =>
  adaptive
    ? answered.at(-1)?.meetsUntil === true || answered.length >= adaptive.maxTurns
    : answered.length >= turns.length;

/** Every expectation of the script, `until` included. */
export const listExpects = ({ turns, adaptive }: Script): Expect[] => [
  ...turns.map(({ expect }) => expect),
  ...(adaptive ? [adaptive.expect, adaptive.until] : []),
];

/** Assumes one turn for each of the user's answers, and one to confirm. */
export function estimateTurnCount({ turns, adaptive }: { turns: readonly unknown[]; adaptive?: UserScript }): number {
  if (!adaptive) return turns.length;
  const { answers = [], ...values } = adaptive.user;
  return Math.min(adaptive.maxTurns, turns.length + Object.keys(values).length + answers.length + 1);
}
