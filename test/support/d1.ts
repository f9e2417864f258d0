// Real D1 in workerd, reached from this process. One HTTP call a batch is several times faster than wrangler's proxy.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTestHarness } from "wrangler";
import { buildLocalWranglerConfig } from "../../src/cli/worker/local-config.ts";
import { cleanUp } from "./cleanup.ts";
import { createTempDirectory } from "./project.ts";

const RELAY = `export default {
  async fetch(request, { DB }) {
    const statements = (await request.json()).map(({ text, values }) => DB.prepare(text).bind(...values));
    return DB.batch(statements).then(Response.json, (error) => new Response(error.message, { status: 500 }));
  },
};`;

/**
 * A migrated database with `prepare(…).bind(…)`, `batch`, and `rows(text, ...values)` for a test's own queries.
 * `migrationsDirectory` replaces migrations/, and `applyMigrations()` applies the files added to it since.
 */
export async function startD1({ migrationsDirectory } = {}) {
  const root = createTempDirectory();
  const main = join(root, "relay.js");
  writeFileSync(main, RELAY);
  const config = { ...buildLocalWranglerConfig(main), queues: undefined };
  if (migrationsDirectory) config.d1_databases[0].migrations_dir = migrationsDirectory;
  const harness = createTestHarness({ root, workers: [{ config }] });
  cleanUp(() => harness.close());
  const { url } = await harness.listen();
  const applyMigrations = () => harness.getWorker().applyD1Migrations("DB");
  await applyMigrations();
  async function executeBatch(statements) {
    const response = await fetch(url, { method: "POST", body: JSON.stringify(statements) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return {
    applyMigrations,
    batch: executeBatch,
    prepare: (text) => ({ bind: (...values) => ({ text, values }) }),
    rows: async (text, ...values) => (await executeBatch([{ text, values }]))[0].results,
  };
}
