// A shop's bot and its suite on a stepped monitor, for the tests of the monthly report.
import { HOUR_MS } from "../../src/core/time.ts";
import { createBotTarget, startBot } from "./server.ts";
import { startSteppedMonitor } from "./stepped-monitor.ts";

export const REPORT = "/suites/shop/report";
export const PAGES = {
  "Kargo ücreti ne kadar?": { title: "Kargo", text: "Kargo ücreti 49 TL." },
  "Montaj ücreti ne kadar?": { title: "Montaj", text: "Montaj ücreti 850 TL." },
  "İade süresi kaç gün?": { title: "İade", text: "İade süresi 14 gün." },
};
export const [SHIPPING, ASSEMBLY, RETURNS] = Object.keys(PAGES);
export const SUITE = {
  locale: "tr-TR",
  timezone: "Europe/Istanbul",
  schedule: "0 * * * *",
  cases: [
    { id: "shipping", ask: SHIPPING, critical: true, expect: { contains: "49 TL" } },
    { id: "assembly", ask: ASSEMBLY, expect: { contains: "850 TL" } },
    { id: "returns", ask: RETURNS, expect: { contains: "14 gün" } },
  ],
};

/** Starts at midnight on 1 March in Istanbul. `overrides` replaces the bot's reply to a question. */
export async function startShop({ suite, config, ...options } = {}) {
  const overrides = {};
  const bot = await startBot(
    ({ message }) => overrides[message]?.() ?? { answer: PAGES[message].text, sources: [PAGES[message]] },
  );
  const monitor = await startSteppedMonitor({
    now: "2027-02-28T21:00:00Z",
    config: { targets: { bot: createBotTarget(bot) }, ...config },
    suites: { shop: { ...SUITE, ...suite } },
    ...options,
  });
  async function runTicks(count, intervalMs = HOUR_MS) {
    for (let index = 0; index < count; index += 1) {
      const nextTickAt = monitor.now + intervalMs;
      await monitor.tick();
      await monitor.finishRuns();
      monitor.now = Math.max(monitor.now, nextTickAt);
    }
  }
  /** The bot gives `reply` to `question` for `hours`, and then recovers. */
  async function injectFault(question, reply, hours = 2) {
    overrides[question] = () => reply;
    await runTicks(hours);
    delete overrides[question];
    await runTicks(3);
  }
  const getReport = (query = "month=2027-03") => monitor.api(`/api${REPORT}?${query}`);
  const getPage = async (query) => (await monitor.request(`${REPORT}?month=2027-03&${query}`)).text();
  return { monitor, overrides, runTicks, injectFault, getReport, getPage };
}

export const INVENTED_REPLY = { answer: "Kargo ücreti 94 TL. &lt;script&gt;", sources: [PAGES[SHIPPING]] };
