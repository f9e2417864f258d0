import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { pipeline } from "node:stream/promises";
import { UsageError } from "../../core/errors.ts";
import { getMigrationsDirectory, listMigrations } from "../worker/write-worker.ts";
import { splitStatements } from "./split-statements.ts";
import { CREATE_STAGING_TABLE, DROP_STAGING_TABLE, stageLargeLiterals } from "./stage-literals.ts";

/** The key in `marks` under which a database records the digest of the backup that it was restored from. */
export const RESTORED_KEY = "restored-from";

const CHUNK_BYTES = 1 << 20;
const CREATED_NAME = /^(?:\s|--.*\n)*CREATE (?:UNIQUE )?(?:TABLE|INDEX|TRIGGER|VIEW) (?:IF NOT EXISTS )?["'`[]?(\w+)/i;
const MIGRATION_ROW = /^(?:\s|--.*\n)*INSERT INTO [^']{1,200}VALUES ?\(\d+, ?'([\w.-]+\.sql)'/;

/** An export ends with the indexes, so one that was truncated between two statements lacks some of its schema. */
function assertBackupComplete(file: string, migrations: Set<string>, createdNames: Set<string>): void {
  if (migrations.size === 0)
    throw new UsageError(`${file} records no migration, so it is not a full export of Mihenk's database.`);
  const knownMigrations = listMigrations();
  const [unknownMigration] = migrations.difference(new Set(knownMigrations));
  if (unknownMigration)
    throw new UsageError(`${file} has the migration ${unknownMigration}, which this version lacks. Upgrade Mihenk.`);
  using db = new DatabaseSync(":memory:");
  for (const name of knownMigrations)
    if (migrations.has(name)) db.exec(readFileSync(join(getMigrationsDirectory(), name), "utf8"));
  const missing = db
    .prepare("SELECT type, name FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'")
    .all()
    .find(({ name }) => !createdNames.has(String(name)));
  if (missing)
    throw new UsageError(`${file} lacks the ${missing.type} ${missing.name}, so it is truncated. Use another export.`);
}

/** Writes the export `file` to `outputFile` as SQL that D1 can import, and returns the export's digest. */
export async function convertBackup(file: string, outputFile: string): Promise<string> {
  const hash = createHash("sha256");
  const migrations = new Set<string>();
  const createdNames = new Set<string>();
  let digest = "";
  async function* convertStatements(chunks: AsyncIterable<string>): AsyncGenerator<Buffer> {
    let output = CREATE_STAGING_TABLE;
    for await (const statement of splitStatements(chunks)) {
      hash.update(statement.text, "latin1");
      const [, createdName] = CREATED_NAME.exec(statement.text) ?? [];
      if (createdName) createdNames.add(createdName);
      const [, migration] = MIGRATION_ROW.exec(statement.text) ?? [];
      if (migration) migrations.add(migration);
      output += stageLargeLiterals(statement);
      if (output.length < CHUNK_BYTES) continue;
      yield Buffer.from(output, "latin1");
      output = "";
    }
    digest = hash.digest("hex");
    const marker = `\nINSERT OR REPLACE INTO marks (name, body) VALUES ('${RESTORED_KEY}', '"${digest}"');\n`;
    yield Buffer.from(output + DROP_STAGING_TABLE + marker, "latin1");
  }
  await pipeline(
    createReadStream(file, { encoding: "latin1", highWaterMark: CHUNK_BYTES }),
    convertStatements,
    createWriteStream(outputFile, { mode: 0o600 }),
  );
  assertBackupComplete(file, migrations, createdNames);
  return digest;
}
