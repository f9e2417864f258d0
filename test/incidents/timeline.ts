// The app, its API and its notifiers in virtual time, around a bot and a judge that the test scripts.
// One seed fixes every id, sample and latency. No tick runs unless a test asks for it.
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import "../../src/adapters/models/openai.ts";
import { runTick } from "../../src/app/tick.ts";
import { loadDeployable } from "../../src/cli/project/examples.ts";
import { createBundle } from "../../src/core/deploy/bundle.ts";
import { createSeededRandom } from "../../src/core/stats/random.ts";
import { HOUR_MS } from "../../src/core/time.ts";
import { createRoutes } from "../../src/http/routes.ts";
import { createCloud } from "../simulation/cloud.ts";
import { JUDGE } from "../simulation/judge.ts";
import { openSqlite, restoreSqlite } from "../simulation/sqlite.ts";
import { createVirtualTime } from "../simulation/virtual-time.ts";
import { createClient } from "../support/client.ts";
import { writeProject } from "../support/project.ts";
import { createBotTarget } from "../support/server.ts";
import { createServices, NOTIFY } from "./services.ts";

/** Shifts every timeline to other samples and latencies: SEED_OFFSET=7 npx vitest run test/incidents */
const SEED_OFFSET = Number(process.env.SEED_OFFSET ?? 0);
const CRASH_EVENTS = ["trial.crashed", "run.advance-failed", "tick.failed", "request.failed"];

const routes = createRoutes();

async function loadBundle({ suite, suites = { clinic: suite }, target, hasJudge, config, files }) {
  const bot = target?.type ? target : createBotTarget({ url: "https://bot.test" }, target);
  const directory = writeProject({
    config: {
      targets: { bot },
      judge: hasJudge ? JUDGE : undefined,
      budget: { run: 100, day: 1000, month: 10_000 },
      notify: NOTIFY,
      remindEvery: "30d",
      ...config,
    },
    suites,
    files,
  });
  return createBundle(await loadDeployable(join(directory, "mihenk.yaml")));
}

/** `suite` is named clinic, and `suites` gives several by name. `target` and `config` add to the defaults. */
export async function startTimeline({ seed = 1, ...settings }, snapshot = undefined) {
  const project = snapshot?.project ?? (await loadBundle(settings));
  const time = createVirtualTime(snapshot?.now ?? Date.parse("2027-03-01T09:00:00Z"));
  const db = snapshot ? restoreSqlite(snapshot.database) : openSqlite();
  onTestFinished(() => {
    time.restore();
    db.close();
  });
  const { hosts, ...services } = createServices();
  services.bot.calls.push(...(snapshot?.botCalls ?? []));
  services.judge.records.push(...(snapshot?.judgeRecords ?? []));
  const seededRandom = createSeededRandom(seed + SEED_OFFSET);
  let drawCount = 0;
  function sampleRandom() {
    drawCount += 1;
    return seededRandom();
  }
  while (drawCount < (snapshot?.drawCount ?? 0)) sampleRandom();
  const cloud = createCloud({
    project,
    db,
    random: sampleRandom,
    services: hosts,
    bindings: settings.bindings,
    hasDbLatency: false,
  });
  cloud.isFaulty = false;
  cloud.log = (event, fields) => CRASH_EVENTS.includes(event) && cloud.errors.push({ event, ...fields });

  async function runInvocation(task) {
    let isPending = true;
    const result = cloud.runInvocation(task).finally(() => {
      isPending = false;
    });
    await time.runWhile(() => isPending);
    return result;
  }
  const { api, request } = createClient((path, init) =>
    runInvocation(async (app) => routes.fetch(new Request(`https://mihenk.example${path}`, init), { app })),
  );
  const listItems = async (path) => (await api(path)).items;
  const advanceClock = (ms) => time.runUntil(Date.now() + ms);

  /** Advances the clock until no invocation is running and the queue is empty. */
  async function drainQueue() {
    await time.runWhile(() => cloud.open.invocations + cloud.open.messages > 0);
    expect(cloud.errors).toEqual([]);
    expect(cloud.peak.queries, "D1 queries in one invocation").toBeLessThanOrEqual(1000);
  }

  const startRun = (body) => api("/api/runs", { suite: "clinic", monitor: true, ...body });

  async function finishRun({ id }) {
    await drainQueue();
    const run = await api(`/api/runs/${id}`);
    expect(run.status).toBe("done");
    return run;
  }

  /** Runs the monitor `runCount` times, an hour apart, and returns the last run. */
  async function runMonitor(runCount = 1, body = {}) {
    let run = null;
    for (let index = 0; index < runCount; index += 1) {
      await advanceClock(HOUR_MS);
      run = await finishRun(await startRun(body));
    }
    return run;
  }

  /** For a request that changes alerts: also delivers its messages. */
  async function postAndDrain(path, body) {
    const response = await api(path, body);
    await drainQueue();
    return response;
  }

  return {
    ...services,
    cloud,
    db,
    /** For the scripts of the bot and the judge. */
    random: createSeededRandom(seed + SEED_OFFSET + 1000),
    api,
    request,
    listItems,
    advanceClock,
    drainQueue,
    runInvocation,
    startRun,
    finishRun,
    runMonitor,
    /** The state between two runs, from which `startTimeline` continues exactly as this timeline would. */
    takeSnapshot: () => ({
      project: cloud.project,
      now: Date.now(),
      database: db.serialize(),
      drawCount,
      botCalls: [...services.bot.calls],
      judgeRecords: [...services.judge.records],
    }),
    async tick() {
      await runInvocation((app) => runTick(app, Date.now()));
      await drainQueue();
    },
    async deploy(changes) {
      cloud.project = await loadBundle(Object.assign(settings, changes));
    },
    listFiring: () => listItems("/api/alerts?state=firing"),
    listFailuresToReview: async () => (await listItems("/api/review")).filter(({ outcome }) => outcome === "fail"),
    listTrials: async (run, caseId) =>
      (await listItems(`/api/runs/${run.id}/results?extra=true`)).find((result) => result.case === caseId).trials,
    acceptBaseline: (suite = "clinic") => postAndDrain(`/api/suites/${suite}/baseline`, { author: "ops" }),
    addLabel: (trial, outcome = "pass", fields = {}) =>
      postAndDrain("/api/labels", {
        trial,
        outcome,
        cause: outcome === "pass" ? "judge" : "bot",
        author: "qa",
        ...fields,
      }),
  };
}

const baselineSnapshots = new Map();

/**
 * A timeline whose suite has learned its baseline from `runCount` runs with no alert. `setUp` scripts the services
 * first. Equal arguments share one snapshot, and `setUp` is compared by its source, so it must use only constants.
 */
export async function startWithBaseline({ runCount = 5, setUp, ...settings }) {
  const key = JSON.stringify([settings, runCount, String(setUp)]);
  const timeline = await startTimeline(settings, baselineSnapshots.get(key));
  setUp?.(timeline);
  if (!baselineSnapshots.has(key)) {
    await timeline.runMonitor(runCount);
    expect(timeline.takeEvents()).toEqual([]);
    baselineSnapshots.set(key, timeline.takeSnapshot());
  }
  return timeline;
}
