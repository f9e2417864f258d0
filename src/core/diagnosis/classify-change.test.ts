import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classifyChange } from "./classify-change.ts";
import { formatDiagnosis } from "./diagnosis.ts";
import { diffEvidence, hasDifference } from "./evidence-diff.ts";
import { summarizeChanges } from "./summarize-changes.ts";

const FILLING = { title: "fillings", text: "A filling costs 1,800 TL.", score: 0.9 };
const HOURS = { title: "hours", text: "We open at 09:00.", score: 0.4 };
const CROWN = { title: "crowns", text: "A crown costs 6,500 TL.", score: 0.3 };
const CHEAPER = "A filling costs 1,260 TL.";

const createCheck = (outcome, expected = '"1,800 TL"') => ({ check: "contains", outcome, expected, actual: "" });

function createTrial(outcome, { turn, trial, ...reply } = {}) {
  const text = outcome === "pass" ? FILLING.text : CHEAPER;
  const fields = { text, evidence: [FILLING, HOURS], tools: [], cards: [], handoff: false, ...reply };
  const turns = [{ ask: "What is the price of a filling?", checks: [createCheck(outcome)], reply: fields, ...turn }];
  return { turns, caseHash: "a", judgeFingerprint: "j", locale: "en-GB", ...trial };
}

const createJudgedTurn = (model, pass, errorType) => ({
  checks: [],
  judgement: { model, verdicts: [{ question: "grounded", pass, errorType }] },
});
const withToolResult = (result) => ({ evidence: [], tools: [{ name: "lookup", result }] });
const classify = (failing, passing) => classifyChange(createTrial("fail", failing), createTrial("pass", passing));

describe("classifyChange", () => {
  test.each([
    ["no passages", { evidence: [] }, {}, "retrieval-empty"],
    ["no passages, which the server may have omitted", { evidence: [], isEvidencePartial: true }, {}, "reply-changed"],
    ["no passages before either", { evidence: [] }, { evidence: [] }, "reply-changed"],
    ["other ranks and scores", { evidence: [HOURS, { ...FILLING, score: 0.2 }] }, {}, "reply-changed"],
    ["another low-ranked passage", { evidence: [FILLING, CROWN] }, {}, "reply-changed"],
    [
      "an edit of an unused passage",
      { evidence: [FILLING, { ...HOURS, text: "We open at 10:00." }] },
      {},
      "reply-changed",
    ],
    ["another treatment's price", { text: CROWN.text, evidence: [FILLING, CROWN] }, {}, "reply-changed"],
    ["a new version", { version: "v42" }, { version: "v41" }, "version-changed"],
    ["a version that was not mapped before", { version: "v42" }, {}, "reply-changed"],
    [
      "a new expectation",
      { trial: { caseHash: "b" }, turn: { checks: [createCheck("fail", "VAT")] } },
      {},
      "case-edited",
    ],
    ["a new question", { trial: { caseHash: "b" }, turn: { ask: "Other?" }, evidence: [] }, {}, "case-edited"],
    ["an unrelated edit", { trial: { caseHash: "b" }, evidence: [] }, {}, "retrieval-empty"],
    ["a rule failure under a new judge", { trial: { judgeFingerprint: "k" } }, {}, "reply-changed"],
    [
      "a tool error that passed before",
      withToolResult({ error: "x" }),
      withToolResult({ error: "x" }),
      "reply-changed",
    ],
    ["a tool's null error", withToolResult({ error: null, errors: [] }), withToolResult({}), "reply-changed"],
    ["another booking code", withToolResult({ code: 77 }), withToolResult({ code: 12 }), "reply-changed"],
    ["a user's turn with no counterpart", { evidence: [], turn: { ask: "Yes", answers: [] } }, {}, "reply-changed"],
    ["no difference", { text: FILLING.text }, {}, undefined],
    ["a pruned passing transcript", { evidence: [] }, { trial: { turns: [] } }, undefined],
  ])("%s", (_name, failing, passing, expectedKind) => {
    expect(classify(failing, passing)?.kind).toBe(expectedKind);
  });

  test.each([
    [{ evidence: [{ ...FILLING, text: CHEAPER }] }, {}, "source-changed", '"fillings" went from 1,800 TL to 1,260 TL'],
    [
      { evidence: [CHEAPER] },
      { evidence: [FILLING.text] },
      "source-changed",
      `"${FILLING.text}" went from 1,800 TL to 1,260 TL`,
    ],
    [
      { evidence: [{ pageContent: CHEAPER, metadata: { source: "prices.pdf", chunkId: "b" } }] },
      { evidence: [{ pageContent: FILLING.text, metadata: { source: "prices.pdf", chunkId: "a" } }] },
      "source-changed",
      '"prices.pdf" went from 1,800 TL to 1,260 TL',
    ],
    [
      withToolResult('{"price":1260}'),
      withToolResult({ price: 1800 }),
      "source-changed",
      '"lookup" went from 1800 to 1260',
    ],
    [{ text: CROWN.text, evidence: [CROWN, HOURS] }, {}, "source-missing", '"fillings"'],
    [{ text: CROWN.text, evidence: [CROWN.text] }, { evidence: [FILLING.text] }, "source-missing", `"${FILLING.text}"`],
    [
      { evidence: [{ title: "blog", text: "Get a filling for ₺1260!" }, FILLING] },
      {},
      "content-conflict",
      '"blog" has ₺1260 where "fillings" has 1,800 TL',
    ],
    [
      { evidence: [FILLING, CROWN], turn: createJudgedTurn("m1", false, "content-conflict") },
      {},
      "content-conflict",
      "according to the judge",
    ],
    [
      { turn: createJudgedTurn("m2", false) },
      { turn: createJudgedTurn("m1", true) },
      "judge-changed",
      "m2 replaced m1",
    ],
    [withToolResult({ error: { message: "Timeout" } }), {}, "tool-error", 'lookup returned "Timeout"'],
    [withToolResult("Error: HTTP 500"), {}, "tool-error", 'lookup returned "Error: HTTP 500"'],
    [
      { tools: [{ name: "lookup", state: "output-error", errorText: "Down" }] },
      {},
      "tool-error",
      'lookup returned "Down"',
    ],
  ])("observation %#", (failing, passing, kind, observation) => {
    expect(classify(failing, passing)).toMatchObject({ kind, observation });
  });

  test("compares the decisive turn of a conversation", () => {
    const [failing, passing] = [createTrial("fail"), createTrial("pass")];
    const greeting = { ...createTrial("pass", { evidence: [] }).turns[0], ask: "Hello" };
    failing.turns.unshift(greeting);
    passing.turns = [{ ...passing.turns[0], ask: "Hello" }, ...passing.turns, greeting];
    expect(classifyChange(failing, passing)).toMatchObject({ kind: "reply-changed", rule: "same-evidence" });
  });
});

