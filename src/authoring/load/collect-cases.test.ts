import { describe, expect, test } from "vitest";
import { getLoadError, loadTestCases, loadTestSuites } from "../../../test/support/suites.ts";

describe("defaults", () => {
  const defaults = "defaults:\n  tags: all\n  expect: { maxChars: 600, notContains: sorry, notRepeated: true }\n";

  test("reach every turn; a case's lists add to them and its other keys replace them", async () => {
    const [one] = await loadTestCases(`${defaults}cases:
      - id: a
        tags: [own]
        turns: [{ ask: a }, { ask: b, expect: { maxChars: 9, notContains: [oops] } }]`);
    expect(one.tags).toEqual(["own", "all"]);
    expect(one.script.turns.map((turn) => turn.expect)).toEqual([
      { maxChars: 600, notContains: ["sorry"] },
      { maxChars: 9, notContains: ["oops", "sorry"], notRepeated: true },
    ]);
  });

  test("leave a case that opts out", async () => {
    expect(await loadTestCases(`${defaults}cases: [{ id: a, ask: a, defaults: false }]`)).toEqual(
      await loadTestCases("cases: [{ id: a, ask: a }]"),
    );
  });
});

test("a case keeps its identity when it gains examples, or a key moves to the defaults", async () => {
  const [plain] = await loadTestCases("cases: [{ id: a, ask: a, expect: { contains: x, maxChars: 9 } }]");
  const [moved] = await loadTestCases(`defaults: { expect: { maxChars: 9 } }
cases: [{ id: a, turns: [{ ask: a, expect: { contains: x }, accepts: x }], rejects: [{ handoff: true }] }]`);
  expect(JSON.stringify(moved.script)).toBe(JSON.stringify(plain.script));
  expect(moved.examples).toMatchObject([
    { turn: 0, accepted: true, reply: { text: "x" } },
    { turn: 0, accepted: false, reply: { text: "", handoff: true } },
  ]);
});

describe("shared cases", () => {
  const common = `vars: { item: whitening }
cases:
  - id: "price-{{item}}"
    ask: How much is {{item}}?
    expect: { contains: "{{price}}" }
  - id: parking
    ask: Is there parking on {{date +1d}}?
`;

  test("take each suite's variables, which an include can override", async () => {
    const [a, b] = await loadTestSuites({
      "shared/common.yaml": common,
      "a.yaml": "vars: { price: 850 TL }\ncases: shared/common.yaml",
      "b.yaml": `vars: { price: $& 1, crown: "0900" }
cases:
  - include: shared/common.yaml
  - { include: ./shared/common.yaml, vars: { item: crown, price: "{{crown}} TL" }, skip: parking }`,
    });
    const summarizeCase = ({ id, script }) => [id, script.turns[0].ask, script.turns[0].expect.contains?.[0]];
    expect(summarizeCase(a.cases[0])).toEqual(["price-whitening", "How much is whitening?", "850 TL"]);
    expect(b.cases.map(summarizeCase)).toEqual([
      ["price-whitening", "How much is whitening?", "$& 1"],
      ["parking", "Is there parking on {{date +1d}}?", undefined],
      ["price-crown", "How much is crown?", "0900 TL"],
    ]);
  });

  test.each([
    [
      "vars: { prise: x }\ncases: shared/common.yaml",
      /^cases\/shared\/common.yaml:5: .*"prise"\? \(included at cases\/a.yaml:2\)$/,
    ],
    ["cases: shared/comon.yaml", /^cases\/a.yaml:1: .*Did you mean "shared\/common.yaml"/],
    ["cases: shared/../../mihenk.yaml", /^cases\/a.yaml:1: .*is not a file under/],
    ["cases:\n- include: shared/common.yaml\n  skip: parkin", /^cases\/a.yaml:3: .*Did you mean "parking"/],
    [
      "vars: { price: x }\ncases:\n- include: shared/common.yaml\n- { id: parking, ask: a }",
      /^cases\/a.yaml:4: .*used at cases\/shared\/common.yaml:6/,
    ],
    ["cases: shared/typo.yaml", /^cases\/shared\/typo.yaml:3: tgas: .*"tags"/],
    ["cases: shared/loop.yaml", /^cases\/shared\/loop.yaml:1: include: only works in a suite/],
  ])("name the file where the mistake is written: %j", async (suite, message) => {
    const files = {
      "shared/common.yaml": common,
      "shared/typo.yaml": "- id: a\n  ask: a\n  tgas: x",
      "shared/loop.yaml": "- include: shared/loop.yaml",
    };
    expect(await getLoadError({ ...files, "a.yaml": suite })).toMatch(message);
  });
});
