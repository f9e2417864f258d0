import { getSuiteRunStats } from "../../adapters/d1/alert-history.ts";
import { insertDelivery } from "../../adapters/d1/deliveries.ts";
import { getRecentlyFailedCases, type StoredCase } from "../../adapters/d1/history-health.ts";
import { getKeyValue, putKeyValue } from "../../adapters/d1/key-value.ts";
import { getProbeStats } from "../../adapters/d1/probes.ts";
import type { Digest, SuiteDigest } from "../../core/alerts/message.ts";
import { isSuiteRouted } from "../../core/alerts/routing.ts";
import { type CaseStatus, computeCaseHealth } from "../../core/health/case-health.ts";
import { createSortableId } from "../../core/run/plan.ts";
import { DAY_MS, MINUTE_MS } from "../../core/time.ts";
import { getNextDueTime } from "../../core/values/schedule.ts";
import type { App } from "../app.ts";
import { loadHealth, type SuiteStatus } from "../health.ts";
import { listNotifiers } from "./notifiers.ts";

type CaseList = "flaky" | "alwaysFailing" | "accepted";

const CASE_LISTS: Partial<Record<CaseStatus, CaseList>> = {
  erroring: "alwaysFailing",
  failing: "alwaysFailing",
  regressed: "alwaysFailing",
  stale: "alwaysFailing",
  flaky: "flaky",
  accepted: "accepted",
};

function listCases(
  { suite, firing }: SuiteStatus,
  stored: Map<string, StoredCase> | undefined,
): Record<CaseList, string[]> {
  const lists: Record<CaseList, string[]> = { flaky: [], alwaysFailing: [], accepted: [] };
  const alerted = new Set(firing.flatMap((alert) => alert.cases));
  for (const testCase of suite.cases.filter(({ id }) => stored?.has(id) || alerted.has(id))) {
    const { history, state } = stored?.get(testCase.id) ?? {};
    const list = CASE_LISTS[computeCaseHealth({ testCase, history, state, firing }).status];
    if (list) lists[list].push(testCase.id);
  }
  return lists;
}

async function buildDigest(app: App): Promise<Digest> {
  const { db, project } = app;
  const names = project.suites.map(({ name }) => name);
  const dailyStats = new Map(
    (await getSuiteRunStats(db, names, app.now() - DAY_MS)).map((stats) => [stats.suite, stats]),
  );
  const probeStats = await getProbeStats(db, names, app.now() - DAY_MS);
  const storedCases = await getRecentlyFailedCases(db, names);
  // Worst first, because a long list is truncated.
  const { suites: statuses, spend } = await loadHealth(app, { isTicking: true });
  const suites = statuses
    .filter(({ suite, firing }) => suite.schedule || suite.probe || dailyStats.has(suite.name) || firing.length > 0)
    .map((status): SuiteDigest => {
      const { name } = status.suite;
      const stats = dailyStats.get(name) ?? { suite: name, runs: 0, passRate: null, costUsd: 0 };
      const probes = probeStats.get(name);
      return {
        ...stats,
        ...(probes && { probes: probes.probeCount, costUsd: stats.costUsd + probes.costUsd }),
        ...listCases(status, storedCases.get(name)),
        firing: status.firing.map(({ kind }) => kind),
        health: status.health,
      };
    });
  return { suites, monthUsd: spend.monthUsd, monthCapUsd: project.config.budget.month };
}

/** Writes the digest to the outbox once a day, even if the tick is late or duplicated. */
export async function queueDigest(app: App): Promise<void> {
  const { digest: settings } = app.project.config;
  if (!settings) return;
  const now = app.now();
  const [hour, minute] = settings.at.split(/[:.]/).map(Number);
  const lastQueuedAt = await getKeyValue<number>(app.db, "digest");
  const dueAt =
    getNextDueTime(`${minute} ${hour} * * *`, settings.timezone, lastQueuedAt ?? now - (now % MINUTE_MS) - 1) ??
    Infinity;
  if (dueAt > now && lastQueuedAt !== undefined) return;
  const recipients = Map.groupBy(
    (await listNotifiers(app)).filter(({ config, onCall }) => config.type !== "pagerduty" && onCall !== true),
    ({ id }) => id,
  );
  const fullDigest = dueAt <= now && (await buildDigest(app));
  const deliveries = [...recipients].flatMap(([notifier, entries], index) => {
    if (!fullDigest) return [];
    const suites = fullDigest.suites.filter(({ suite }) => entries.some((entry) => isSuiteRouted(entry, suite)));
    // The month's spend is monitor-wide, so a notifier that is limited to some suites does not get it.
    const digest = entries.some((entry) => isSuiteRouted(entry, null)) ? { ...fullDigest, suites } : { suites };
    const message = { type: "digest" as const, digest };
    return insertDelivery(`${createSortableId(dueAt, "digest")}${index}`, { notifier, message }, now);
  });
  await app.db.batch([...deliveries, putKeyValue("digest", now)]);
}
