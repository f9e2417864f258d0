// The health model and the alerts over many runs, with replies scripted by the test. No network and no database.
import { acceptBaseline, createMonitor, runMonitor } from "../../bench/pager/monitor.ts";
import { createCase } from "../../bench/pager/trials.ts";
import { createSeededRandom } from "../../src/core/stats/random.ts";

export const listIds = (count, from = 0) => Array.from({ length: count }, (_, index) => `c${from + index}`);

/** Gives `result` for the cases in `ids`, and a pass for the others. */
export const failOn =
  (ids, result = "rule") =>
  (id) =>
    ids.includes(id) ? result : "pass";

/** The cases are c0, c1 and so on. `getResult(id)` gives "pass", "error", "unjudged" or a failure type. */
export function createScriptedMonitor({ size = 50, sample = 15, critical = [], historyRuns = 12, seed = 1 } = {}) {
  const random = createSeededRandom(seed);
  const cases = listIds(size).map((id) => createCase(id, critical.includes(id)));
  const monitor = createMonitor({ cases, sample, runsPerDay: 24 });
  const scripted = {
    monitor,
    random,
    judge: "judge@a",
    hasEvidence: true,
    checkControl: () => "pass",
    controlCount: 0,
    accept: () => acceptBaseline(monitor),
    changeCases(ids, change) {
      monitor.cases = monitor.cases.map((testCase) =>
        ids.includes(testCase.id) ? { ...testCase, ...change(testCase) } : testCase,
      );
    },
    edit: (ids) => scripted.changeCases(ids, ({ hash }) => ({ hash: `${hash}+` })),
    /** Returns the run's record, with `events` as "firing KIND", and "@" after one that mentions on-call. */
    run(getResult = () => "pass") {
      let result = "pass";
      const record = runMonitor(
        monitor,
        {
          judge: scripted.judge,
          isEvidencePromised: false,
          getErrorDelayMs({ id }, now) {
            result = getResult(id, now - startedAt);
            return result === "error" ? 50 : undefined;
          },
          getReply: () => ({ result, hasEvidence: scripted.hasEvidence }),
          checkControl({ id }, source) {
            scripted.controlCount += 1;
            return scripted.checkControl(id, source);
          },
        },
        random,
      );
      // Runs follow each other closely, so that no reminder is due.
      startedAt = monitor.now;
      const alertEvents = record.messages.flat();
      const events = alertEvents.map(
        ({ type, alert }) => `${type} ${alert.kind}${alert.onCall && type !== "resolved" ? " @" : ""}`,
      );
      return { ...record, ...record.findings.assessment, alertEvents, events };
    },
    runMany: (count, getResult) => Array.from({ length: count }, () => scripted.run(getResult)),
    listEvents: (count, getResult) => scripted.runMany(count, getResult).flatMap((run) => run.events),
  };
  let startedAt = 0;
  scripted.runMany(historyRuns);
  return scripted;
}
