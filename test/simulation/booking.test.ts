// A conversation that a case's user carries on, under crashes.
import { expect, test } from "vitest";
import { startRun } from "../../src/app/start-run.ts";
import { startSimulation } from "./single-suite.ts";

const target = {
  testMode: true,
  reply: { text: "$.answer", tools: "$.tools[*]", save: { chat: "$.chat" } },
  teardown: { url: "https://bot.test/chats/{{chat}}", method: "DELETE" },
};
const user = { name: "Jane Doe", phone: "07700 900123" };
const cases = [{ id: "booking", ask: "book", user, until: { tools: ["book"] } }];
const QUESTIONS = { name: "What is your name?", phone: "What is your phone number?" };

test.each([
  [2, ["book", user.name]],
  [3, ["book", user.name, user.phone]],
])("a crash in call %i tears down, and a new conversation gets its own answers", async (crashCall, callsBefore) => {
  const calls = [];
  let chatCount = 0;
  let missingFields = [];
  async function handleBotRequest({ body, method, url, crash, waitMs }) {
    const { message } = JSON.parse(body ?? "{}");
    calls.push(message ?? `${method} ${url.pathname}`);
    if (message === "book") {
      chatCount += 1;
      missingFields = chatCount === 1 ? ["name", "phone"] : ["phone", "name"];
    }
    if (calls.length === crashCall) await (setTimeout(crash, 1) && waitMs(100));
    const question = QUESTIONS[missingFields.shift()];
    return Response.json({ answer: question ?? "Booked.", tools: question ? [] : [{ name: "book" }], chat: chatCount });
  }
  const { cloud, db, runTicks } = await startSimulation({ target, cases, bot: handleBotRequest });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(3);
  const secondAsks = ["book", user.phone, user.name];
  expect(calls).toEqual([...callsBefore, "DELETE /chats/1", ...secondAsks, "DELETE /chats/2"]);
  expect(db.rows("SELECT outcome, sealed FROM trials")).toEqual([{ outcome: "pass", sealed: null }]);
  const storedTurns = db.rows("SELECT body ->> 'ask' AS ask FROM turns ORDER BY position");
  expect(storedTurns.map(({ ask }) => ask)).toEqual(secondAsks);
});
