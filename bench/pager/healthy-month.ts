import { type AlertEvent, isPageMessage } from "../../src/core/alerts/message.ts";
import { type Random, shuffleItems } from "../../src/core/stats/random.ts";
import { DAY_MS } from "../../src/core/time.ts";
import type { Bot } from "../detector/bots.ts";
import { applyCaseEdits, createWorld, type Schedule, type World } from "./healthy-world.ts";
import { acceptBaseline } from "./monitor.ts";
import { advanceClock, createTimeline, runTick } from "./timeline.ts";

export const DAYS = 30;
const RESTART_MS = { min: 100, max: 30_000 };

export interface MonthCounts {
  /** Messages that mention on-call, reminders included, by kind. */
  pages: Map<string, number>;
  /** New and updated alerts that do not, by kind. */
  untrueNotices: Map<string, number>;
  plannedCalls: number;
  calls: number;
  judgeCalls: number;
  /** Runs that probes started, by reason. */
  probeRuns: Map<string, number>;
}

export const createMonthCounts = (): MonthCounts => ({
  pages: new Map(),
  untrueNotices: new Map(),
  plannedCalls: 0,
  calls: 0,
  judgeCalls: 0,
  probeRuns: new Map(),
});

/** Only `case-failing` can be true here: on the first day, of cases that fail most of their trials. */
function isTrueNotice({ type, alert, newCases }: AlertEvent, { passProbabilities }: World, day: number): boolean {
  const named = type === "firing" ? alert.cases : newCases;
  return day === 0 && alert.kind === "case-failing" && named.every((id) => (passProbabilities.get(id) ?? 1) <= 0.5);
}

/** Adds one month from a cold start to `counts`. */
export function simulateHealthyMonth(bot: Bot, schedule: Schedule, random: Random, counts: MonthCounts): void {
  const world = createWorld(bot, schedule, random);
  const { monitor } = world;
  const timeline = createTimeline(world, schedule);
  const judgeChangeDay = 1 + Math.floor(random() * (DAYS - 1));
  const incrementTotal = (totals: Map<string, number>, kind: string): unknown =>
    totals.set(kind, (totals.get(kind) ?? 0) + 1);
  for (let day = 0; day < DAYS; day += 1) {
    if (day === 1) acceptBaseline(monitor);
    if (day === judgeChangeDay) world.judge = "judge@2";
    if (day % 7 === 6) {
      const edited = shuffleItems(monitor.cases, random).slice(0, monitor.cases.length / 10);
      applyCaseEdits(world, new Set(edited.map(({ id }) => id)), () => random() < 0.5);
    }
    const from = (day + random()) * DAY_MS;
    world.outage = { ...world.outage, from, to: from + RESTART_MS.min + random() * (RESTART_MS.max - RESTART_MS.min) };
    while (monitor.now < (day + 1) * DAY_MS) {
      const { messages, plannedCalls, calls, judgeCalls, runReason } = runTick(timeline, random);
      advanceClock(timeline);
      if (runReason) incrementTotal(counts.probeRuns, runReason);
      counts.judgeCalls += judgeCalls;
      counts.plannedCalls += plannedCalls;
      counts.calls += calls;
      for (const events of messages) {
        const page = events.find((event) => isPageMessage({ type: "alerts", events: [event] }));
        if (page) incrementTotal(counts.pages, page.alert.kind);
        for (const event of events) {
          const isNotice = !event.alert.onCall && (event.type === "firing" || event.type === "updated");
          if (isNotice && !isTrueNotice(event, world, day)) incrementTotal(counts.untrueNotices, event.alert.kind);
        }
      }
    }
  }
}
