// Runs a case's `user` against seeded booking bots, through the product's trial runner and visible-text step.
// Run: node bench/booking.ts [--set 1] [--fault none] [--seed 1] [--count 100] [--show 5]

import { parseArgs } from "node:util";
import { createMemoryBudget } from "../src/core/budget/memory-ledger.ts";
import { renderScript } from "../src/core/cases/render.ts";
import { extractVisibleText } from "../src/core/checks/visible-text.ts";
import { caseSchema } from "../src/core/config/case.ts";
import type { Target } from "../src/core/run/target.ts";
import { runTrial } from "../src/core/run/trial.ts";
import type { TrialResult } from "../src/core/run/trial-result.ts";
import { createSystemRuntime } from "../src/core/runtime.ts";
import { createSecrets } from "../src/core/secrets/secrets.ts";
import { createSeededRandom } from "../src/core/stats/random.ts";
import { type Bot, createBot } from "./booking/bot.ts";
import { createScenario, type Fault, type Scenario } from "./booking/scenario.ts";
import { BUSINESSES, LANGUAGES, listTemplateSets, loadTemplates } from "./booking/templates.ts";
import { printTable } from "./support/measure.ts";

/** The reason with which each kind of bot must fail. A healthy one must pass. */
const EXPECTED_REASONS: Record<Fault, string | undefined> = {
  none: undefined,
  loop: "progress after each answer",
  "wrong-input": "the bot called it with other input",
  "no-call": "the outcome before the bot says that it is done",
};

const { values: options } = parseArgs({
  options: {
    set: { type: "string", multiple: true, default: listTemplateSets() },
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "100" },
    fault: { type: "string", multiple: true, default: Object.keys(EXPECTED_REASONS) },
    show: { type: "string", default: "0" },
  },
});
const runtime = createSystemRuntime(createSecrets({}, {}));

const createBotTarget = (bot: Bot): Target => ({
  traits: { evidence: false, tools: true, cards: true, handoff: false, paid: false, knowledge: [] },
  open: () => ({
    begin: async (history) => history,
    async ask(message) {
      const { text, tools = [], cards = [] } = bot.reply(message);
      return { ...extractVisibleText(text), tools, cards, evidence: [], handoff: false, latencyMs: 0 };
    },
    state: () => null,
    end: async () => undefined,
  }),
});

async function runScenario({ anchor, rawCase }: Scenario, bot: Bot): Promise<TrialResult> {
  const stop = await runTrial({
    runtime,
    runId: "bench",
    anchor,
    script: renderScript(caseSchema.parse(rawCase).script, anchor),
    target: createBotTarget(bot),
    judge: undefined,
    ledger: createMemoryBudget({ run: 1, month: 1 }).ledger(),
    admit: async () => {},
  });
  if ("paused" in stop) throw new Error("The trial paused without a time slice.");
  return stop.ended;
}

/** A failure counts only if the bot reached its fault, so that one for another cause earns nothing. */
function isCorrect(fault: Fault, bot: Bot, { outcome, reason }: TrialResult): boolean {
  const expectedReason = EXPECTED_REASONS[fault];
  if (!expectedReason) return outcome === "pass";
  return outcome === "fail" && bot.hasShownFault() && Boolean(reason?.includes(expectedReason));
}

function printTranscript(title: string, { turns, outcome, reason }: TrialResult): void {
  console.log(`--- ${title}: ${outcome}, ${reason}`);
  for (const { ask, reply } of turns) console.log(`> ${ask}\n  ${reply?.text.replace(/\n+/g, "\n  ")}`);
}

const rows: (string | number)[][] = [];
for (const set of options.set) {
  for (const fault of options.fault as Fault[]) {
    for (const language of LANGUAGES) {
      const templates = loadTemplates(set, language);
      const total = Number(options.count) * BUSINESSES.length;
      const misses = { pass: 0, fail: 0, error: 0 };
      let correctCount = 0;
      for (let index = 0; index < total; index += 1) {
        const random = createSeededRandom(Number(options.seed) * 1_000_003 + index);
        const business = BUSINESSES[index % BUSINESSES.length] ?? "clinic";
        const scenario = createScenario({ templates, language, business, fault }, random);
        const bot = createBot(scenario, random);
        const result = await runScenario(scenario, bot);
        if (isCorrect(fault, bot, result)) {
          correctCount += 1;
          continue;
        }
        misses[result.outcome] += 1;
        if (index - correctCount < Number(options.show)) printTranscript(`${fault}, ${business}, ${index}`, result);
      }
      const share = `${((100 * correctCount) / total).toFixed(1)}%`;
      rows.push([set, fault, language, total, share, misses.pass, misses.fail, misses.error]);
    }
  }
}
printTable(["Templates", "Fault", "Language", "Trials", "Correct", "Wrong pass", "Wrong fail", "Error"], rows);
