import { startD1 } from "./d1.ts";

const REPLAY_BATCH_SIZE = 500;

/**
 * Real D1 that replays, in large batches, what a test ran on in-process SQLite. Only D1 reports rows read, and a
 * round trip to it for each query would cost far more than the query. Pass `wrapD1` to `startSteppedMonitor`.
 */
export async function startD1Replica() {
  const d1 = await startD1();
  const pendingStatements = [];
  /** The last bound values of each distinct SQL text. */
  const valuesByText = new Map();

  const wrapD1 = (database) => ({
    ...database,
    async batch(statements) {
      const results = await database.batch(statements);
      pendingStatements.push(...statements);
      for (const { text, values } of statements) valuesByText.set(text, values);
      return results;
    },
  });

  /** Returns the number of rows that the pending statements read. */
  async function replayStatements() {
    let rowCount = 0;
    while (pendingStatements.length > 0)
      for (const { meta } of await d1.batch(pendingStatements.splice(0, REPLAY_BATCH_SIZE))) rowCount += meta.rows_read;
    return rowCount;
  }

  async function countRowsRead(task) {
    await replayStatements();
    await task();
    return replayStatements();
  }

  return { d1, valuesByText, wrapD1, replayStatements, countRowsRead };
}