describe("summarizeChanges", () => {
  const emptyRetrieval = classify({ evidence: [], version: "v42" }, { version: "v41" });

  test("lists a version beside the evidence, and the text starts with it", () => {
    const diagnosis = summarizeChanges(Array(17).fill(emptyRetrieval));
    expect(diagnosis.map(({ kind, caseCount }) => [kind, caseCount])).toEqual([
      ["retrieval-empty", 17],
      ["version-changed", 17],
    ]);
    expect(formatDiagnosis(diagnosis)).toBe("Began with version v42. 17 of 17 failures retrieved nothing.");
  });

  test("puts the largest group first, counts failures with no entry, and declares a sample", () => {
    expect(
      summarizeChanges([emptyRetrieval, classify(), classify(), undefined], 90).map(({ detail }) => detail),
    ).toEqual([
      "2 of 4 failures (a sample of 90) gave a different reply from the same evidence.",
      "1 of 4 failures (a sample of 90) retrieved nothing.",
      "1 of 4 failures (a sample of 90) began with version v42.",
    ]);
  });

  test("claims the same evidence only if it was observed", () => {
    expect(formatDiagnosis(summarizeChanges([classify({ evidence: [] }, { evidence: [] })]))).toBe(
      "1 of 1 failure gave a different reply.",
    );
  });
});

test("for any JSON passages, order and scores make no difference, and the comparison is total", () => {
  const passages = fc.array(fc.jsonValue({ maxDepth: 3 }), { maxLength: 5 });
  const withScore = (values, score) => values.map((content) => ({ content, rerankScore: score }));
  fc.assert(
    fc.property(passages, passages, (left, right) => {
      expect(hasDifference(diffEvidence(withScore(left, 1), withScore(left, 2).toReversed()))).toBe(false);
      expect(classify({ evidence: left }, { evidence: right })).toBeDefined();
    }),
    { seed: 1, numRuns: 200 },
  );
});
