// D1 stores rows of 2 MB, but refuses a statement over 100 kB, such as the INSERT that its own export wrote for one.
import type { DumpStatement } from "./split-statements.ts";

const MAX_STATEMENT_BYTES = 90_000;
/** Twice as long in hex. */
const CHUNK_BYTES = 40_000;
const STAGING_TABLE = "mihenk_restore_staging";

export const CREATE_STAGING_TABLE = `CREATE TABLE ${STAGING_TABLE} (id INTEGER PRIMARY KEY, value TEXT NOT NULL);\n`;
export const DROP_STAGING_TABLE = `\nDROP TABLE ${STAGING_TABLE};`;

/** `||` joins bytes unchanged, so a chunk may end within a UTF-8 character. */
function buildStagingStatements(id: number, bytes: Buffer): string {
  let statements = `\nINSERT OR REPLACE INTO ${STAGING_TABLE} VALUES (${id}, '');`;
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) {
    const hex = bytes.toString("hex", offset, offset + CHUNK_BYTES);
    statements += `\nUPDATE ${STAGING_TABLE} SET value = value || X'${hex}' WHERE id = ${id};`;
  }
  return statements;
}

/**
 * Returns equivalent SQL, as Latin-1, in statements that D1 accepts. The largest literals are first assembled in the
 * staging table, so the row is inserted whole and meets its table's constraints.
 */
export function stageLargeLiterals({ text, literals }: DumpStatement): string {
  // A NUL would end the statement early.
  if (text.length <= MAX_STATEMENT_BYTES && !text.includes("\0")) return text;
  const maxInlineBytes = MAX_STATEMENT_BYTES / 2 / literals.length;
  let stagingStatements = "";
  let statement = "";
  let offset = 0;
  for (const [id, { start, end }] of literals.entries()) {
    const content = text.slice(start + 1, end - 1);
    if (content.length <= maxInlineBytes && !content.includes("\0")) continue;
    const isBlob = /x/i.test(text.charAt(start - 1));
    const bytes = isBlob ? Buffer.from(content, "hex") : Buffer.from(content.replaceAll("''", "'"), "latin1");
    stagingStatements += buildStagingStatements(id, bytes);
    statement += text.slice(offset, isBlob ? start - 1 : start);
    statement += `(SELECT ${isBlob ? "CAST(value AS BLOB)" : "value"} FROM ${STAGING_TABLE} WHERE id = ${id})`;
    offset = end;
  }
  return stagingStatements + statement + text.slice(offset);
}
