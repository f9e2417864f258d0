// Decides, from a stale case's trials, which of its texts change and how.
import type { Anchor } from "../../core/cases/anchor.ts";
import { renderScript } from "../../core/cases/render.ts";
import { getTurnExpect } from "../../core/cases/script.ts";
import type { Exchange } from "../../core/checks/check.ts";
import { formatQuotedList } from "../../core/checks/check.ts";
import { compareWithReference } from "../../core/checks/reference.ts";
import { listMissingPhrases, listOutdatedPhrases } from "../../core/checks/stale.ts";
import type { Case } from "../../core/config/case.ts";
import type { Expect } from "../../core/config/expect.ts";
import type { TargetTraits } from "../../core/config/target.ts";
import { listStrings, mapStrings } from "../../core/json.ts";
import type { Trial, Turn } from "../../core/run/records.ts";
import { buildExchange } from "../../core/run/turn.ts";
import { findPassage } from "./find-passage.ts";
import {
  applyReplacements,
  isSameSpan,
  listSuccessors,
  listValueEdits,
  listValueSpans,
  type ValueChange,
  type ValueEdit,
} from "./replace-values.ts";

export interface StaleCase {
  suite: string;
  testCase: Case;
  anchor: Anchor;
  traits: TargetTraits;
  /** At least one has a stale turn. */
  trials: Trial[];
}

export interface CaseUpdate {
  suite: string;
  caseId: string;
  turnIndex: number;
  changes: { before: string; after: string; passage: string }[];
  /** By the text of `listCaseTexts`. */
  edits: Map<string, ValueEdit[]>;
}

export interface SkippedCase {
  suite: string;
  caseId: string;
  reason: string;
}

/** Ends the planning of one case. The message is shown as the reason. */
class SkipError extends Error {}

const pickValueKeys = ({ contains, containsAny, reference }: Expect): Expect => ({ contains, containsAny, reference });

export const listExpectedTexts = ({ contains = [], containsAny = [], reference }: Expect): string[] => [
  ...contains,
  ...containsAny,
  ...(reference === undefined ? [] : [reference]),
];

/** The texts that state what the turn at `turnIndex` expects: its phrases, its reference and its example replies. */
export const listCaseTexts = ({ script, examples = [] }: Case, turnIndex: number): string[] => [
  ...listExpectedTexts(getTurnExpect(script, turnIndex)),
  ...examples
    .filter(({ turn }) => turn === Math.min(turnIndex, script.turns.length))
    .flatMap(({ reply }) => [reply.text, ...listStrings(reply.evidence)]),
];

/** The stale turn under the local case's expectations, with `changes` applied to them. */
function buildStaleExchange({ testCase, anchor, traits }: StaleCase, turns: Turn[], changes: ValueChange[]): Exchange {
  const index = turns.findIndex(({ stale }) => stale);
  const { reply, ...turn } = turns[index] as Required<Turn>;
  const { script } = testCase;
  if (!turn.answers && script.turns[index]?.ask !== (turn.written ?? turn.ask))
    throw new SkipError("the deployed case asks another question than the local one. Deploy first");
  const expect = mapStrings(pickValueKeys(getTurnExpect(script, index)), (text) =>
    applyReplacements(text, listValueEdits(text, changes, anchor.locale)),
  );
  const [rendered] = renderScript({ ...script, turns: [{ ask: "", expect }] }, anchor).turns;
  // A turn holds only those parts of its page that concern it.
  const source = turn.source && { ...turn.source, text: turn.source.passages.join("\n"), items: [] };
  return {
    ...buildExchange(turns.slice(0, index), { ...turn, reply }, { anchor, traits, expect: rendered?.expect ?? {} }),
    source,
  };
}

