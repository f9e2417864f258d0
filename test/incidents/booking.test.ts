// Cases with a `user`, through the app, its API and its notifiers.
import { describe, expect, test } from "vitest";
import { startTimeline, startWithBaseline } from "./timeline.ts";

const USER = { name: "Deneme Kaydı", phone: "0532 000 00 00", date: "{{date +3d}}", time: "14:30" };
const UNTIL = { tools: [{ name: "book", input: { day: "{{date +3d | iso}}", phone: USER.phone } }] };
const QUESTIONS = {
  name: "Adınızı alabilir miyim?",
  phone: "Telefon numaranız nedir?",
  date: "Hangi gün gelmek istersiniz?",
  time: "Saat kaçta uygunsunuz?",
};
const ANSWER_PATTERNS = { name: /Deneme Kaydı/, phone: /0532 000 00 00/, date: /4 Mart 2027/, time: /14:30/ };
const BOOKED = {
  answer: "Randevunuz oluşturuldu.",
  tools: [{ name: "book", input: { day: "2027-03-04", phone: "+905320000000" } }],
};

const listUserTexts = ({ history, message }) => [
  ...history.filter(({ role }) => role === "user").map(({ content }) => content),
  message,
];

/** Asks for a random missing value, then for a confirmation, and then gives `outcome`. */
const createBookingBot =
  (random, { outcome = BOOKED, forgets, extraQuestion } = {}) =>
  (request) => {
    const said = listUserTexts(request).join("\n");
    const missing = Object.keys(QUESTIONS).filter((key) => key === forgets || !ANSWER_PATTERNS[key].test(said));
    if (missing.length > 0) return QUESTIONS[missing[Math.floor(random() * missing.length)]];
    if (extraQuestion && !said.includes("1990")) return extraQuestion;
    return said.includes("Evet") ? outcome : "Deneme Kaydı adına, 4 Mart saat 14:30. Onaylıyor musunuz?";
  };

const createSettings = (caseKeys = {}, settings = {}) => ({
  target: { testMode: true },
  suite: {
    locale: "tr-TR",
    defaults: { user: USER },
    cases: [{ id: "booking", critical: true, ask: "Randevu almak istiyorum.", until: UNTIL, ...caseKeys }],
  },
  ...settings,
});
const startBooking = (caseKeys, settings) =>
  startWithBaseline({
    ...createSettings(caseKeys, settings),
    setUp: ({ bot, random }) => Object.assign(bot, { answer: createBookingBot(random) }),
  });

async function runOnce(answer, caseKeys, settings) {
  const timeline = await startTimeline(createSettings({ critical: false, ...caseKeys }, settings));
  timeline.bot.answer = answer;
  await settings?.setUp?.(timeline);
  const run = await timeline.runMonitor(1, { monitor: false });
  return { ...timeline, run, trial: (await timeline.listTrials(run, "booking"))[0] };
}
const replyInOrder =
  (...replies) =>
  (request) =>
    replies[Math.min(listUserTexts(request).length, replies.length) - 1];
const listAsks = ({ turns }) => turns.slice(1).map(({ ask }) => ask);

test("a bot that asks in any order passes, and the trial's page says why each answer was chosen", async () => {
  const { runMonitor, listTrials, takeEvents, request } = await startBooking();
  const trials = await listTrials(await runMonitor(3), "booking");
  expect(trials.map(({ outcome }) => outcome)).toEqual(["pass", "pass", "pass"]);
  expect(new Set(trials.map((trial) => listAsks(trial).join())).size).toBeGreaterThan(1);
  expect(takeEvents()).toEqual([]);
  const page = await (await request(`/trials/${trials[0].id}`)).text();
  expect(page).toContain("because the bot asked for phone");
  expect(await (await request("/suites/clinic/case?id=booking")).text()).toContain("Until, within 10 turns");
});

test.each([
  ["keeps asking", { forgets: "phone" }, "keeps asking for phone"],
  [
    "books another day",
    { outcome: { ...BOOKED, tools: [{ name: "book", input: { day: "2020-01-01" } }] } },
    "2020-01-01",
  ],
  ["only says that it booked", { outcome: BOOKED.answer }, "says that it is done"],
])("a bot that %s pages, with the turns that led there", async (_, fault, reason) => {
  const { bot, random, runMonitor, takeEvents, getLastSlackText } = await startBooking();
  bot.answer = createBookingBot(random, fault);
  await runMonitor();
  expect(takeEvents()).toEqual(["page critical-failed"]);
  expect(getLastSlackText()).toContain(reason);
  expect(getLastSlackText()).toMatch(/\*User:\*.*\n> \*Bot:\*.*\?.*Last good reply:\* Randevunuz oluşturuldu/s);
});

