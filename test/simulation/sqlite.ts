import { readdirSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

export const readMigrations = () =>
  readdirSync("migrations")
    .sort()
    .map((name) => readFileSync(`migrations/${name}`, "utf8"));

/**
 * D1's engine in this process, initialized with the SQL `scripts`. It is synchronous, so the simulation alone decides
 * the order of events.
 */
export function openSqlite(scripts = readMigrations()) {
  const db = new DatabaseSync(":memory:");
  for (const script of scripts) db.exec(script);
  return wrapDatabase(db);
}

/** Opens a copy of the database that `serialize()` returned as `bytes`. */
export function restoreSqlite(bytes) {
  const db = new DatabaseSync(":memory:");
  db.deserialize(bytes);
  return wrapDatabase(db);
}

function wrapDatabase(db) {
  const prepared = new Map();
  function queryRows(text, ...values) {
    if (!prepared.has(text)) prepared.set(text, db.prepare(text));
    return prepared.get(text).all(...values);
  }
  function executeBatch(statements) {
    db.exec("BEGIN");
    try {
      // D1 returns plain objects, and node:sqlite objects with no prototype.
      const results = statements.map(({ text, values }) => ({
        results: queryRows(text, ...values).map((row) => ({ ...row })),
      }));
      db.exec("COMMIT");
      return results;
    } catch (error) {
      db.exec("ROLLBACK");
      throw new Error(`D1_ERROR: ${error.message}: SQLITE_ERROR`);
    }
  }
  return { rows: queryRows, batch: executeBatch, serialize: () => db.serialize(), close: () => db.close() };
}
