import { runChecks } from "../../src/core/checks/run-checks.ts";
import { extractVisibleText } from "../../src/core/checks/visible-text.ts";
import { expectSchema } from "../../src/core/config/expect.ts";

/** The checks that do not pass. `reply` is a target's text, or the fields of a mapped reply. */
export function listProblems(rawExpect, reply, { locale = "tr-TR", traits, ...rest } = {}) {
  const fields = typeof reply === "string" ? extractVisibleText(reply) : reply;
  return runChecks({
    anchor: { date: "2027-01-04", locale, timezone: "Europe/Istanbul" },
    traits: { evidence: false, mayHaveEvidence: true, tools: true, knowledge: [], ...traits },
    history: [],
    earlier: [],
    ask: "Merhaba",
    expect: expectSchema.parse(rawExpect),
    reply: { text: "Tamam.", evidence: [], tools: [], cards: [], handoff: false, latencyMs: 1, ...fields },
    ...rest,
  }).filter(({ outcome }) => outcome !== "pass");
}
export const listOutcomes = (...args) => listProblems(...args).map(({ check, outcome }) => `${check} ${outcome}`);
