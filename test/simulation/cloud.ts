// Concurrent invocations on a database, a queue and a network that inject seeded random faults.
import { createApp } from "../../src/app/app.ts";
import { processJob } from "../../src/app/jobs.ts";
import { SECRETS } from "../support/project.ts";
import { createUuidSource } from "../support/uuid.ts";

const waitForever = () => new Promise(() => {});
const sleepMs = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** `hasDbLatency: false` answers queries at once, which saves two timers a query in a long timeline. */
export function createCloud({ project, db, random, services, bindings = {}, hasDbLatency = true }) {
  const cloud = {
    project,
    isFaulty: true,
    faults: {},
    /** The maxima of one invocation. `calls` are concurrent fetches; `connections` add D1 and the queue. */
    peak: { queries: 0, calls: 0, connections: 0, subrequests: 0, wallMs: 0 },
    /** Invocations that have not returned, and messages that no consumer has received. */
    open: { invocations: 0, messages: 0 },
    /** Errors thrown by invocations. */
    errors: [],
    log() {},
    runInvocation,
  };
  const sampleBetween = (low, high) => low + random() * (high - low);
  const waitForDb = () => hasDbLatency && sleepMs(sampleBetween(1, 40));
  const uuid = createUuidSource(random);

  function injectFault(fault, probability) {
    if (!cloud.isFaulty || random() >= probability) return false;
    cloud.faults[fault] = (cloud.faults[fault] ?? 0) + 1;
    return true;
  }

  async function sendBatch(messages) {
    for (const { body, delaySeconds = 0 } of messages) {
      const copies = injectFault("lost message", 0.1) ? 0 : injectFault("doubled message", 0.2) ? 3 : 1;
      for (let copy = 0; copy < copies; copy += 1) {
        const lateMs = injectFault("late message", 0.1) ? sampleBetween(20_000, 200_000) : sampleBetween(1, 500);
        cloud.open.messages += 1;
        setTimeout(() => consumeMessage(body), delaySeconds * 1000 + lateMs);
      }
    }
  }

  function consumeMessage(job) {
    cloud.open.messages -= 1;
    runInvocation((app) => processJob(app, job));
  }

  function runInvocation(task) {
    const crashController = new AbortController();
    const timers = [];
    let queries = 0;
    let calls = 0;
    let connections = 0;
    let subrequests = 0;
    const startedAt = Date.now();
    /** Pending while a network partition separates the invocation from D1 and from its responses. */
    let reconnected: Promise<void> | undefined;
    /** `db` calls `reconnect` to end the partition when another consumer takes the lease. */
    const caller = { reconnect() {} };
    const suspendIfCrashed = (value) => (crashController.signal.aborted ? waitForever() : value);
    if (injectFault("crash", 0.15)) timers.push(setTimeout(() => crashController.abort(), sampleBetween(0, 8000)));

    async function executeBatch(statements) {
      cloud.peak.queries = Math.max(cloud.peak.queries, ++queries);
      if (injectFault("partition longer than the lease", 0.002)) {
        reconnected = new Promise((resolve) => {
          caller.reconnect = resolve;
          setTimeout(resolve, sampleBetween(50_000, 120_000));
        });
      }
      await suspendIfCrashed(Promise.all([waitForDb(), reconnected]));
      if (injectFault("failed write", 0.02)) throw new Error("D1_ERROR: Network connection lost.");
      const results = db.batch(statements, caller);
      await waitForDb();
      if (injectFault("commit, then throw", 0.03)) throw new Error("D1_ERROR: Network connection lost.");
      return suspendIfCrashed(results);
    }

    async function fetchService(input, init) {
      await suspendIfCrashed();
      cloud.peak.calls = Math.max(cloud.peak.calls, ++calls);
      const signal = AbortSignal.any([crashController.signal, init.signal]);
      try {
        signal.throwIfAborted();
        const waitMs = (ms) =>
          new Promise((resolve, reject) => {
            setTimeout(() => Promise.resolve(reconnected).then(resolve), ms);
            signal.addEventListener("abort", () => reject(signal.reason));
          });
        const url = new URL(input);
        return await services[url.hostname]({
          ...init,
          url,
          waitMs,
          injectFault,
          sampleBetween,
          crash: () => crashController.abort(),
        });
      } finally {
        calls -= 1;
        await suspendIfCrashed();
      }
    }

    const withCounters =
      (call) =>
      (...args) => {
        cloud.peak.subrequests = Math.max(cloud.peak.subrequests, ++subrequests);
        cloud.peak.connections = Math.max(cloud.peak.connections, ++connections);
        return call(...args).finally(() => connections--);
      };
    const DB = { batch: withCounters(executeBatch), prepare: (text) => ({ bind: (...values) => ({ text, values }) }) };
    const QUEUE = { sendBatch: withCounters((messages) => suspendIfCrashed() ?? sendBatch(messages)) };
    const app = createApp(
      cloud.project,
      { ...SECRETS, ...bindings, DB, QUEUE },
      { fetch: withCounters(fetchService), uuid, log: cloud.log },
    );
    // An invocation may fail; the tests assert that later invocations recover.
    cloud.open.invocations += 1;
    return task(app)
      .catch((error) => void cloud.errors.push(error))
      .finally(() => {
        cloud.open.invocations -= 1;
        timers.forEach(clearTimeout);
        cloud.peak.wallMs = Math.max(cloud.peak.wallMs, Date.now() - startedAt);
      });
  }

  return cloud;
}
