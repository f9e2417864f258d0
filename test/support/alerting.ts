import { createBotTarget, startBot, startServer } from "./server.ts";
import { startSteppedMonitor } from "./stepped-monitor.ts";

export const ROUTING_KEY = "canary0routing0key0123456789abcd";
export const SLACK_PATH = "/services/T1/B1/canary-slack-path";

/** A case that passes while the bot's reply holds "fine". */
export const createCase = (id, overrides = {}) => ({ id, ask: id, expect: { contains: ["fine"] }, ...overrides });
export const createCases = (count) => Array.from({ length: count }, (_, index) => createCase(`case-${index}`));
export const BLEEDING = createCase("bleeding", { critical: true });

/** All of a Slack message's text. */
export const getSlackText = ({ text, blocks }) =>
  [text, ...blocks.flatMap((block) => block.text?.text ?? [])].join("\n");

/** A bot that fails the cases in `broken`, and a server for each notifier. */
export async function startServices() {
  const broken = new Set();
  const bot = await startBot(({ message }) => (broken.has(message) ? "Wrong. <!channel>" : "All fine."));
  const slack = await startServer(() => new Response("ok"));
  const hook = await startServer(() => ({}));
  const pager = await startServer(({ body }) => Response.json({ dedup_key: body.dedup_key }, { status: 202 }));
  const notify = [
    { type: "slack", url: "${SLACK_URL}", mention: "<!subteam^S0123>", signingSecret: "${SLACK_SIGNING}" },
    { type: "webhook", url: `${hook.url}/canary-literal-hook-path` },
    { type: "pagerduty", routingKey: "${ROUTING_KEY}", url: pager.url },
  ];
  return {
    broken,
    bot,
    slack,
    hook,
    pager,
    config: { targets: { "clinic-bot": createBotTarget(bot) }, publicUrl: "https://mihenk.example", notify },
    secrets: { SLACK_URL: slack.url + SLACK_PATH, ROUTING_KEY, SLACK_SIGNING: "test-secret" },
    listEvents: () => hook.requests.map(({ body }) => [body.type, body.data.kind].filter(Boolean).join(" ")),
    listPagerActions: () => pager.requests.map(({ body }) => body.event_action),
    getLastSlackText: () => getSlackText(slack.requests.at(-1).body),
  };
}

/** Those services around a stepped monitor. `config` adds to the config. */
export async function startAlerting({ suites = { clinic: { cases: [BLEEDING] } }, config = {}, ...rest } = {}) {
  const services = await startServices();
  Object.assign(services.config, config);
  const monitor = await startSteppedMonitor({ config: services.config, secrets: services.secrets, suites, ...rest });
  return {
    ...services,
    monitor,
    async runMonitor(count = 1, suite = "clinic") {
      for (let remaining = count; remaining > 1; remaining -= 1) await monitor.run({ suite, monitor: true });
      return monitor.run({ suite, monitor: true });
    },
    /** Advances the clock by `ms`, then runs a tick. */
    tickAfter(ms) {
      monitor.advance(ms);
      return monitor.tick();
    },
    /** Labels the case's first failed trial in `run` a pass, and delivers what follows from that. */
    async overruleFailure(run, caseId) {
      const { items } = await monitor.api(`/api/runs/${run.id}/results?extra=true`);
      const [{ id }] = items
        .find((result) => result.case === caseId)
        .trials.filter(({ outcome }) => outcome === "fail");
      await monitor.api("/api/labels", { trial: id, outcome: "pass", cause: "case", author: "qa" });
      await monitor.drain();
    },
    listAlerts: async (query = "") => (await monitor.api(`/api/alerts${query}`)).items,
  };
}
