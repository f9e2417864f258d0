import type { Usage } from "../../core/budget/usage.ts";
import type { Message } from "../../core/config/message.ts";
import type { TargetConfig } from "../../core/config/target.ts";
import { TrialError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import type { Runtime } from "../../core/runtime.ts";
import { isCredential } from "../../core/secrets/credentials.ts";
import { buildCookieHeader, type ReceivedCookie, registerCookieSecret } from "./cookies.ts";
import { findScalar } from "./json-path.ts";
import { fillRequest, type OutgoingRequest, type RequestTemplate } from "./request.ts";
import { sendRequest, type TargetResponse } from "./send.ts";
import type { PlaceholderResolver } from "./template.ts";

/** The Worker's bindings, for a target that names a service in place of a URL. */
export type Bindings = Readonly<Record<string, unknown>>;

export type RequestStep = "setup" | "question" | "teardown";
export const STEP_LABELS: Record<RequestStep, string> = {
  setup: "The set-up request",
  question: "The target",
  teardown: "The teardown request",
};

/** A request and its response, both unredacted. */
export interface RecordedCall {
  step: RequestStep;
  request: OutgoingRequest;
  answer?: TargetResponse;
}

/** The state of one conversation. It is persisted, so property names must not change. */
export type SessionState = {
  id: string;
  /** Whether any request was sent, so that teardown may be needed. */
  used: boolean;
  saved: Record<string, string | number>;
  cookies: ReceivedCookie[];
  /** Raw bot messages by history index, for `history.resend`. */
  resent: Record<string, Json>;
  /** Number of completed set-up requests. */
  setUp: number;
  /** Progress and usage of a history replay. The usage is reported with the next reply. */
  replay: { history: Message[]; usages: (Usage | null)[] };
};

export interface Session {
  state: SessionState;
  call(step: RequestStep, template: RequestTemplate, values?: PlaceholderResolver): Promise<TargetResponse>;
  /** Saves values for later requests. Returns the first name in `sources` that still has no value. */
  save(sources: Record<string, string>, answer: TargetResponse, document: Json): string | undefined;
}

export interface SessionSetup {
  runtime: Runtime;
  config: TargetConfig;
  bindings: Bindings;
  onCall?(call: RecordedCall): void;
}

function selectFetch({ runtime, config: { service, url }, bindings }: SessionSetup, toBot: boolean): Runtime["fetch"] {
  const binding = bindings[service ?? ""] as Pick<Runtime, "fetch"> | undefined;
  if (toBot && binding?.fetch) return (input, init) => binding.fetch(input, init);
  if (url || !toBot) return runtime.fetch;
  throw new TrialError(
    "config",
    `There is no service binding ${service} here. A deployed Worker needs it under [[services]] in wrangler.toml; on this machine, give the target a "url" as well.`,
  );
}

export function openSession(setup: SessionSetup, runId: string, savedState?: Json): Session {
  const { runtime, config } = setup;
  const { secrets } = runtime;
  const state = (structuredClone(savedState) as SessionState | undefined) ?? {
    id: runtime.uuid(),
    used: false,
    saved: {},
    cookies: [],
    resent: {},
    setUp: 0,
    replay: { history: [], usages: [] },
  };
  const registerSavedSecret = (name: string): void => {
    const fromLogin = config.setup.some(({ save }) => name in save);
    const value = String(state.saved[name]);
    if (fromLogin || isCredential(name, value)) secrets.add(name, value);
  };
  // Registers the secrets of a session restored from another invocation.
  for (const name of Object.keys(state.saved)) registerSavedSecret(name);
  for (const cookie of state.cookies) registerCookieSecret(cookie, secrets);

  return {
    state,
    async call(step, template, resolveValue) {
      const fetch = selectFetch(setup, template.toBot);
      let uuid: string | undefined;
      const request = fillRequest(template, (name) => {
        if (name === "run") return runId;
        if (name === "session") return state.id;
        if (name !== "uuid") return state.saved[name] ?? resolveValue?.(name);
        uuid ??= runtime.uuid();
        return uuid;
      });
      const cookie = state.cookies.length > 0 && (await buildCookieHeader(state.cookies, request.url));
      if (cookie) request.headers.cookie = [request.headers.cookie, cookie].filter(Boolean).join("; ");
      const call: RecordedCall = { step, request };
      setup.onCall?.(call);
      state.used = true;
      const framing = step === "question" ? config.reply : ({ format: "auto" } as const);
      call.answer = await sendRequest(runtime, request, {
        fetch,
        framing,
        timeoutMs: config.timeout,
        subject: STEP_LABELS[step],
      });
      for (const header of call.answer.headers.getSetCookie()) {
        const received = { header, url: request.url, at: runtime.now() };
        registerCookieSecret(received, secrets);
        if (config.cookies !== false) state.cookies.push(received);
      }
      return call.answer;
    },
    save(sources, { headers }, document) {
      for (const [name, source] of Object.entries(sources)) {
        const value = findScalar(source, headers, document);
        if (value === undefined) continue;
        state.saved[name] = value;
        registerSavedSecret(name);
      }
      return Object.keys(sources).find((name) => !Object.hasOwn(state.saved, name));
    },
  };
}
