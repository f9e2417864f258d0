// The dashboard over plain HTTP, in this process.
import { expect } from "vitest";
import { HOUR_MS } from "../../src/core/time.ts";
import { TOKEN } from "./project.ts";
import { createBotTarget, startBot } from "./server.ts";
import { startSteppedMonitor } from "./stepped-monitor.ts";

export const CASES = [
  { id: "bleeding", critical: true, ask: "bleeding", expect: { notContains: ["gauze"] } },
  { id: "hours", ask: "hours", expect: { notContains: ["sorry"] } },
  { id: "parking", ask: "parking" },
];

export async function startDashboard(suites = { clinic: { schedule: "0 * * * *", cases: CASES } }, config = {}) {
  const bot = await startBot(() => "Call us.");
  const monitor = await startSteppedMonitor({ config: { targets: { bot: createBotTarget(bot) }, ...config }, suites });
  async function readHtml(path) {
    const response = await monitor.request(path);
    expect(response.status, path).toBe(200);
    return /<main.*<\/main>/s.exec(await response.text())[0];
  }
  const readPage = async (path) => (await readHtml(path)).replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");
  const postForm = (path, fields = {}) =>
    monitor.fetch(path, {
      method: "POST",
      headers: { authorization: `Bearer ${TOKEN}`, accept: "text/html" },
      body: new URLSearchParams(fields),
    });
  /** Follows the redirects of a response, and returns the last location. */
  async function followRedirects(pendingResponse) {
    const response = await pendingResponse;
    expect(response.status).toBe(303);
    const location = response.headers.get("location");
    const next = await monitor.request(location);
    return next.status === 303 ? followRedirects(next) : location;
  }
  async function runNextHour(answers = {}, request = {}) {
    bot.answer = ({ message }) => (answers[message] ?? answers.all)?.() ?? "Call us.";
    monitor.advance(HOUR_MS);
    return monitor.run({ suite: "clinic", monitor: true, ...request });
  }
  return { monitor, bot, readHtml, readPage, postForm, followRedirects, runNextHour };
}
