import { join } from "node:path";
import { createTestHarness } from "wrangler";
import { loadDeployable } from "../../src/cli/project/examples.ts";
import { buildLocalWranglerConfig } from "../../src/cli/worker/local-config.ts";
import { writeWorker } from "../../src/cli/worker/write-worker.ts";
import { cleanUp } from "./cleanup.ts";
import { createClient } from "./client.ts";
import { SECRETS, writeProject } from "./project.ts";

/** The built Worker in workerd, with real D1 and Queues. Takes what `writeProject` takes, and `secrets`. */
export async function startMonitor({ secrets = {}, services = {}, patchWorker, ...files }) {
  const directory = writeProject(files);
  const main = await writeWorker(await loadDeployable(join(directory, "mihenk.yaml")), join(directory, ".mihenk"));
  patchWorker?.(main);
  const config = buildLocalWranglerConfig(main);
  // `services` maps a binding to the wrangler config of another Worker, which is named after it.
  const boundServices = Object.entries(services).map(([binding, serviceConfig]) => ({
    binding,
    name: binding.toLowerCase(),
    serviceConfig,
  }));
  const harness = createTestHarness({
    root: directory,
    workers: [
      {
        config: {
          ...config,
          services: boundServices.map(({ binding, name }) => ({ binding, service: name })),
          vars: { ...SECRETS, ...secrets },
        },
      },
      ...boundServices.map(({ name, serviceConfig }) => ({
        config: { name, compatibility_date: config.compatibility_date, ...serviceConfig },
      })),
    ],
  });
  cleanUp(() => harness.close());
  const { origin: url } = (await harness.listen()).url;
  const worker = harness.getWorker();
  await worker.applyD1Migrations("DB");
  const { request, api } = createClient((path, init) => fetch(url + path, init));
  return {
    url,
    directory,
    harness,
    request,
    api,
    d1: async () => (await worker.getEnv()).DB,
    tick: (scheduledTime = new Date()) => worker.scheduled({ cron: "* * * * *", scheduledTime }),
    /** Starts a run and returns it once it has ended, with its results. */
    async run(body) {
      const run = await api("/api/runs?wait=200", body);
      return { ...run, results: (await api(`/api/runs/${run.id}/results`)).items };
    },
  };
}
