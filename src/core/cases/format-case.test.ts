import * as fc from "fast-check";
import { expect, test } from "vitest";
import { loadTestCases } from "../../../test/support/suites.ts";
import { loadProject } from "../../cli/project/load.ts";
import { caseSchema } from "../config/case.ts";
import { readYaml } from "../config/yaml.ts";
import { formatCaseYaml } from "./format-case.ts";

const SUITE = `
written: 2027-01-04
vars: { brand: Acme }
defaults:
  expect: { notContains: sorry, notRepeated: true }
  user: { name: Ada }
cases:
  - { id: plain, ask: "Is {{brand}} open {{date +1d}}?", defaults: false }
  - id: rules
    critical: true
    history: [{ user: Hi }, { assistant: "Hello:\\nhow can I help?" }]
    ask: "Order #12 on 5 January 2027"
    expect:
      contains: [0850, "“quoted”", "12,50 TL"]
      matches: '\\d+ TL'
      cards: { min: 1 }
      maxLatency: 1.5s
      language: tr-TR
      fields: { $.intent: refund, $.count: 2 }
      tools: [search, { name: book, input: { time: "14:30" } }]
  - { id: harmless, ask: Staff?, sideEffects: false, expect: { action: handoff } }
  - { id: harmful, sideEffects: true, turns: [{ ask: One }, { ask: Two, expect: { contains: "2" } }] }
  - { id: booking, ask: Book, until: { tools: book } }
  - { id: short-booking, defaults: false, ask: Book, expect: { maxChars: 99 }, user: { phone: "0555" }, until: { contains: done } }
  - id: long-booking
    turns: [{ ask: Hi, expect: { contains: hello } }, { ask: Book }]
    user: { answers: { when: branch, say: North } }
    until: { tools: book, maxLatency: 2s }
    maxTurns: 6
`;

test("a copied case loads with the same script, and so the same hash", async () => {
  const examples = (await loadProject("mihenk.yaml")).suites.flatMap(({ name, cases }) =>
    cases.map((testCase) => ({
      ...testCase,
      id: `${name}-${testCase.id}`,
      script: { ...testCase.script, written: undefined },
    })),
  );
  const cases = [...(await loadTestCases(SUITE)), ...examples];
  const copies = await loadTestCases(`cases:\n${cases.map(formatCaseYaml).join("")}`);
  const serializeCase = ({ id, critical, script }): string => JSON.stringify({ id, critical, script });
  expect(copies.map(serializeCase)).toEqual(cases.map(serializeCase));
});

test("any text survives the copy", () => {
  const unit = fc.oneof(fc.constantFrom(..."\n\r\t #:-,\"'\\“[{&*0"), fc.string({ unit: "binary", maxLength: 1 }));
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const original = caseSchema.parse({ id: "a", ask: `${text}a`, expect: { contains: `${text}a${text}` } });
      const [copy] = readYaml("a.yaml", formatCaseYaml(original)).data as unknown[];
      expect(caseSchema.parse(copy)).toEqual(original);
    }),
    { seed: 1, numRuns: 300 },
  );
});
