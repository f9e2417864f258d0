import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitStatements } from "./split-statements.ts";
import { CREATE_STAGING_TABLE, stageLargeLiterals } from "./stage-literals.ts";

const SCHEMA = `CREATE TABLE "it's; a table" ( -- the caller's key; "unbalanced
  [a;'] TEXT NOT NULL, /* ' ; */ \`b'\` BLOB, c TEXT, PRIMARY KEY ([a;'])) WITHOUT ROWID;`;

const quoteText = (text) => `'${text.replaceAll("'", "''")}'`;
const toLatin1 = (text) => Buffer.from(text).toString("latin1");

const fragment = fc.constantFrom("'", "''", '"', ";", "\n", "\r", "\0", "\\n", "--", "/*", "x", "İğş", "à", "😀", "$&");
const text = fc
  .tuple(fc.array(fragment, { maxLength: 8 }), fc.constantFrom(1, 4000, 15_000))
  .map(([fragments, count]) => fragments.join("").repeat(count));

test("any row is restored byte for byte, in statements under 100 kB, wherever the file's chunks end", async () => {
  await fc.assert(
    fc.asyncProperty(text, text, text, fc.integer({ min: 2, max: 40 }), async (a, b, c, chunkCount) => {
      const values = `${quoteText(a)},X'${Buffer.from(b).toString("hex")}',${quoteText(c)}`;
      const dump = toLatin1(`${SCHEMA}\nINSERT INTO "it's; a table" VALUES(${values});\n-- end`);
      const chunks = dump.match(new RegExp(`.{1,${Math.ceil(dump.length / chunkCount)}}`, "gs"));
      const converted = await Array.fromAsync(splitStatements(chunks), stageLargeLiterals);
      using db = new DatabaseSync(":memory:");
      db.exec(CREATE_STAGING_TABLE);
      for await (const statement of splitStatements(converted)) {
        expect(statement.text.length).toBeLessThan(100_000);
        db.exec(Buffer.from(statement.text, "latin1").toString());
      }
      const query = `SELECT typeof([a;']) || typeof("b'") || typeof(c), hex([a;']), hex("b'"), hex(c) FROM "it's; a table"`;
      const expectedHex = [a, b, c].map((value) => Buffer.from(value).toString("hex").toUpperCase());
      expect(db.prepare(query).all().map(Object.values)).toEqual([["textblobtext", ...expectedHex]]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each(["INSERT INTO t VALUES('a;", "SELECT 1; INSERT INTO t VALUES('a')", "SELECT 1; /* open"])(
  "%s is truncated",
  async (dump) => {
    await expect(Array.fromAsync(splitStatements([dump]))).rejects.toThrow("ends within a statement");
  },
);
