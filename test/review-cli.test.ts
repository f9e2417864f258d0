import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createExamplesFile, judgeByLabel } from "./support/examples.ts";
import { createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { startMonitor } from "./support/monitor.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

async function createJudgedProject(files) {
  const [bot, judge] = [await startBot(() => "Good."), await startJudge(judgeByLabel)];
  const config = { targets: { bot: createBotTarget(bot) }, judge: createJudgeConfig(judge, "openai") };
  return { bot, judge, project: { config, suites: { s: { cases: [{ id: "one", ask: "hi" }] } }, files } };
}

test("calibrate shows the figures and every disagreement, and exits by them", async () => {
  const { judge, project } = await createJudgedProject(createExamplesFile(4));
  const directory = writeProject(project);
  const good = await runCli(directory, ["calibrate", "--format", "json"]);
  expect([good.status, JSON.parse(good.stdout).report.kappa]).toEqual([0, 1]);
  judge.decide = (record) => (record.userMessage === "example 3" ? {} : judgeByLabel(record));
  const lenient = await runCli(directory, ["calibrate"]);
  expect(lenient.status).toBe(1);
  expect(lenient.stdout).toMatch(
    /FALSE PASS set\/e3.*3 of 4 labels.*75% \(95% Wilson interval 30.1% to 95.4%\).*0\.500.*\$0\.0086/s,
  );
  expect((await runCli(directory, ["calibrate", "--min-agreement", "75%"])).status).toBe(0);
  judge.decide = () => "no idea";
  expect(await runCli(directory, ["calibrate"])).toMatchObject({
    status: 3,
    stdout: expect.stringContaining("4 judge errors"),
  });
});

test("the shipped examples are model-labelled, in both languages, and half are fails", async () => {
  const { judge, project } = await createJudgedProject({});
  const directory = writeProject(project);
  judge.decide = () => ({});
  const { stdout, stderr } = await runCli(directory, ["calibrate", "--format", "json"]);
  const { matrix, disagreements } = JSON.parse(stdout).report;
  expect(stderr).toContain("Mihenk's 40 model-labelled ones");
  expect(matrix).toEqual({ truePass: 20, falseFail: 0, falsePass: 20, trueFail: 0 });
  expect(
    new Set(disagreements.map((disagreement) => `${disagreement.example.split("/")[0]} ${disagreement.labelledBy}`)),
  ).toEqual(new Set(["en model-labelled", "tr model-labelled"]));
});

test("a bad example fails the build with its line, and does not trouble a run", async () => {
  const file =
    "labelledBy: qa\ndate: 2027-03-01\nexamples:\n  - id: a\n    label: Pass\n    ask: hi\n    reply: Hi.\n    evidense: [x]\n";
  const directory = writeProject((await createJudgedProject({ "cases/calibration/own.yaml": file })).project);
  expect(await runCli(directory, ["build"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/own.yaml:8.*evidence/),
  });
  expect((await runCli(directory, ["run"])).status).toBe(0);
});

test("calibrate, rejudge and compare work against the Worker in workerd", async () => {
  const { bot, judge, project } = await createJudgedProject(createExamplesFile(6));
  const { directory, url, run, api } = await startMonitor(project);
  const runRemoteCommand = (...args) => runCli(directory, [...args, "--remote", url]);
  expect(await runRemoteCommand("calibrate")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("6 of 6 labels"),
  });
  const before = await run({ suite: "s", repeat: 3 });
  bot.answer = () => "Bad.";
  const after = await run({ suite: "s", repeat: 3 });
  expect(await runRemoteCommand("compare", before.id, after.id)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^s: B breaks 1 case: one/),
  });
  expect((await runRemoteCommand("compare", before.id, "nope")).status).toBe(2);
  judge.decide = () => ({});
  expect(await runRemoteCommand("rejudge", after.id)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/3 outcomes changed.*judged {2}3 of 3 trials/s),
  });
  expect((await runRemoteCommand("calibrate", "--author", "Ayşe")).status).toBe(2);
  for (const [flags, author] of [
    [["--author", "Ayşe K."], "Ayşe K."],
    [[], userInfo().username],
  ]) {
    const { stdout } = await runRemoteCommand("calibrate", "--accept", "--format", "json", ...flags);
    expect(JSON.parse(stdout)).toMatchObject({ accept: true, author });
  }
  expect(Object.keys((await api("/openapi.json")).paths)).toEqual(
    expect.arrayContaining([
      "/api/review",
      "/api/labels",
      "/api/calibrations",
      "/api/runs/{id}/rejudge",
      "/api/compare",
    ]),
  );
});

async function createTwoTargets(candidate = {}) {
  const startFailingBot = (...ids) => startBot(({ message }) => (ids.includes(message) ? "no" : "yes"));
  const [live, next] = [await startFailingBot("c1", "c2", "c3", "c4"), await startFailingBot("c0", "c2", "c3", "c4")];
  const cases = Array.from({ length: 55 }, (_, index) => ({
    id: `c${index}`,
    ask: `c${index}`,
    critical: index === 0,
    sideEffects: index === 9,
    expect: { contains: ["yes"] },
  }));
  const config = { targets: { live: createBotTarget(live), next: createBotTarget(next, candidate) } };
  return { live, next, directory: writeProject({ config, suites: { s: { target: "live", cases } } }) };
}

test("of two settings that both score 51 of 55, the one that breaks a critical case exits 1 and says so first", async () => {
  const { directory, next } = await createTwoTargets();
  const { status, stdout } = await runCli(directory, ["compare", "live", "next"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^s: B breaks 1 critical case: c0\n.*live: 51 of 55.*\n.*next: 51 of 55.*\n.*p = 1\.000\n\nBROKE c0 \(critical\)/,
  );
  expect(next.requests).toHaveLength(55 * 3);
  expect((await runCli(directory, ["compare", "live", "live"])).status).toBe(0);
});

test("compare keeps the guard against side effects for the second target", async () => {
  const { directory, live } = await createTwoTargets({ testMode: false });
  expect(await runCli(directory, ["compare", "live", "next"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("testMode"),
  });
  expect(live.requests).toEqual([]);
});

test("compare takes two saved results, and never calls errors a match", async () => {
  const { directory, live } = await createTwoTargets();
  const saveRun = async (name) =>
    writeFileSync(
      join(directory, name),
      (await runCli(directory, ["run", "--case", "c0,c9", "--format", "json"])).stdout,
    );
  await saveRun("a.json");
  live.answer = () => new Response("", { status: 400 });
  await saveRun("b.json");
  const { status, stdout } = await runCli(directory, ["compare", "a.json", "b.json", "--format", "json"]);
  expect([status, JSON.parse(stdout).comparisons[0].verdict]).toEqual([3, "unknown"]);
  expect(await runCli(directory, ["compare", "a.json", "mihenk.yaml"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not the output"),
  });
});
