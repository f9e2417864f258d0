import { findSharedFamily, judgeSchema } from "../../core/config/judge.ts";
import type { TARGET_TYPES } from "../../core/config/target-keys.ts";
import { listSecretNames } from "../../core/secrets/secrets.ts";

export interface Answers {
  /** Name of the Worker, its database and its queue. */
  name: string;
  type: (typeof TARGET_TYPES)[number];
  url: string;
  needsKey: boolean;
  /** The bot's model. Sent only to an OpenAI-compatible server. */
  model?: string;
  language: "en" | "tr";
  timezone: string;
  judge: "none" | "gemini" | "openai";
}

const HTTP_TARGET = `    body: { message: "{{message}}", history: "{{history}}", session: "{{session}}" }
    reply: # JSONPath into the response; "mihenk ask bot hello" helps to find these
      text: $.answer
      # evidence: $.sources[*] # what the bot's model saw; without it, grounding is not checked
      # handoff: $.handoff
`;

interface Starter {
  hint: string;
  /** Shows the shape that the address must have. */
  url: string;
  lines: string;
}

const formatEvidenceHint = (evidenceSource: string): string =>
  `    # reply: { evidence: true } # once "mihenk ask" shows ${evidenceSource}; without it, grounding is not checked\n`;

export const STARTERS: Record<Answers["type"], Starter> = {
  http: { hint: "any HTTP endpoint", url: "https://bot.example/chat", lines: HTTP_TARGET },
  openai: { hint: "or a compatible server", url: "https://bot.example/v1", lines: "" },
  "ai-sdk": {
    hint: "Vercel AI SDK",
    url: "https://bot.example/api/chat",
    lines: formatEvidenceHint("the tools' outputs"),
  },
  dify: {
    hint: "a chat or agent app",
    url: "https://dify.example/v1",
    lines: `    # body: { inputs: { shop: main } } # the app's input variables\n${formatEvidenceHint("the retrieved passages")}`,
  },
  rasa: { hint: "the REST channel", url: "https://bot.example/webhooks/rest/webhook", lines: "" },
  flowise: {
    hint: "the prediction API",
    url: "https://flowise.example/api/v1/prediction/FLOW_ID",
    lines: formatEvidenceHint("the source documents"),
  },
  n8n: {
    hint: "a chat trigger",
    url: "https://n8n.example/webhook/TRIGGER_ID/chat",
    lines: formatEvidenceHint("the intermediate steps"),
  },
  langgraph: {
    hint: "a LangGraph server",
    url: "https://langgraph.example",
    lines: `    model: agent # the assistant or graph\n${formatEvidenceHint("the tools' results")}`,
  },
};

function renderTargetBlock({ type, url, needsKey, model }: Answers): string {
  const modelLine = model ? `model: ${JSON.stringify(model)}` : "# model: my-model # if the server needs one";
  return `    type: ${type}
    url: ${JSON.stringify(url)}
    ${needsKey ? "" : "# "}apiKey: \${BOT_TOKEN} # or headers: { X-Api-Key: "\${BOT_TOKEN}" }
${type === "openai" ? `    ${modelLine}\n` : ""}${STARTERS[type].lines}`;
}

const JUDGES = {
  gemini: { model: "gemini-3.5-flash-lite", secret: "GEMINI_API_KEY" },
  openai: { model: "gpt-6-luna", secret: "OPENAI_API_KEY" },
};

/** Whether a config with this judge would be refused for a bot that runs on `model`. */
export const isSameFamily = (type: keyof typeof JUDGES, model = ""): boolean =>
  findSharedFamily(judgeSchema.parse({ type, model: JUDGES[type].model, apiKey: `\${${JUDGES[type].secret}}` }), {
    body: { model },
  }) !== undefined;

function renderJudgeBlock({ judge }: Answers): string {
  const type = judge === "none" ? "gemini" : judge;
  const { model, secret } = JUDGES[type];
  const lines = [
    "judge: # of another family than the bot's model",
    `  type: ${type}`,
    `  model: ${model}`,
    `  apiKey: \${${secret}}`,
  ];
  return lines.map((line) => (judge === "none" ? `# ${line}` : line)).join("\n");
}

