// For a wider measurement: SEEDS=10 npx vitest run test/incidents/diagnosis-accuracy --silent=false
import { expect, test } from "vitest";
import { CHANGE_KINDS } from "../../src/core/diagnosis/diagnosis.ts";
import { DEMO_FAULTS, startDemoTimeline } from "./demo-faults.ts";

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 1) }, (_, index) => index + 1);
// The demo's cases have no `agreesWith` page, which `page-changed` needs.
const KINDS = CHANGE_KINDS.filter((kind) => kind !== "page-changed");
const MAX_RUN_COUNT = 12;

const outcomes = [];

test.each(
  ["clinic-en", "clinic-tr"].flatMap((name) => SEEDS.flatMap((seed) => KINDS.map((kind) => [name, seed, kind]))),
)("%s with seed %i alerts on the fault for %s", async (name, seed, kind) => {
  const timeline = await startDemoTimeline(name, seed);
  await DEMO_FAULTS[kind](timeline);
  let alerts = [];
  for (let runCount = 0; runCount < MAX_RUN_COUNT && alerts.length === 0; runCount += 1) {
    await timeline.runMonitor();
    alerts = (await timeline.listFiring()).filter((alert) => alert.kind !== "monitor-blind");
  }
  expect(alerts).not.toEqual([]);
  outcomes.push(...alerts.map((alert) => ({ name, seed, kind, alert: alert.kind, diagnosis: alert.diagnosis })));
});

test("the first entry names the fault in at least 95% of those alerts", () => {
  const misses = outcomes.filter(({ kind, diagnosis }) => diagnosis[0]?.kind !== kind);
  console.info(`The first entry is right in ${outcomes.length - misses.length} of ${outcomes.length} alerts.`);
  expect(misses.length / outcomes.length, JSON.stringify(misses, null, 1)).toBeLessThanOrEqual(0.05);
});
