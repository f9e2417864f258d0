import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Build, createBundle, type Deployable } from "../../core/deploy/bundle.ts";
import { packJson } from "../../core/deploy/pack.ts";
import { hashContent } from "../../core/hash.ts";
import { findPackageRoot } from "./package-root.ts";

export interface BuiltWorker {
  build: Build;
  /** The source of each module, by file name. */
  modules: Record<string, string>;
}

const ENTRY_FILE = "worker.js";

export const getMigrationsDirectory = (): string => join(findPackageRoot(), "migrations");

export const listMigrations = (): string[] =>
  readdirSync(getMigrationsDirectory())
    .filter((name) => name.endsWith(".sql"))
    .sort();

/** In single quotes, so that the many double quotes need no escapes, which V8 is slow to scan. */
const toStringLiteral = (json: string): string => `'${json.replace(/['\\]/g, "\\$&")}'`;

export async function buildWorker(project: Deployable): Promise<BuiltWorker> {
  const code = readFileSync(join(findPackageRoot(), "dist", "worker.js"), "utf8");
  // As a string, because JSON.parse is much faster at start-up than the same data as code.
  const data = toStringLiteral(JSON.stringify(packJson(await createBundle(project))));
  const migrations = listMigrations();
  const build = { id: await hashContent([code, data, migrations]), migrations };
  const entry = `import { createWorker, unpackJson } from "./mihenk.js";
export default createWorker({ ...unpackJson(JSON.parse(${data})), build: ${JSON.stringify(build)} });
`;
  return { build, modules: { "mihenk.js": code, [ENTRY_FILE]: entry } };
}

/** Returns the entry file. */
export function writeModules({ modules }: BuiltWorker, directory: string): string {
  mkdirSync(directory, { recursive: true });
  for (const [name, source] of Object.entries(modules)) writeFileSync(join(directory, name), source);
  return join(directory, ENTRY_FILE);
}

/** Writes the project's Worker into `directory`, and returns its entry file. */
export const writeWorker = async (project: Deployable, directory: string): Promise<string> =>
  writeModules(await buildWorker(project), directory);
