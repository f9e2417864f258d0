// The recipe of docs/prices.md, on workerd and through the built command line.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startMonitor } from "./support/monitor.ts";
import { runCli } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

test("a new price fails the bot until it follows, and then update edits the case that holds the old one", async () => {
  const prices = { page: 749, bot: 749 };
  const site = await startServer(
    () =>
      new Response(`<h2>How much is Pro?</h2><p>It is $${prices.page}.</p>`, {
        headers: { "content-type": "text/html" },
      }),
  );
  const bot = await startBot(() => ({ answer: `Pro is $${prices.bot}.`, sources: [`Pro: $${prices.bot}`] }));
  const cases = [
    { id: "page", ask: "How much is Pro?", expect: { agreesWith: { url: site.url, item: "How much is Pro?" } } },
    { id: "literal", ask: "What does Pro cost?", expect: { contains: "$749" } },
  ];
  const monitor = await startMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { shop: { cases } },
  });
  const listOutcomes = async () => (await monitor.run({ suite: "shop" })).results.map(({ outcome }) => outcome);
  expect(await listOutcomes()).toEqual(["pass", "pass"]);

  prices.page = 799;
  expect(await listOutcomes()).toEqual(["fail", "pass"]);
  expect(await runCli(monitor.directory, ["run"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('"$799"'),
  });

  prices.bot = 799;
  expect(await listOutcomes()).toEqual(["pass", "fail"]);
  expect(site.requests).toHaveLength(4);
  const { status, stdout } = await runCli(monitor.directory, ["update", "--remote", monitor.url, "--write"]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("$749 → $799")]);
  expect(readFileSync(join(monitor.directory, "cases/shop.yaml"), "utf8")).toContain("contains: $799");
  expect((await runCli(monitor.directory, ["run"])).status).toBe(0);
});
