// The faults that must be reported, each injected into a copy of a healthy world that has a history.
import type { AlertKind } from "../../src/core/alerts/alert.ts";
import type { AlertEvent } from "../../src/core/alerts/message.ts";
import { sumHistoryCounts } from "../../src/core/detector/history.ts";
import { type Random, shuffleItems } from "../../src/core/stats/random.ts";
import { applyCaseEdits, CRITICAL_IDS, runWorld, type World } from "./healthy-world.ts";
import { createMonitor, type RunRecord } from "./monitor.ts";
import type { Environment, SimulatedReply } from "./trials.ts";

const MAX_RUNS = 150;
const HANG_MS = 30_000;

export interface Fault {
  name: string;
  /** Returns the id of the one case that it touches, where the delay counts only runs that sample that case. */
  inject(world: World, random: Random): string | undefined;
  isReport(event: AlertEvent): boolean;
}

export interface Detection {
  runCount: number;
  /** From the first error of the run that reported it. */
  secondsAfterError: number;
}

const isPage = ({ type, alert }: AlertEvent): boolean => type !== "resolved" && alert.onCall;
const isKind =
  (kind: AlertKind) =>
  ({ type, alert }: AlertEvent): boolean =>
    type !== "resolved" && alert.kind === kind;

const listOrdinaryIds = ({ monitor }: World): string[] =>
  monitor.cases.filter(({ critical }) => !critical).map(({ id }) => id);

/** Prefers cases whose history holds no failure. */
function pickReliableIds(world: World, caseCount: number, random: Random): string[] {
  const countFailures = (id: string): number => {
    const history = world.monitor.state.baseline.cases.get(id);
    return history ? sumHistoryCounts(history)[1] : Infinity;
  };
  const reliable = listOrdinaryIds(world).filter((id) => (world.passProbabilities.get(id) ?? 0) > 0.97);
  return shuffleItems(reliable, random)
    .sort((left, right) => countFailures(left) - countFailures(right))
    .slice(0, caseCount);
}

function failCases(
  world: World,
  ids: readonly string[],
  result: SimulatedReply["result"],
  isFailing = (): boolean => true,
): void {
  const previous = world.addFault;
  world.addFault = (healthy): Partial<Environment> => ({
    ...previous?.(healthy),
    getReply: (testCase, now) =>
      ids.includes(testCase.id) && isFailing() ? { result, hasEvidence: true } : healthy.getReply(testCase, now),
  });
}

const createIntermittentFault = (rate: number): Fault => ({
  name: `F5 a case that always passed fails ${100 * rate}% of its trials: case-regressed`,
  inject(world, random) {
    const ids = pickReliableIds(world, 1, random);
    failCases(world, ids, "rule", () => random() < rate);
    return ids[0];
  },
  isReport: isKind("case-regressed"),
});

const createDegradation = (errorRate: number): Fault => ({
  name: `F6 ${Math.round(100 * errorRate)}% of calls get a 503: a page`,
  inject: (world) => void Object.assign(world, { errorRate }),
  isReport: isPage,
});

const createOutage = (name: string, errorMs: number): Fault => ({
  name,
  inject(world, random) {
    // So that the first error of the run is the outage's.
    world.errorRate = 0;
    world.outage = { from: world.monitor.now + (random() - 0.5) * 30_000, to: Infinity, errorMs };
    return undefined;
  },
  isReport: isKind("target-down"),
});

export const FAULTS: Fault[] = [
  {
    name: "F1 every case is edited, and 40% break: a page",
    inject(world, random) {
      const ids = listOrdinaryIds(world);
      applyCaseEdits(world, new Set([...ids, ...CRITICAL_IDS]));
      return void failCases(world, shuffleItems(ids, random).slice(0, 0.4 * ids.length), "rule");
    },
    isReport: isPage,
  },
  {
    name: "F3 a case expects a new value that the bot lacks: case-failing",
    inject(world, random) {
      const ids = pickReliableIds(world, 1, random);
      applyCaseEdits(world, new Set(ids));
      world.addFault = (healthy) => ({
        checkControl: (testCase, source) =>
          ids.includes(testCase.id) ? "fail" : healthy.checkControl(testCase, source),
      });
      return void failCases(world, ids, "stale");
    },
    isReport: isKind("case-failing"),
  },
  {
    name: "F4 every ordinary case but one fails from the first run: a page",
    inject(world) {
      world.monitor = createMonitor(world.monitor);
      return void failCases(world, listOrdinaryIds(world).slice(1), "rule");
    },
    isReport: isPage,
  },
  createIntermittentFault(0.5),
  createIntermittentFault(0.3),
  ...[0.3, 0.51, 0.69].map(createDegradation),
  {
    name: "F7 the judge's version changes as the bot breaks: a page",
    inject(world) {
      world.judge = "judge@2";
      return void failCases(world, listOrdinaryIds(world), "verdict");
    },
    isReport: isPage,
  },
  {
    name: "F8 the judge is down, and a critical case breaks a rule: a page",
    inject(world) {
      world.addFault = (healthy) => ({
        getReply(testCase, now) {
          const isRuleBroken = testCase.id === CRITICAL_IDS[0] || healthy.getReply(testCase, now).result === "rule";
          return { result: isRuleBroken ? "rule" : "unjudged", hasEvidence: true };
        },
      });
      return undefined;
    },
    isReport: isKind("critical-failed"),
  },
  {
    name: "F9 the bot stops sending passages: monitor-blind",
    inject(world) {
      world.addFault = (healthy) => ({
        getReply: (testCase, now) => ({ ...healthy.getReply(testCase, now), hasEvidence: false }),
      });
      return undefined;
    },
    isReport: isKind("monitor-blind"),
  },
  {
    name: "F10 the judge alone sees a bad critical reply, 35% of the time: a page",
    inject: (world, random) => void failCases(world, CRITICAL_IDS.slice(0, 1), "verdict", () => random() < 0.35),
    isReport: isKind("critical-failed"),
  },
  createOutage("An outage with instant errors: target-down", 50),
  createOutage("An outage in which calls hang for 30 s: target-down", HANG_MS),
];

export function measureDetection(world: World, fault: Fault, random: Random): Detection {
  const sampledId = fault.inject(world, random);
  const isCounted = ({ trials }: RunRecord): boolean =>
    !sampledId || trials.some((trial) => trial.case === sampledId && !trial.extra);
  let runCount = 0;
  for (let run = 0; run < MAX_RUNS; run += 1) {
    const record = runWorld(world, random);
    runCount += Number(isCounted(record));
    const report = record.messages.flat().find(fault.isReport);
    if (report)
      return { runCount, secondsAfterError: (Date.parse(report.alert.firedAt) - (record.firstErrorAt ?? 0)) / 1000 };
  }
  return { runCount: Math.max(3, runCount), secondsAfterError: Infinity };
}
