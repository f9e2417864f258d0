// The main journeys in Chromium, against the built Worker. The tests share one history and run in order.
import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";
import { describe, expect, test, vi } from "vitest";
import { executablePath, shouldSkipBrowser } from "./support/chromium.ts";
import { cleanUp } from "./support/cleanup.ts";
import { createJudgeConfig, createNoVerdict, startJudge } from "./support/judge-server.ts";
import { startMonitor } from "./support/monitor.ts";
import { TOKEN } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

const MARKUP = `</title></script>"'><img src=x onerror="document.title='ran'"><b class="planted">`;
const MALICIOUS_REPLY = `=SUM(A:A) Parking is free ${MARKUP} ${"long".repeat(60)}`;
/** What the bot sends so that its visible text is `MALICIOUS_REPLY`. */
const ESCAPED_REPLY = MALICIOUS_REPLY.replaceAll("<", "&lt;");
const SPECIAL_CASE_ID = `../parking ${MARKUP.slice(0, 30)}?#`;
const WAIT_OPTIONS = { timeout: 120_000, interval: 200 };

describe.skipIf(shouldSkipBrowser)("in Chromium", async () => {
  if (shouldSkipBrowser) return test("needs chromium on the PATH");
  const bot = await startBot(() => "Please call us.");
  const judge = await startJudge(({ reply }) =>
    reply.text.includes("free") ? { grounded: createNoVerdict("invented-detail", "Parking is free", MARKUP) } : {},
  );
  const slack = await startServer(() => new Response("ok"));
  const monitor = await startMonitor({
    config: {
      targets: { bot: createBotTarget(bot) },
      judge: createJudgeConfig(judge),
      notify: [{ type: "slack", url: "${SLACK_URL}" }],
    },
    suites: {
      clinic: {
        // No tick runs, so the suite's page has a strip with no probes.
        schedule: "0 * * * *",
        probe: "2m",
        cases: [
          { id: SPECIAL_CASE_ID, critical: true, ask: "Parking?" },
          { id: "hours", ask: "Hours?", expect: { notContains: ["sorry"] } },
        ],
      },
    },
    secrets: { SLACK_URL: `${slack.url}/hook` },
  });
  const passedRun = await monitor.run({ suite: "clinic", monitor: true });
  bot.answer = ({ message }) =>
    message === "Parking?"
      ? { answer: ESCAPED_REPLY, sources: [{ [MARKUP]: MARKUP }], tools: [{ name: MARKUP }] }
      : "Sorry.";
  const failedRun = await monitor.run({ suite: "clinic", monitor: true });
  const trial = failedRun.results[0].trials[0].id;

  const browser = await chromium.launch({ executablePath });
  cleanUp(() => browser.close());

  async function openPage(path, options) {
    const context = await browser.newContext({ baseURL: monitor.url, ...options });
    cleanUp(() => context.close());
    context.setDefaultTimeout(WAIT_OPTIONS.timeout);
    const page = await context.newPage();
    await page.goto(`/login?${new URLSearchParams({ next: path })}#token=${TOKEN}`, { waitUntil: "commit" });
    await page.waitForURL(monitor.url + path);
    return page;
  }
  const sharedPage = await openPage("/runbook");
  /** One logged-in desktop page, for the tests that need no context of their own. */
  async function openSharedPage(path) {
    await sharedPage.goto(path);
    return sharedPage;
  }
  const triggerRefresh = (page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  const clickButton = (page, name) => page.getByRole("button", { name }).click();
  const clickLink = (page, name) => page.getByRole("link", { name }).first().click();
  const waitForText = (page, text) => page.getByText(text).first().waitFor();

  test("an alert's link leads through the login to the trial, and its label into the next calibration", async () => {
    const link = await vi.waitUntil(
      () =>
        slack.requests
          .map(({ text }) => text)
          .join()
          .match(`${monitor.url}/runs/${failedRun.id}`)?.[0],
      WAIT_OPTIONS,
    );
    const page = await browser.newPage(PHONE);
    page.setDefaultTimeout(WAIT_OPTIONS.timeout);
    await page.goto(`${link}#cases`);
    await page.getByLabel("Token").fill("wrong");
    await clickButton(page, "Log in");
    await waitForText(page, "That token is not right.");
    await page.getByLabel("Token").fill(TOKEN);
    await clickButton(page, "Log in");
    await page.waitForURL(`${link}#cases`);
    await page.goto(link);
    const confirmationBox = await page
      .getByText(/Yes\. It failed (\d) of \1 trials/)
      .first()
      .boundingBox();
    expect(confirmationBox.y + confirmationBox.height, "the answer is on the first screen").toBeLessThan(
      PHONE.viewport.height,
    );

    await clickLink(page, "Open the trial");
    await waitForText(page, "Last good reply");
    expect(await page.locator("mark").allTextContents()).toEqual(["Parking is free"]);
    await page.getByLabel("Note").fill("Parking has been free since 1 May.");
    await page.getByLabel("Note").press("Enter");
    await clickButton(page, "Judge is wrong");
    await waitForText(page, "Labelled pass");
    expect((await monitor.api("/api/labels")).items).toMatchObject([{ trial, outcome: "pass", cause: "judge" }]);

    await clickLink(page, "Review");
    await clickButton(page, "Calibrate now");
    await waitForText(page, "Labelled pass, judged fail");
    await waitForText(page, "Parking has been free since 1 May.");
    await page.close();
  });

  test.each([
    ["a desktop, in light", {}],
    ["a phone, in dark", PHONE],
  ])("on %s, every page is accessible, fits, and shows a bot's markup as text", async (_, options) => {
    const page = await openPage("/", options);
    const consoleErrors = [];
    page.on("console", (message) => message.type() === "error" && consoleErrors.push(message.text()));
    page.on("pageerror", (error) => consoleErrors.push(error.message));
    const [calibration] = (await monitor.api("/api/calibrations")).items;
    const pathsWithReply = [
      `/runs/${failedRun.id}`,
      `/trials/${trial}`,
      `/suites/clinic/case?${new URLSearchParams({ id: SPECIAL_CASE_ID })}`,
      `/compare?a=${passedRun.id}&b=${failedRun.id}`,
      `/calibrations/${calibration.id}`,
    ];
    async function checkPage(path) {
      const response = await page.goto(path);
      expect(response.headers()["content-security-policy"], path).toMatch(/^default-src 'none'; script-src 'nonce-/);
      expect(await page.locator("img, .planted").count(), path).toBe(0);
      if (pathsWithReply.includes(path)) expect(await page.locator("main").textContent(), path).toContain("<img src=x");
      expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), path).toBeLessThanOrEqual(0);
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      expect(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        path,
      ).toEqual([]);
    }
    for (const path of [
      ...pathsWithReply,
      "/",
      "/suites/clinic",
      `/runs/${passedRun.id}`,
      `/trials/${trial}/judge`,
      "/alerts",
      "/review",
      "/labels",
      "/runbook",
    ]) {
      await checkPage(path);
    }
    await clickButton(page, "Log out");
    await page.waitForURL("**/login");
    await checkPage("/alerts");
    expect(page.url()).toContain("/login");
    expect(consoleErrors).toEqual([]);
  });

  test("the CSV download holds a bot's formula as text", async () => {
    const page = await openSharedPage(`/runs/${failedRun.id}`);
    const [download] = await Promise.all([page.waitForEvent("download"), clickLink(page, "Export CSV")]);
    expect(parse(readFileSync(await download.path()), { bom: true, columns: true })[0].reply).toBe(
      `'${MALICIOUS_REPLY}`,
    );
  });

  test("the keyboard alone notes, labels, undoes and skips", async () => {
    const [first, second] = (await monitor.api("/api/review")).items;
    const page = await openSharedPage("/review");
    await page.keyboard.press("r");
    await page.waitForURL(`**/trials/${first.trial}?*`);
    await page.keyboard.type("nseen 2 times");
    await page.keyboard.press("Escape");
    await page.keyboard.press("1");
    await page.waitForURL(`**/trials/${second.trial}?*`);
    const listLabels = async () => (await monitor.api(`/api/labels?trial=${first.trial}`)).items;
    expect(await listLabels()).toMatchObject([{ outcome: first.outcome, note: "seen 2 times" }]);
    await waitForText(page, `Labelled ${first.case} as a ${first.outcome}`);
    await page.keyboard.press("u");
    await page.waitForURL(`**/trials/${first.trial}?*`);
    expect(await listLabels()).toEqual([]);
    await page.keyboard.press("s");
    await page.waitForURL(`**/trials/${second.trial}?*`);
  });

  test("an alert's Silence link opens a form that survives a refresh and refuses a blank reason", async () => {
    const [alert] = (await monitor.api("/api/alerts?state=firing")).items;
    const page = await openSharedPage("/");
    await page.locator(`a[href="/alerts?silence=${alert.id}"]`).click();
    const reason = page.getByRole("textbox", { name: "Reason" });
    await reason.fill("  ");
    expect(await reason.evaluate((input) => input.validity.valid)).toBe(false);
    await reason.fill("Deploy");
    await page.getByRole("textbox", { name: "Your name" }).fill("on-call");
    const staleHeading = await page.locator("h1").elementHandle();
    await triggerRefresh(page);
    await page.waitForFunction((heading) => !heading.isConnected, staleHeading);
    await page.getByRole("button", { name: "Start the silence" }).dblclick();
    await waitForText(page, "on-call: Deploy");
    expect((await monitor.api("/api/silences")).items).toMatchObject([{ suite: "clinic", kind: alert.kind }]);
    await clickButton(page, "End now");
    await waitForText(page, "Nothing is muted");
  });

  test("Accept baseline and Run now work, and the run's page follows it to its end while a search is typed", async () => {
    const page = await openSharedPage("/suites/clinic");
    await page.locator("summary", { hasText: "Accept baseline" }).click();
    await page.getByRole("textbox", { name: "Reason" }).fill("New prices");
    await page.getByRole("textbox", { name: "Your name" }).fill("on-call");
    await clickButton(page, "Accept as normal");
    await waitForText(page, "The baseline is accepted");

    const consoleErrors = [];
    page.on("console", (message) => message.type() === "error" && consoleErrors.push(message.text()));
    page.on("pageerror", (error) => consoleErrors.push(error.message));
    const pendingReply = Promise.withResolvers();
    bot.answer = () => pendingReply.promise;
    await clickButton(page, "Run now");
    await waitForText(page, "0 of 4 trials have ended");
    await page.getByRole("searchbox").click();
    await page.keyboard.type("ho");
    pendingReply.resolve("Please call us.");
    await waitForText(page, "Every case passed");
    await page.keyboard.type("urs");
    expect(await page.getByRole("searchbox").inputValue()).toBe("hours");
    expect(consoleErrors).toEqual([]);
  });

  test("an inline case is corrected, asked and copied", async () => {
    bot.answer = () => "Open daily.";
    const page = await openSharedPage("/suites/clinic");
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const listViolations = async () =>
      (await new AxeBuilder({ page }).setLegacyMode().analyze()).violations.map(({ id }) => id);
    await page.getByText("Ask the bot a question").click();
    const text = "\n- ask: Open on Sunday?\n  expect: { contians: daily }";
    await page.getByLabel("One question a line").fill(text);
    await page.getByRole("button", { name: "Ask", exact: true }).click();
    await page.getByText('line 3: expect.contians: unknown key "contians"').waitFor();
    expect(await page.getByLabel("One question a line").inputValue()).toBe(text);
    expect(await listViolations()).toEqual([]);

    await page.getByLabel("One question a line").fill(text.replace("contians", "contains"));
    await page.getByRole("button", { name: "Ask", exact: true }).click();
    await page.waitForURL(/\/runs\//);
    const { items } = await monitor.api(`/api${new URL(page.url()).pathname}/results?wait=200`);
    expect(items).toMatchObject([{ case: "open-on-sunday", outcome: "pass" }]);

    await page.goto(`/trials/${items[0].trials[0].id}`);
    await page.getByText("Copy as a case").click();
    await page.getByRole("button", { name: "Copy", exact: true }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^- id: "open-on-sunday"\n {2}ask: /);
    expect(await listViolations()).toEqual([]);
  });

  test("a page that does not refresh says why", async () => {
    const page = await openSharedPage("/");
    await page.locator("h1").selectText();
    await triggerRefresh(page);
    await waitForText(page, "Updates are paused");
    await page.context().setOffline(true);
    await triggerRefresh(page);
    await waitForText(page, "This page is out of date");
  });
});