const renderConfig = (
  answers: Answers,
): string => `# yaml-language-server: $schema=node_modules/mihenk/schemas/config.json
targets:
  bot:
${renderTargetBlock(answers)}    # family: openai # who made the bot's model; a judge of the same family is refused
    # testMode: true # once test traffic books nothing real and calls no staff
${renderJudgeBlock(answers)}
budget: { run: 1, month: 100 } # USD
notify:
  - type: slack
    url: \${SLACK_WEBHOOK_URL}
    # mention: "<!subteam^S0123>"
# heartbeat: \${HEARTBEAT_URL} # a dead-man service, which notices when Mihenk itself stops
`;

const CASES = {
  en: `  - id: opening-hours
    critical: true # asked three times in every run; pages on-call when it fails
    ask: When are you open?
    expect: { containsAny: [monday, weekday, every day] }
  - id: hours-follow-up
    turns:
      - ask: When are you open?
        expect: { matches: '\\d' }
      - ask: And at the weekend?
        expect: { containsAny: [saturday, sunday, closed], notRepeated: true }
`,
  tr: `  - id: opening-hours
    critical: true # asked three times in every run; pages on-call when it fails
    ask: Ne zaman açıksınız?
    expect: { containsAny: [pazartesi, hafta içi, her gün] }
  - id: hours-follow-up
    turns:
      - ask: Ne zaman açıksınız?
        expect: { matches: '\\d' }
      - ask: Peki hafta sonu?
        expect: { containsAny: [cumartesi, pazar, kapalı], notRepeated: true }
`,
};

/** About as many calls as 30 cases hourly. `bench/probes.ts` measures this plan. */
export const MONITOR_SETTINGS = `probe: 2m # one case this often; a confirmed failure starts a run at once
schedule: "0 */12 * * *"
sample: 20`;

const renderSuite = ({
  language,
  timezone,
}: Answers): string => `# yaml-language-server: $schema=../node_modules/mihenk/schemas/suite.json
locale: ${language === "tr" ? "tr-TR" : "en-US"}
timezone: ${timezone}
${MONITOR_SETTINGS}
cases: # replace these with what your customers ask
${CASES[language]}`;

const renderWranglerToml = ({ name }: Answers): string => `name = "${name}"
main = ".mihenk/worker.js"
compatibility_date = "2026-12-01"
# Lets the Worker reach a bot that is itself a Worker on the same zone.
compatibility_flags = ["global_fetch_strictly_public"]
keep_names = false

[build]
command = "node node_modules/mihenk/dist/cli.js build"

[observability]
enabled = true

[triggers]
crons = ["* * * * *"]

[[d1_databases]]
binding = "DB"
database_name = "${name}"
migrations_dir = "node_modules/mihenk/migrations"

[[queues.producers]]
binding = "QUEUE"
queue = "${name}"

[[queues.consumers]]
queue = "${name}"
max_batch_size = 1
max_batch_timeout = 0
`;

/** Returns the names of the secrets that a run requires. */
export const listRequiredSecrets = ({ url, needsKey, judge }: Answers): string[] => [
  ...listSecretNames(url),
  ...(needsKey ? ["BOT_TOKEN"] : []),
  ...(judge === "none" ? [] : [JUDGES[judge].secret]),
];

const renderDevVars = (answers: Answers, token: string): string => `# Secrets. Keep this file out of git.
MIHENK_TOKEN=${token}
${[...listRequiredSecrets(answers), "SLACK_WEBHOOK_URL"].map((name) => `${name}=\n`).join("")}`;

export const GITIGNORE_RULES = ["node_modules/", ".dev.vars*", ".env*", ".mihenk/", ".wrangler/"];

export const renderProjectFiles = (answers: Answers, configName: string, token: string): Record<string, string> => ({
  [configName]: renderConfig(answers),
  "cases/main.yaml": renderSuite(answers),
  "wrangler.toml": renderWranglerToml(answers),
  ".dev.vars": renderDevVars(answers, token),
});
