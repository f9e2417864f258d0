import type { Wrangler } from "./wrangler.ts";
import type { DatabaseBinding } from "./wrangler-config.ts";

/** Creates the database on Cloudflare, unless it exists or the binding names one by its id. */
export async function ensureDatabase(wrangler: Wrangler, binding: DatabaseBinding): Promise<void> {
  const { database_name: name, database_id: id, jurisdiction } = binding;
  if (id) return;
  const databases = await wrangler.read<{ name: string }[]>(["d1", "list", "--json"]);
  if (databases?.some((database) => database.name === name)) return;
  // A jurisdiction cannot be set later.
  const options = jurisdiction ? ["--jurisdiction", jurisdiction] : [];
  await wrangler.run(["d1", "create", name, "--update-config=false", ...options]);
}
