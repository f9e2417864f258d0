import type { Secrets } from "./secrets/secrets.ts";

/** Sent with every request: workerd sends none by default, and some firewalls refuse such requests. */
export const USER_AGENT = "mihenk";

/** Everything that differs between the Worker, the command line and a test. */
export interface Runtime {
  now(): number;
  sleep(ms: number): Promise<void>;
  /** A new unguessable id. */
  uuid(): string;
  fetch: typeof fetch;
  secrets: Secrets;
}

export const createSystemRuntime = (secrets: Secrets): Runtime => ({
  now: () => Date.now(),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  uuid: () => crypto.randomUUID(),
  fetch: (input, init) => fetch(input, init),
  secrets,
});
