import { getKeyValue } from "../../adapters/d1/key-value.ts";
import type { Links } from "../../core/alerts/links.ts";
import type { App } from "../app.ts";

/** Substitutes secrets in an optional setting. Returns undefined if one of them is not set. */
export function tryFillSecrets(app: App, template: string | undefined): string | undefined {
  try {
    return app.secrets.fill(template);
  } catch {
    return undefined;
  }
}

/** Returns the dashboard's URL without a trailing slash. */
export async function getBaseUrl(app: App): Promise<string | undefined> {
  const url =
    tryFillSecrets(app, app.project.config.publicUrl) ??
    app.secrets.get("MIHENK_URL") ??
    (await getKeyValue<string>(app.db, "origin"));
  return url?.replace(/\/+$/, "");
}

export const loadLinks = async (app: App): Promise<Links> => ({
  base: await getBaseUrl(app),
  runbook: tryFillSecrets(app, app.project.config.runbookUrl),
});