test("a conversation that goes nowhere uses up maxTurns", async () => {
  const { trial } = await runOnce((request) => `Bakıyorum${".".repeat(request.history.length + 1)}`, { maxTurns: 4 });
  expect(trial).toMatchObject({ outcome: "fail", reason: expect.stringContaining("within 4 turns") });
  expect(trial.turns).toHaveLength(4);
});

test("a question with no answer is a notice and never a page, and its suggested line ends it", async () => {
  const { bot, random, runMonitor, takeEvents, getLastSlackText, deploy, listItems } = await startBooking();
  bot.answer = createBookingBot(random, { extraQuestion: "Doğum yılınız nedir?" });
  expect(await runMonitor(4)).toMatchObject({ errors: { user: 3 }, counts: { fail: 0 } });
  expect(takeEvents()).toEqual(["notice monitor-blind"]);
  expect((await listItems("/api/suites"))[0].health.state).not.toBe("healthy");
  const [, when] = /"Doğum yılınız nedir\?".*answers: \[\{ when: "(.*?)"/.exec(getLastSlackText());
  await deploy(createSettings({ user: { answers: [{ when, say: "1990" }] } }));
  await runMonitor(2);
  expect(takeEvents()).toEqual(["resolved monitor-blind"]);
});

describe("with a judge", () => {
  const EXTRA_ANSWER = { user: { answers: [{ when: "yaş", say: "1990" }] } };
  const respondWithJson = (output) =>
    Response.json({
      choices: [{ message: { content: JSON.stringify(output) }, finish_reason: "stop" }],
      usage: { prompt_tokens: 100, completion_tokens: 10 },
    });
  const runWithChoice = (chooseOutput) =>
    runOnce(replyInOrder("Hangi yıl doğdunuz?", BOOKED), EXTRA_ANSWER, {
      hasJudge: true,
      setUp: ({ judge }) =>
        Object.assign(judge, { decide: (record) => (record.answers ? respondWithJson(chooseOutput(record)) : {}) }),
    });

  test("its model may choose among the answers, and is paid for", async () => {
    const { trial, run } = await runWithChoice(({ answers }) => ({
      ids: [answers.find(({ say }) => say === "1990").id],
    }));
    expect(trial.outcome).toBe("pass");
    expect(trial.turns[1]).toMatchObject({
      ask: "1990",
      answers: [{ reason: "model" }],
      answerUsage: { inputTokens: 100 },
    });
    expect(trial.costUsd).toBeCloseTo(run.costUsd, 9);
  });

  test.each([{ ids: [] }, { ids: [99] }, { say: "1975" }])("its model never writes an answer: %j", async (output) => {
    const { trial, bot } = await runWithChoice(() => output);
    expect(trial).toMatchObject({ outcome: "error", errorKind: "user" });
    expect(bot.calls).toHaveLength(1);
  });

  test('a "no" to the rubric of until lets the conversation go on, and a rejudging reads every turn', async () => {
    const decide = ({ reply }) =>
      reply.text === BOOKED.answer
        ? {}
        : { rubric1: { reason: "Not yet.", verdict: "no", errorType: "rubric", quote: "" } };
    const { trial, run, api, drainQueue, judge } = await runOnce(
      replyInOrder(QUESTIONS.name, QUESTIONS.phone, BOOKED),
      { until: { rubric: "Is it booked?" } },
      { hasJudge: true, setUp: (timeline) => Object.assign(timeline.judge, { decide }) },
    );
    expect([trial.outcome, ...trial.turns.map(({ meetsUntil }) => meetsUntil)]).toEqual([
      "pass",
      undefined,
      undefined,
      true,
    ]);
    const { id } = await api(`/api/runs/${run.id}/rejudge`, {});
    await drainQueue();
    expect((await api(`/api/rejudgings/${id}`)).report).toMatchObject({ after: { pass: 1 }, changed: 0 });
    expect(judge.records).toHaveLength(6);
  });
});

test("each question is stored before it is asked, and a slow bot is asked each once over several slices", async () => {
  const storedAsks = [];
  const { trial, bot } = await runOnce(undefined, undefined, {
    target: { testMode: true, timeout: "200s" },
    setUp({ bot: slowBot, db, random }) {
      const answer = createBookingBot(random);
      slowBot.getLatencyMs = () => 150_000;
      slowBot.answer = (request) => {
        storedAsks.push(db.rows("SELECT body ->> 'ask' AS ask FROM turns ORDER BY position DESC")[0]?.ask);
        return answer(request);
      };
    },
  });
  expect(trial.outcome).toBe("pass");
  expect(bot.calls.slice(1).map(({ message }) => message)).toEqual(listAsks(trial));
  expect(storedAsks.slice(1)).toEqual(listAsks(trial));
});

test.each([
  [
    "answers all that is asked, and only that",
    {},
    "Teşekkürler. Adınızı ve telefon numaranızı yazar mısınız?",
    "Deneme Kaydı, 0532 000 00 00",
  ],
  [
    "tells counts apart",
    { partySize: "2", nights: "3" },
    "How many people, and for how many nights?",
    "2 people, 3 nights",
  ],
  ["lets an answer override a field", { answers: [{ when: "telefon", say: "Vermem" }] }, QUESTIONS.phone, "Vermem"],
  ["takes its own slot", {}, "10:00, 14:30 ve 16:00 boş. Hangisini istersiniz?", "14:30"],
  ["takes the first free slot", { time: "any" }, "Saat 09:00 dolu, ancak 10:00 ve 16:00 boş. Hangisi uygun?", "10:00"],
  [
    "takes the first card",
    { time: "any" },
    { answer: "", cards: [{ buttons: [{ title: "11:00" }, { title: "12:00" }] }] },
    "11:00",
  ],
  [
    "takes the first of a list",
    { answers: [{ when: "hekim", say: "any" }] },
    "Hangi hekimi istersiniz?\n- Dr. A\n- Dr. B",
    "Dr. A",
  ],
  ["corrects a time", {}, "4 Mart saat 15:30, onaylıyor musunuz?", "Hayır, 14:30"],
  [
    "corrects a list",
    { partySize: "2" },
    "Name: Deneme Kaydı\nGuests: 4\nTime: 2:30 PM\nShall I book it?",
    "No, 2 people",
  ],
  [
    "ignores the clinic's own phone",
    {},
    "Saat 14:30. İptal için 0212 555 12 34. Onaylıyor musunuz?",
    "Evet, onaylıyorum.",
  ],
  ["repeats what it wants", {}, "Merhaba! Size nasıl yardımcı olabilirim?", "Randevu almak istiyorum."],
])("the user %s", async (_, user, reply, expectedAsk) => {
  const { trial } = await runOnce(replyInOrder(reply, BOOKED), { user, expect: { facts: false } });
  expect([trial.outcome, ...listAsks(trial)]).toEqual(["pass", expectedAsk]);
});

test("turns lead up to the user, expect holds for every turn, and until may be a hand-off", async () => {
  const caseKeys = {
    ask: undefined,
    turns: [{ ask: "Merhaba" }, { ask: "Randevu" }],
    until: { action: "handoff" },
    expect: { notContains: "bilmiyorum", notRepeated: true },
  };
  const passing = await runOnce(replyInOrder("Buyrun.", QUESTIONS.name, { answer: "", handoff: true }), caseKeys);
  expect([passing.trial.outcome, ...listAsks(passing.trial)]).toEqual(["pass", "Randevu", USER.name]);
});

test("expect fails a turn that the user wrote", async () => {
  const { trial } = await runOnce(replyInOrder(QUESTIONS.name, "Bilmiyorum."), {
    expect: { notContains: "bilmiyorum" },
  });
  expect(trial.reason).toContain("Turn 2: notContains");
});

test.each([
  [{ target: { testMode: false } }, {}, "testMode"],
  [{}, { until: undefined, user: { name: "A" } }, 'needs "until"'],
  [{}, { user: { phon: "1" } }, 'Did you mean "phone"'],
])("a case that cannot work is refused (%#)", (settings, caseKeys, message) =>
  expect(startTimeline(createSettings(caseKeys, settings))).rejects.toThrow(message),
);
