// A local Worker gets its project and secrets from this process at each invocation. A reload therefore restarts
// nothing: the port, the queue and the trials in progress all stay, as they do across a deploy.
import { once } from "node:events";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createBundle, type Deployable } from "../../core/deploy/bundle.ts";
import { findPackageRoot } from "../worker/package-root.ts";
import { generateToken } from "./token.ts";

export interface LocalProject {
  project: Deployable;
  variables: Record<string, string>;
}

/** Must return the same object until the project changes. An invocation waits while the promise is pending. */
export type GetProject = () => Promise<LocalProject>;

const WORKER_ENTRY = `import { createWorker } from "./mihenk.js";
let current;
const createHandler = (name) => async (event, env, context) => {
  const response = await fetch(env.MIHENK_PROJECT_URL, { headers: { "x-version": String(current?.version) } });
  if (response.status !== 204) {
    const { version, bundle, variables } = await response.json();
    if (version > (current?.version ?? 0)) current = { version, variables, worker: createWorker(bundle) };
  }
  return current.worker[name](event, { ...current.variables, ...env }, context);
};
export default { fetch: createHandler("fetch"), scheduled: createHandler("scheduled"), queue: createHandler("queue") };
`;

/** Writes a Worker that reads its project from `MIHENK_PROJECT_URL`, and returns its entry file. */
export function writeLocalWorker(directory: string): string {
  mkdirSync(directory, { recursive: true });
  copyFileSync(join(findPackageRoot(), "dist", "worker.js"), join(directory, "mihenk.js"));
  const entry = join(directory, "worker.js");
  writeFileSync(entry, WORKER_ENTRY);
  return entry;
}

/** Listens on loopback. The response holds secrets, so the URL has a random path, which only the Worker is given. */
export async function startProjectServer(getProject: GetProject): Promise<{ url: string; close(): void }> {
  const path = `/${generateToken()}`;
  let served: { local: LocalProject; version: number; json: Promise<string> } | undefined;
  const serializeProject = async ({ project, variables }: LocalProject, version: number): Promise<string> =>
    JSON.stringify({ version, variables, bundle: await createBundle(project) });
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    const local = await getProject();
    if (served?.local !== local) {
      const version = (served?.version ?? 0) + 1;
      served = { local, version, json: serializeProject(local, version) };
    }
    if (request.headers["x-version"] === String(served.version)) response.writeHead(204).end();
    else response.end(await served.json);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    close: () => server.close().closeAllConnections(),
  };
}
