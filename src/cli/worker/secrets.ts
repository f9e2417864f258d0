import type { Config } from "../../core/config/config.ts";
import { BUILT_IN_SECRETS, createSecrets, listSecretNames } from "../../core/secrets/secrets.ts";
import { describeTokenWeakness, listConfiguredCredentials } from "../../http/auth-token.ts";
import type { Variables } from "../project/env.ts";

/** Returns the Worker's secrets that are set in `local`, except those in `deployedNames`. */
export function collectWorkerSecrets(
  config: Config,
  local: Variables,
  deployedNames: readonly string[] = [],
): Record<string, string> {
  const names = [...listSecretNames(config), ...BUILT_IN_SECRETS].filter((name) => !deployedNames.includes(name));
  return Object.fromEntries(names.map((name) => [name, local[name]?.trim()]).filter(([, value]) => value));
}

/** Reports each token in `secrets` that is weak, or that an access entry shares with another token. */
export function findTokenProblems(config: Config, secrets: Record<string, string>): string[] {
  const credentials = listConfiguredCredentials(config, createSecrets(config, secrets));
  return credentials.flatMap(({ source, token }, index) => {
    const duplicate = credentials.slice(0, index).find((other) => other.caller.suites && other.token === token);
    const problem = describeTokenWeakness(token) ?? (duplicate && `has the same value as ${duplicate.source}`);
    return problem ? [`${source} ${problem}. Make one with "openssl rand -hex 24".`] : [];
  });
}
