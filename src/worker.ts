import type { ExecutionContext, MessageBatch, ScheduledController } from "@cloudflare/workers-types";
import { createApp, type Env, type Job } from "./app/app.ts";
import { processJob } from "./app/jobs.ts";
import { runTick } from "./app/tick.ts";
import type { Bundle } from "./core/deploy/bundle.ts";
import { getErrorMessage } from "./core/errors.ts";
import type { Router } from "./http/router.ts";

export { unpackJson } from "./core/deploy/pack.ts";

export interface Worker {
  fetch(request: Request, env: Env, context: ExecutionContext): Promise<Response>;
  scheduled(controller: ScheduledController, env: Env): Promise<void>;
  queue(batch: MessageBatch<Job>, env: Env): Promise<void>;
}

/** `mihenk build` writes the entry file that calls this with a project's config and suites. */
export function createWorker(project: Bundle): Worker {
  let routes: Router | undefined;
  return {
    async fetch(request, env, context) {
      // Most invocations are ticks and queue messages, so the routes are built lazily.
      routes ??= (await import("./http/routes.ts")).createRoutes();
      return routes.fetch(request, { app: createApp(project, env) }, context);
    },
    async scheduled(controller, env) {
      await runTick(createApp(project, env), controller.scheduledTime);
    },
    async queue(batch, env) {
      const app = createApp(project, env);
      for (const { body } of batch.messages) {
        // Not rethrown for Queues to retry: the next tick re-enqueues unfinished work, and this log line is redacted.
        await processJob(app, body).catch((error) => app.log("job.failed", { ...body, error: getErrorMessage(error) }));
      }
    },
  };
}
