import { expect, test } from "vitest";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

async function createSpreadsheetProject() {
  const bot = await startBot(() => "14 Ocak Perşembe uygun.");
  const directory = writeProject({
    config: { targets: { clinic: createBotTarget(bot) } },
    suites: { clinic: { locale: "tr-TR", timezone: "Europe/Istanbul", written: "2026-11-03", cases: "shared/a.csv" } },
    files: {
      "cases/shared/a.csv": `\ufeffid;question;date;tags;facts\r
literal;12 Kasım'da yer var mı?;12.11.2026;kritik;no\r
relative;{{date +1d}}'da yer var mı?;+1d;;no\r\n`,
    },
  });
  return { bot, directory };
}

test("a spreadsheet's dates are asked from the suite's own today, and a failure shows both texts", async () => {
  const { bot, directory } = await createSpreadsheetProject();
  const { status, stdout } = await runCli(directory, ["run", "--now", "2027-01-01T22:30Z"]);
  expect(bot.requests.map(({ body }) => body.message).sort()).toEqual([
    "14 Ocak'ta yer var mı?",
    "3 Ocak 2027'de yer var mı?",
  ]);
  expect(stdout).toMatch(/FAIL +relative/);
  expect(stdout).not.toContain("literal");
  expect(stdout).toContain("{{date +1d}}'da yer var mı?");
  expect(stdout).toContain("3 Ocak 2027'de yer var mı?");
  expect(status).toBe(1);
});

test("a mistyped tag is an error, not an empty green run", async () => {
  const { bot, directory } = await createSpreadsheetProject();
  const { status, stderr } = await runCli(directory, ["run", "--tag", "kritk"]);
  expect([status, bot.requests.length]).toEqual([2, 0]);
  expect(stderr).toContain('Did you mean "kritik"?');
});
