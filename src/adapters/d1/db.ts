import type { D1Database, D1Result } from "@cloudflare/workers-types";
import { getErrorMessage } from "../../core/errors.ts";

type Value = string | number | boolean | null | undefined;

export interface Statement {
  text: string;
  values: (string | number | null)[];
}

/** Every `${…}` is a bound parameter, or another statement to splice in. Lists go through `json_each`. */
export function sql(parts: TemplateStringsArray, ...inserts: (Value | Statement)[]): Statement {
  const statement: Statement = { text: parts[0] ?? "", values: [] };
  for (const [index, insert] of inserts.entries()) {
    const isStatement = typeof insert === "object" && insert !== null;
    const { text, values } = isStatement
      ? insert
      : { text: "?", values: [typeof insert === "boolean" ? Number(insert) : (insert ?? null)] };
    statement.text += text + parts[index + 1];
    statement.values.push(...values);
  }
  return statement;
}

/** The suite's version changed after it was read, so the whole batch was rolled back. */
export class ConflictError extends Error {}

/** Retries transient errors. A write can commit and still throw, so every statement must be idempotent. */
export interface Db {
  all<Row>(statement: Statement): Promise<Row[]>;
  first<Row>(statement: Statement): Promise<Row | undefined>;
  /** Atomic. Returns the rows of the last statement. */
  batch<Row>(statements: Statement[]): Promise<Row[]>;
  /** Calls made so far, against D1's limit of 1,000 an invocation. */
  readonly queries: number;
}

/**
 * About 10 s in total, well below `LEASE_MS`. A reply that cannot be stored is requested again, which may repeat side
 * effects.
 */
const RETRY_DELAYS_MS = [50, 250, 1000, 3000, 6000];

export function createDb(d1: D1Database, sleep: (ms: number) => Promise<void>): Db {
  let queries = 0;
  async function runBatch<Row>(statements: Statement[]): Promise<Row[]> {
    if (statements.length === 0) return [];
    for (let retryCount = 0; ; retryCount += 1) {
      try {
        queries += 1;
        const results: D1Result<Row>[] = await d1.batch(
          statements.map(({ text, values }) => d1.prepare(text).bind(...values)),
        );
        return results.at(-1)?.results ?? [];
      } catch (error) {
        const message = getErrorMessage(error);
        if (message.includes("NOT NULL constraint failed: suites.version")) throw new ConflictError(message);
        const delay = /SQLITE_(ERROR|CONSTRAINT|TOOBIG)|D1_TYPE_ERROR/.test(message)
          ? undefined
          : RETRY_DELAYS_MS[retryCount];
        if (delay === undefined) throw error;
        await sleep(delay);
      }
    }
  }
  return {
    batch: runBatch,
    all: (statement) => runBatch([statement]),
    first: async <Row>(statement: Statement) => (await runBatch<Row>([statement]))[0],
    get queries() {
      return queries;
    },
  };
}

/** A character is at most 3 bytes, so a chunk stays under D1's 2 MB for one value. */
const CHUNK_CHARS = 300_000;

/** Splits `items`, in order, into chunks whose total size is at most `maxSize`. A larger item is a chunk by itself. */
export function chunkBySize<Item>(items: readonly Item[], getSize: (item: Item) => number, maxSize: number): Item[][] {
  const groups: Item[][] = [];
  let total = Infinity;
  for (const item of items) {
    const size = getSize(item);
    if (total + size > maxSize) {
      groups.push([]);
      total = 0;
    }
    groups.at(-1)?.push(item);
    total += size;
  }
  return groups;
}

/** Splits `rows` into JSON arrays of about `CHUNK_CHARS` characters, and builds one statement for each. */
export function buildChunkedStatements(
  rows: readonly unknown[],
  buildStatement: (json: string) => Statement,
): Statement[] {
  const texts = rows.map((row) => JSON.stringify(row));
  return chunkBySize(texts, (text) => text.length, CHUNK_CHARS).map((chunk) => buildStatement(`[${chunk.join(",")}]`));
}

export interface Page<Item> {
  items: Item[];
  /** Pass as `cursor` for the next page; null on the last. */
  next: string | null;
}

/** `rows` must come from a query with `LIMIT limit + 1`; the extra row indicates a next page. */
export function buildPage<Item extends { id: string }>(rows: Item[], limit: number): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

/** Sorts after every id, as the cursor of a first page. */
export const LAST_ID = "~";
