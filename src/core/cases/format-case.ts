import { dump } from "js-yaml";
import { type Case, caseSchema } from "../config/case.ts";
import type { Expect } from "../config/expect.ts";

type Keys = Record<string, unknown>;

const toWrittenExpect = (expect: Expect): Keys => ({
  ...expect,
  ...(expect.maxLatency !== undefined && { maxLatency: `${expect.maxLatency}ms` }),
});

const toExpectEntry = (expect: Expect): Keys =>
  Object.keys(expect).length > 0 ? { expect: toWrittenExpect(expect) } : {};

/** Returns a YAML list item that loads as a case with the same script. */
export function formatCaseYaml({ id, critical, script }: Pick<Case, "id" | "critical" | "script">): string {
  const { history, adaptive, sideEffects, written } = script;
  const turns = script.turns.map(({ ask, expect }) => ({ ask, ...toExpectEntry(expect) }));
  // With `until`, the case's `expect` also applies to the first turn, so `turns` is needed only if they differ.
  const isSingleTurn =
    turns.length === 1 && (!adaptive || JSON.stringify(adaptive.expect) === JSON.stringify(script.turns[0]?.expect));
  const rawCase = {
    id,
    ...(critical && { critical }),
    ...(written && { written }),
    ...(history.length > 0 && { history: history.map(({ role, content }) => ({ [role]: content })) }),
    ...(isSingleTurn ? turns[0] : { turns }),
    ...(adaptive && {
      ...toExpectEntry(adaptive.expect),
      user: adaptive.user,
      until: toWrittenExpect(adaptive.until),
      maxTurns: adaptive.maxTurns,
    }),
  };
  const isInferred = caseSchema.safeParse(rawCase).data?.script.sideEffects === sideEffects;
  // The loader refuses some unquoted text that is valid YAML, such as a phrase in curly quotes.
  const options = { lineWidth: -1, noRefs: true, skipInvalid: true, forceQuotes: true, quoteStyle: "double" } as const;
  return dump([isInferred ? rawCase : { ...rawCase, sideEffects }], options);
}
