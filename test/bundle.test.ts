import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadDeployable } from "../src/cli/project/examples.ts";
import { assertWorkerSize } from "../src/cli/worker/size-limit.ts";
import { buildWorker } from "../src/cli/worker/write-worker.ts";
import { hashContent } from "../src/core/hash.ts";
import { startMonitor } from "./support/monitor.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

const config = { targets: { bot: createBotTarget({ url: "https://bot.example" }) } };
const loadFiles = (files) => loadDeployable(join(writeProject({ config, ...files }), "mihenk.yaml"));
const createIncompressibleText = (seed, byteCount) =>
  createHash("shake256", { outputLength: byteCount }).update(String(seed)).digest("base64");

test("a shared case is stored once, and each suite keeps its own variables, defaults and hashes", async () => {
  const bot = await startBot(({ message }) => message);
  const cases = [
    { id: "hours", ask: `İzmir'de saatleriniz nedir? \u{1F642} "Pazar" \\ açık mı?`, expect: { contains: "Pazar" } },
    { id: "name", ask: "Is this {{shop}}?" },
  ];
  const createSuite = (shop, defaults) => ({ vars: { shop }, defaults, cases: [{ include: "shared/common.yaml" }] });
  const monitor = await startMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    files: { "cases/shared/common.yaml": { cases } },
    suites: { a: createSuite("Ada"), b: createSuite("Bora"), c: createSuite("Can", { expect: { maxChars: 20 } }) },
  });
  expect(readFileSync(join(monitor.directory, ".mihenk/worker.js"), "utf8").split("saatleriniz")).toHaveLength(2);
  for (const suite of (await loadDeployable(join(monitor.directory, "mihenk.yaml"))).suites) {
    const { items } = await monitor.api(`/api/suites/${suite.name}/cases`);
    expect(items.map(({ hash }) => hash)).toEqual(
      await Promise.all(suite.cases.map(({ script }) => hashContent(script))),
    );
  }
  expect((await monitor.run({ suite: "b" })).passRate).toBe(1);
  expect(bot.requests.map(({ body }) => body.message).sort()).toEqual(["Is this Bora?", cases[0].ask]);
  expect((await monitor.run({ suite: "c" })).passRate).toBe(0.5);
});

test("the build id is reproducible, and changes with a case", async () => {
  const getBuildId = async (ask) =>
    (await buildWorker(await loadFiles({ suites: { s: { cases: [{ id: "a", ask }] } } }))).build.id;
  expect(await getBuildId("One?")).toBe(await getBuildId("One?"));
  expect(await getBuildId("One?")).not.toBe(await getBuildId("Two?"));
});

test("a Worker over Cloudflare's size limits is refused, with its largest parts", async () => {
  const cases = Array.from({ length: 350 }, (_, id) => ({ id: `c${id}`, ask: createIncompressibleText(id, 30_000) }));
  const directory = writeProject({
    config,
    suites: { large: JSON.stringify({ cases }), small: { cases: [cases[0]] } },
  });
  expect(await runCli(directory, ["build"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/is 1[01]\.\d MB gzipped, and Cloudflare's limit is 10 MB.* are suite large \(14/),
  });
  expect(existsSync(join(directory, ".mihenk"))).toBe(false);

  const project = await loadFiles({ suites: { s: { cases: [cases[0]] } } });
  expect(() => assertWorkerSize({ modules: { "worker.js": "a".repeat(65e6) } }, project)).toThrow("65 MB uncompressed");
});
