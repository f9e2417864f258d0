// The backup and restore of docs/operations.md. The export comes from D1's own dump code, in workerd.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { beforeAll, expect, test } from "vitest";
import { startCloudflare } from "./support/cloudflare-api.ts";
import { startDev } from "./support/dev.ts";
import { startMonitor } from "./support/monitor.ts";
import { createTempDirectory, runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

const WRANGLER = { MIHENK_CLI: resolve("node_modules/wrangler/bin/wrangler.js") };
const PASSAGE = `İzmir'de "şık" ığdır; -- 1.500 TL \\ 🙂\n`;
const suites = { s: { cases: [{ id: "price", ask: "İmplant'ın fiyatı?" }] } };

let dump: string;
let originalRun: { id: string; results: unknown[] };

beforeAll(async () => {
  const bot = await startBot(() => ({ answer: "Fiyatı 1.500 TL'dir.", sources: [PASSAGE.repeat(3000)] }));
  const monitor = await startMonitor({ config: { targets: { bot: createBotTarget(bot) } }, suites });
  originalRun = await monitor.run({ suite: "s" });
  const d1 = await monitor.d1();
  await d1.prepare("CREATE TABLE future_notes (body TEXT NOT NULL CHECK (length(body) > 9))").run();
  await d1.prepare("INSERT INTO future_notes VALUES (?)").bind(PASSAGE.repeat(22_000)).run();
  const [lines] = await d1.prepare("PRAGMA miniflare_d1_export(?,?,?);").bind(false, false).raw();
  dump = lines.join("\n");
});

async function setUp() {
  const [directory, cloud] = [createTempDirectory(), await startCloudflare()];
  await runCli(directory, ["init", "--yes"]);
  writeFileSync(join(directory, "backup.sql"), dump);
  return { directory, cloud, restore: () => runCli(directory, ["restore", "backup.sql"], cloud.env) };
}

/** Every schema object and row, except the restore's own marker. */
function readDatabase(db) {
  const schema = db.prepare("SELECT type, name FROM sqlite_schema ORDER BY name").all();
  const tables = schema.filter(({ type }) => type === "table");
  const rows = tables.flatMap(({ name }) => db.prepare(`SELECT * FROM ${name}`).all());
  return { schema, rows: rows.filter(({ name }) => name !== "restored-from") };
}

test("a backup with a 1 MB row restores, and neither an interruption nor a repeat loses anything", async () => {
  const { directory, cloud, restore } = await setUp();
  Object.assign(cloud, {
    dump,
    databases: [
      {
        name: /database_name = "(.*)"/.exec(readFileSync(join(directory, "wrangler.toml"), "utf8"))[1],
        uuid: crypto.randomUUID(),
      },
    ],
  });
  const runWrangler = (...args) => runCli(directory, ["d1", ...args, "--remote"], { ...cloud.env, ...WRANGLER });
  expect((await runWrangler("export", "DB", "--output", "backup.sql")).status).toBe(0);
  expect((await runWrangler("execute", "DB", "--file", "backup.sql")).stderr).toContain("SQLITE_TOOBIG");

  cloud.databases.length = 0;
  cloud.failImportAt = /INSERT INTO "future_notes"/;
  expect(await restore()).toMatchObject({ status: 3, stderr: expect.stringContaining("connection lost") });
  expect(readDatabase(cloud.db).schema).toEqual([]);
  Object.assign(cloud, { failImportAt: undefined, losesImportResponse: true });
  expect((await restore()).status).toBe(3);
  using original = new DatabaseSync(":memory:");
  original.exec(dump);
  expect(readDatabase(cloud.db)).toEqual(readDatabase(original));
  const { body } = cloud.db.prepare("SELECT body FROM future_notes").get();
  expect([body === PASSAGE.repeat(22_000), Buffer.byteLength(body) > 1e6]).toEqual([true, true]);

  cloud.db.exec("INSERT INTO future_notes VALUES ('written after the restore')");
  const current = readDatabase(cloud.db);
  expect(await restore()).toMatchObject({ status: 0, stdout: expect.stringContaining("already restored") });
  writeFileSync(join(directory, "backup.sql"), dump.replace("Fiyatı", "Ücreti"));
  expect(await restore()).toMatchObject({ status: 2, stderr: expect.stringMatching(/not empty.*new database_name/) });
  expect(readDatabase(cloud.db)).toEqual(current);
  expect(cloud.events).toEqual(["create database", "import"]);
});

test("a truncated, foreign or newer backup is refused before Cloudflare is called", async () => {
  const { directory, cloud, restore } = await setUp();
  for (const [text, expectedMessage] of [
    [dump.slice(0, 500_000), "ends within a statement"],
    [dump.slice(0, dump.indexOf('INSERT INTO "future_notes"')), "so it is truncated"],
    ["", "not a full export"],
    [dump.replace("0001_runs.sql", "9999_future.sql"), "Upgrade Mihenk"],
  ]) {
    writeFileSync(join(directory, "backup.sql"), text);
    expect(await restore()).toMatchObject({ status: 2, stderr: expect.stringContaining(expectedMessage) });
  }
  expect(cloud.requests).toEqual([]);
});

test("with --data, workerd's D1 accepts the restore, and dev serves the same results", async () => {
  const config = { targets: { bot: createBotTarget(await startBot()) } };
  const directory = writeProject({ config, suites, files: { "backup.sql": dump } });
  expect(await runCli(directory, ["restore", "backup.sql", "--data", "restored"])).toMatchObject({ status: 0 });
  const dev = await startDev(directory, ["--data", "restored", "--no-cron"]);
  const { items } = await dev.api(`/api/runs/${originalRun.id}/results`);
  expect(items[0].trials[0].turns[0].reply.evidence).toEqual([PASSAGE.repeat(3000)]);
  expect(items).toEqual(originalRun.results);
});