function findChanges(exchange: Exchange): ValueChange[] {
  const { expect, ask, reply, anchor } = exchange;
  const listValues = (texts: string[]) => texts.flatMap((text) => listValueSpans(text, anchor.locale));
  const [stated, known] = [listValues([reply.text]), listValues([ask, ...listExpectedTexts(expect)])];
  const changes: ValueChange[] = [];
  for (const before of listValues(listOutdatedPhrases(exchange))) {
    if ([...stated, ...changes.map((change) => change.before)].some((value) => isSameSpan(before, value))) continue;
    const successors = listSuccessors(before, stated, known);
    const [after, ...others] = successors;
    if (others.length > 0)
      throw new SkipError(
        `any of ${formatQuotedList(successors.map(({ quote }) => quote))} could replace "${before.quote}"`,
      );
    const rival = changes.find((change) => change.after === after);
    if (after && rival && !isSameSpan(before, rival.before))
      throw new SkipError(`"${after.quote}" could replace "${rival.before.quote}" or "${before.quote}"`);
    if (after) changes.push({ before, after });
  }
  return changes;
}

const listUnmetTexts = (exchange: Exchange): string[] => [
  ...listMissingPhrases(exchange),
  ...(compareWithReference(exchange)?.replaced.map(({ expected }) => expected) ?? []),
];

/** The changes after which the trial's reply meets the expected values. */
function findTrialChanges(stale: StaleCase, { turns }: Trial): ValueChange[] {
  const exchange = buildStaleExchange(stale, turns, []);
  if (listUnmetTexts(exchange).length === 0) throw new SkipError("the local case is already up to date. Deploy it");
  // The phrases come first, because a reference has further values that the reply may merely omit.
  const changes = findChanges({ ...exchange, expect: { ...exchange.expect, reference: undefined } });
  changes.push(...findChanges(buildStaleExchange(stale, turns, changes)));
  const unmet = listUnmetTexts(buildStaleExchange(stale, turns, changes));
  if (unmet.length > 0)
    throw new SkipError(
      `no value of the reply can be written in place of ${formatQuotedList(unmet)}. It says: ${exchange.reply.text}`,
    );
  return changes;
}

function buildCaseUpdate(stale: StaleCase): CaseUpdate {
  const { suite, testCase, anchor, trials } = stale;
  const turnIndexes = trials.map(({ turns }) => turns.findIndex((turn) => turn.stale));
  const turnIndex = Math.max(...turnIndexes);
  const staleTrials = trials.filter((_, index) => turnIndexes[index] === turnIndex);
  if (staleTrials.length < trials.length)
    throw new SkipError(`it looked stale in only ${staleTrials.length} of ${trials.length} trials`);
  const [first, ...others] = trials as [Trial, ...Trial[]];
  const changes = findTrialChanges(stale, first);
  const exchange = buildStaleExchange(stale, first.turns, changes);
  for (const { turns } of others) {
    const other = buildStaleExchange(stale, turns, changes);
    if (listUnmetTexts(other).length > 0)
      throw new SkipError(
        `the bot gives different values: ${formatQuotedList([exchange.reply.text, other.reply.text])}`,
      );
  }
  const edits = listCaseTexts(testCase, turnIndex).map(
    (text) => [text, listValueEdits(text, changes, anchor.locale)] as const,
  );
  return {
    suite,
    caseId: testCase.id,
    turnIndex,
    changes: changes.map(({ before, after }) => {
      const passage = findPassage(exchange, after.quote);
      if (passage === undefined) throw new SkipError(`no single passage of the evidence shows "${after.quote}"`);
      const respelled = applyReplacements(before.quote, listValueEdits(before.quote, changes, anchor.locale));
      return { before: before.quote, after: respelled, passage };
    }),
    edits: new Map(edits.filter(([, textEdits]) => textEdits.length > 0)),
  };
}

export function planCaseUpdate(stale: StaleCase): CaseUpdate | SkippedCase {
  try {
    return buildCaseUpdate(stale);
  } catch (error) {
    if (!(error instanceof SkipError)) throw error;
    return { suite: stale.suite, caseId: stale.testCase.id, reason: error.message };
  }
}
