// Runs in workerd around the real Worker. It injects faults at the D1 and queue bindings, and counts their use.
/** `queries` is the maximum of one invocation, `bytes` is the database size, and the others are totals. */
const counters = {
  queries: 0,
  faults: 0,
  batches: 0,
  sends: 0,
  rowsRead: 0,
  rowsWritten: 0,
  messages: 0,
  invocations: 0,
  bytes: 0,
};
/** Each batch throws at most once, so that its retry succeeds. */
const thrownBatches = new Set();

function throwFault(message) {
  counters.faults += 1;
  throw new Error(`D1_ERROR: ${message}`);
}

function wrapBindings(env, faults) {
  counters.invocations += 1;
  let queryCount = 0;
  const DB = {
    prepare: (text) => ({ bind: (...values) => ({ text, values }) }),
    async batch(statements) {
      counters.queries = Math.max(counters.queries, ++queryCount);
      const key = JSON.stringify(statements);
      // SQLITE_ERROR is not retried, so the trial crashes without 10 s of backoff.
      if (faults.throwOn && key.includes(faults.throwOn)) throwFault("SQLITE_ERROR");
      const results = await env.DB.batch(statements.map(({ text, values }) => env.DB.prepare(text).bind(...values)));
      for (const { meta } of results) {
        counters.rowsRead += meta.rows_read;
        counters.rowsWritten += meta.rows_written;
        counters.bytes = meta.size_after;
      }
      if (++counters.batches % faults.throwAfterEvery === 0 && !thrownBatches.has(key)) {
        thrownBatches.add(key);
        throwFault("Network connection lost.");
      }
      return results;
    },
  };
  const QUEUE = {
    async sendBatch(messages) {
      const { copies = 1, delaySeconds, loseFirst = 0 } = faults;
      counters.messages += messages.length;
      const isLost = ++counters.sends <= loseFirst;
      if (isLost || copies > 1 || delaySeconds) counters.faults += 1;
      const delayed = messages.map((message) => ({ ...message, delaySeconds: message.delaySeconds ?? delaySeconds }));
      for (let copy = 0; copy < copies && !isLost; copy += 1) await env.QUEUE.sendBatch(delayed);
    },
  };
  return { ...env, DB, QUEUE };
}

export const withFaults = (worker, faults) => ({
  fetch: (request, env, context) =>
    request.url.endsWith("/counts")
      ? Response.json(counters)
      : worker.fetch(request, wrapBindings(env, faults), context),
  scheduled: (controller, env) => worker.scheduled(controller, wrapBindings(env, faults)),
  queue: (batch, env) => worker.queue(batch, wrapBindings(env, faults)),
});
