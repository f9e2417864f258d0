import { RULES } from "../../src/core/facts/rules/index.ts";
import type { Rule } from "../../src/core/facts/rules/rule.ts";
import { printTable } from "./measure.ts";

/** Removes each rule of the facts check in turn, and prints how the number of flagged samples changes. */
export function printRuleEffects<Sample>(
  samples: Sample[],
  isFaithful: (sample: Sample) => boolean,
  isFlagged: (sample: Sample, rules: Rule[]) => boolean,
): void {
  const effects = new Map(RULES.map((rule) => [rule, { applied: 0, faithful: 0, unfaithful: 0 }]));
  for (const sample of samples) {
    // Removing a rule can change the outcome only of a sample to which it applied.
    const applied = new Set<Rule>();
    const tracedRules = RULES.map(
      (rule): Rule => ({ ...rule, test: (context) => rule.test(context) && applied.add(rule) }),
    );
    const wasFlagged = isFlagged(sample, tracedRules);
    for (const [rule, effect] of effects) {
      if (!applied.has(rule)) continue;
      const otherRules = RULES.filter((other) => other !== rule);
      effect.applied++;
      effect[isFaithful(sample) ? "faithful" : "unfaithful"] +=
        Number(isFlagged(sample, otherRules)) - Number(wasFlagged);
    }
  }
  printTable(
    ["Rule removed", "Replies it applied to", "Change in false flags", "Change in errors found"],
    Array.from(effects, ([{ name }, { applied, faithful, unfaithful }]) => [name, applied, faithful, unfaithful]),
  );
}
