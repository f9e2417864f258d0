import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { UsageError } from "../../core/errors.ts";
import { createSystemRuntime, type Runtime } from "../../core/runtime.ts";
import { createSecrets, listSecretNames } from "../../core/secrets/secrets.ts";

export type Variables = Record<string, string | undefined>;

export const getVariablesFile = (configFile: string): string => join(dirname(configFile), ".dev.vars");

/** Merges the environment over the `.dev.vars` in the config's directory. */
export function readVariables(configFile: string): Variables {
  const file = getVariablesFile(configFile);
  return { ...(existsSync(file) && parseEnv(new TextDecoder().decode(readFileSync(file)))), ...process.env };
}

/** Throws if a `${NAME}` in `config` is not set, before any paid call. */
export function requireSecrets(config: unknown, variables: Variables): void {
  const missing = listSecretNames(config).filter((name) => !variables[name]?.trim());
  if (missing.length > 0)
    throw new UsageError(
      `Not set: ${missing.join(", ")}. Put each in the environment, or in .dev.vars beside the config.`,
    );
}

export const createLocalRuntime = (config: unknown, variables: Variables): Runtime =>
  createSystemRuntime(createSecrets(config, variables));
