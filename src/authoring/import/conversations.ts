// In promptfoo, a prompt that reads `_conversation` continues the earlier tests with the same `conversationId`.
import { MAX_TURNS } from "../../core/config/case.ts";
import type { RawCase } from "./case.ts";
import { createDifferenceNote, createLostNote, type ImportNote } from "./notes.ts";
import type { RouteCase } from "./route-cases.ts";

export const CONVERSATION_VARIABLE = "_conversation";

const MERGED_NOTE = `tests that share a ${CONVERSATION_VARIABLE} are now the turns of one case, which stops at its first failed turn`;

function mergeTurns(turns: RouteCase[], notes: ImportNote[]): RouteCase[] {
  const converted = turns.flatMap((turn) => turn.converted ?? []);
  const head = turns.find((turn) => turn.converted);
  if (!head?.converted || converted.length === 1) return turns;
  const { ask: _ask, expect: _expect, ...firstKeys } = head.converted.written;
  const tags = [...new Set(converted.flatMap(({ written }) => written.tags ?? []))];
  const written: RawCase = {
    ...firstKeys,
    ...(tags.length > 0 && { tags }),
    turns: converted.map(({ written: { ask = "", expect = {} } }) => ({ ask, expect })),
  };
  notes.push(createDifferenceNote(undefined, MERGED_NOTE));
  const merged = { ...head.converted, written, notes: converted.flatMap((turn) => turn.notes) };
  return turns.map((turn) => ({ row: turn.row, converted: turn === head ? merged : undefined }));
}

/** Replaces the cases of each conversation with one case that has them as turns. */
export function mergeConversations(cases: RouteCase[], notes: ImportNote[]): RouteCase[] {
  return [...Map.groupBy(cases, (routeCase) => routeCase.conversationKey ?? routeCase).values()].flatMap((turns) =>
    turns.flatMap(({ row, converted }, index) => {
      if (converted && index > 0 && !turns[index - 1]?.converted)
        converted.notes.push(createLostNote(row.test, "the turn before this one, which it may refer to"));
      if (index % MAX_TURNS !== 0) return [];
      if (index > 0) notes.push(createLostNote(row.test, `the turns before this one: a case has at most ${MAX_TURNS}`));
      return mergeTurns(turns.slice(index, index + MAX_TURNS), notes);
    }),
  );
}
