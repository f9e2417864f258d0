import { timingSafeEqual } from "hono/utils/buffer";
import type { App } from "../app/app.ts";
import type { Caller } from "../app/queries/index.ts";
import type { Config } from "../core/config/config.ts";
import { listSecretNames, type Secrets } from "../core/secrets/secrets.ts";

const SECRET_NAMES = { read: "MIHENK_READ_TOKEN", write: "MIHENK_TOKEN" } as const;

export interface Credential {
  /** A role, or `access:NAME`. */
  id: string;
  /** The secret or the config key that holds `token`, for error messages. */
  source: string;
  token: string;
  caller: Caller;
}

const MIN_LENGTH = 16;
const SEQUENCES = [
  "01234567890123456789012345678901234567890",
  "abcdefghijklmnopqrstuvwxyz",
  "qwertyuiopasdfghjklzxcvbnm",
];
const PLACEHOLDERS = /changeme|replaceme|password|your(secret)?token|yoursecret|mihenktoken/g;

/** Why `token` is too weak, as a phrase that follows the secret's name. It reveals no part of the token. */
export function describeTokenWeakness(token: string): string | undefined {
  if (token.length < MIN_LENGTH) return `is shorter than ${MIN_LENGTH} characters`;
  const normalized = token.toLowerCase().replace(/[\s_.-]/g, "");
  const isRepeated =
    new Set(normalized).size < 5 ||
    (normalized + normalized).indexOf(normalized, 1) <= Math.min(8, normalized.length / 2);
  const isSequence = SEQUENCES.some((sequence) => sequence.includes(normalized));
  const rest = normalized.replace(PLACEHOLDERS, "");
  const isPlaceholder = rest !== normalized && rest.replace(/\d+\W*$/, "").length < 8;
  return isRepeated || isSequence || isPlaceholder
    ? "is easy to guess (a repeat, a sequence or a placeholder)"
    : undefined;
}

/** Every token that is set, least privileged first, so that a value that is set twice grants the lesser access. */
export function listConfiguredCredentials({ access }: Pick<Config, "access">, secrets: Secrets): Credential[] {
  const scoped = access.flatMap(({ name, token, suites }): Credential[] => {
    const secretNames = listSecretNames(token);
    if (secretNames.some((secretName) => secrets.get(secretName) === undefined)) return [];
    const source = secretNames[0] ?? `The token of the access entry "${name}"`;
    return [{ id: `access:${name}`, source, token: secrets.fill(token).trim(), caller: { role: "read", suites } }];
  });
  const unscoped = (["read", "write"] as const).flatMap((role): Credential[] => {
    const token = secrets.get(SECRET_NAMES[role]);
    return token ? [{ id: role, source: SECRET_NAMES[role], token, caller: { role } }] : [];
  });
  return [...scoped, ...unscoped];
}

/** Omits weak tokens, and a value that several access entries share, which would show one customer another's suites. */
export function listCredentials(config: Pick<Config, "access">, secrets: Secrets): Credential[] {
  return [...Map.groupBy(listConfiguredCredentials(config, secrets), ({ token }) => token)].flatMap(
    ([token, holders]) => (describeTokenWeakness(token) || holders[1]?.caller.suites ? [] : holders.slice(0, 1)),
  );
}

/** The token misconfiguration and its remedy, for 401 responses and the login page. */
export function describeTokenMisconfiguration(secrets: Secrets): string | undefined {
  for (const name of [SECRET_NAMES.write, SECRET_NAMES.read]) {
    const token = secrets.get(name);
    const problem = token ? describeTokenWeakness(token) : name === SECRET_NAMES.write && "is not set";
    if (problem) {
      return `${name} ${problem}; requests that need it return 401. Generate one with "openssl rand -hex 24" and set it with "wrangler secret put ${name}".`;
    }
  }
  return undefined;
}

export async function authenticateToken({ project, secrets }: App, candidate: string): Promise<Credential | undefined> {
  for (const credential of listCredentials(project.config, secrets))
    if (await timingSafeEqual(credential.token, candidate)) return credential;
  return undefined;
}
