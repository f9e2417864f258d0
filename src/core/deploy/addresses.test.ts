import { expect, test } from "vitest";
import { configSchema } from "../config/config.ts";
import { findUnreachableAddresses } from "./addresses.ts";

function findProblems(target, secrets = {}, config = {}) {
  const bot = { url: "https://bot.example", body: { q: "{{message}}" }, reply: { text: "$.answer" }, ...target };
  const project = { config: configSchema.parse({ targets: { bot }, ...config }), suites: [] };
  return findUnreachableAddresses(project, (name) => secrets[name]);
}

test.each([
  ["http://203.0.113.7:8080/chat", "an IP address"],
  ["https://[2001:db8::1]/chat", "an IP address"],
  ["http://3405803783/chat", "an IP address"],
  ["HTTP://203.0.113.7./{{session}}?key=${KEY}", "an IP address"],
  ["http://localhost:3000", "an address on this machine"],
  ["http://bot.localhost", "an address on this machine"],
  ["http://127.1", "an address on this machine"],
  ["http://[::1]:3000", "an address on this machine"],
])("%s is %s", (url, problem) => {
  expect(findProblems({ url })).toEqual([expect.stringContaining(`targets.bot.url is ${problem}`)]);
});

test.each([
  "https://203.0.113.7.bot.example",
  "https://localhost.example/127.0.0.1",
  "${UNKNOWN}",
  "https://${UNKNOWN}/a",
])("%s is accepted", (url) => {
  expect(findProblems({ url })).toEqual([]);
});

test("a secret is named, and its value is not shown", () => {
  expect(findProblems({ url: "https://${HOST}/chat" }, { HOST: "203.0.113.7" })).toEqual([
    expect.stringMatching(/^HOST is an IP address\D+$/),
  ]);
  expect(findProblems({}, { PING: "ping.example/abc" }, { heartbeat: "${PING}" })).toEqual([
    "PING is not a URL. It must start with https://.",
  ]);
});

test("every URL that the Worker fetches is covered, except those behind a service binding", () => {
  const url = "http://203.0.113.7";
  const listKeys = (...args) => findProblems(...args).map((message) => message.split(" ")[0]);
  const config = {
    notify: [{ type: "webhook", url }],
    judge: { type: "openai", model: "m", apiKey: "${KEY}", baseUrl: url },
    heartbeat: url,
  };
  expect(listKeys({ setup: [{ url }], teardown: { url } }, {}, config)).toEqual([
    "targets.bot.setup[0].url",
    "targets.bot.teardown.url",
    "notify[0].url",
    "judge.baseUrl",
    "heartbeat",
  ]);
  const boundTarget = { service: "BOT", url: "http://localhost:1", teardown: { url: "http://localhost:1/end" } };
  expect(listKeys({ ...boundTarget, setup: [{ url }] })).toEqual(["targets.bot.setup[0].url"]);
});
