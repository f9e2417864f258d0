// The teardown request is sent however the conversation ends.
import { expect, test } from "vitest";
import { cancelRun } from "../../src/app/advance-run.ts";
import { startRun } from "../../src/app/start-run.ts";
import { createRateLimitResponse } from "./judge.ts";
import { startSimulation } from "./single-suite.ts";

const target = {
  reply: { text: "$.answer", save: { booking: "$.booking" } },
  teardown: { url: "https://bot.test/bookings/{{booking}}", method: "DELETE" },
};
const cases = [{ id: "booking", turns: [{ ask: "book" }, { ask: "thanks" }] }];
const TRIAL_STATE_QUERY = "SELECT outcome, error_kind, sealed, lease, lease_until FROM trials";
const createEndedRows = (outcome, error_kind = null) => [
  { outcome, error_kind, sealed: null, lease: null, lease_until: null },
];

/** `beforeReply(request, count)` may wait or crash before the bot answers. */
async function startBooking(beforeReply, rest = {}) {
  const calls = [];
  let bookingCount = 0;
  async function handleBotRequest(request) {
    const { message } = JSON.parse(request.body ?? "{}");
    calls.push(message ?? `${request.method} ${request.url.pathname}`);
    if (message === "book") bookingCount += 1;
    const triggerCrash = () => setTimeout(request.crash, 1) && request.waitMs(100);
    await beforeReply({ ...request, message, triggerCrash }, calls.length);
    return Response.json({ answer: `Done: ${message}`, booking: `b${bookingCount}` });
  }
  const simulation = await startSimulation({
    cases,
    bot: handleBotRequest,
    ...rest,
    target: { ...target, ...rest.target },
  });
  const startBookingRun = () => simulation.cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  const cancelBookingRun = () =>
    simulation.cloud.runInvocation((app) => cancelRun(app, simulation.db.rows("SELECT id FROM runs")[0].id));
  startBookingRun();
  return { ...simulation, calls, cancelBookingRun };
}

test("a conversation that a crash interrupted is torn down before it starts again", async () => {
  const { db, calls, runTicks } = await startBooking(({ triggerCrash }, count) => count === 2 && triggerCrash());
  await runTicks(3);
  expect(calls).toEqual(["book", "thanks", "DELETE /bookings/b1", "book", "thanks", "DELETE /bookings/b2"]);
  expect(db.rows(TRIAL_STATE_QUERY)).toEqual(createEndedRows("pass"));
});

test("a conversation that pauses before the turn that crashes is aborted too, and torn down each time", async () => {
  const { db, calls, runTicks } = await startBooking(({ message, waitMs, triggerCrash }) =>
    message === "thanks" ? triggerCrash() : message && waitMs(20_000),
  );
  await runTicks(15);
  expect(calls).toEqual([1, 2, 3, 4].flatMap((attempt) => ["book", "thanks", `DELETE /bookings/b${attempt}`]));
  expect(db.rows(TRIAL_STATE_QUERY)).toEqual(createEndedRows("error", "internal"));
});

test("a teardown that crashes its consumer every time is aborted", async () => {
  const { db, calls, runTicks } = await startBooking(({ message, triggerCrash }) => !message && triggerCrash());
  await runTicks(15);
  expect(calls.filter((call) => call.startsWith("DELETE"))).toHaveLength(5);
  expect(db.rows(TRIAL_STATE_QUERY)).toEqual(createEndedRows("error", "internal"));
});

test("a teardown that fails after a turn with no reply is logged", async () => {
  const { cloud, runTicks } = await startBooking(({ message, waitMs }) => message !== "book" && waitMs(40_000));
  const reasons = [];
  cloud.log = (event, fields) => event === "teardown.failed" && reasons.push(fields.reason);
  await runTicks(4);
  expect(reasons).toEqual(Array(2).fill(expect.stringContaining("The teardown request gave no whole reply")));
});

test.each([
  ["waits for the rate limit", () => {}, { target: { rateLimit: "1/m" } }],
  ["waits for the judge", () => {}, { judge: () => createRateLimitResponse(50) }],
  ["has a call in flight", ({ message, waitMs }) => message && waitMs(20_000), {}],
])("a conversation that %s when its run is cancelled is torn down once", async (_, beforeReply, rest) => {
  const { db, calls, cancelBookingRun, advanceClock, runTicks } = await startBooking(beforeReply, rest);
  await advanceClock(5000);
  cancelBookingRun();
  await advanceClock(20_000);
  expect(calls).toEqual(["book", "DELETE /bookings/b1"]);
  await runTicks(3);
  expect([calls.length, db.rows(TRIAL_STATE_QUERY)]).toEqual([2, createEndedRows("error", "cancelled")]);
});

test("a conversation that is cancelled after a crash is torn down once its lease has expired", async () => {
  const { db, calls, cancelBookingRun, advanceClock, runTicks } = await startBooking(
    ({ triggerCrash }, count) => count === 2 && triggerCrash(),
  );
  await advanceClock(5000);
  cancelBookingRun();
  await runTicks(3);
  expect(calls).toEqual(["book", "thanks", "DELETE /bookings/b1"]);
  expect(db.rows(TRIAL_STATE_QUERY)).toEqual(createEndedRows("error", "cancelled"));
});
