import type { Alert } from "./alert.ts";

export interface Links {
  /** The dashboard's address, where it is known. */
  base: string | undefined;
  /** Replaces the built-in runbook. */
  runbook: string | undefined;
}

export const buildPageUrl = ({ base }: Pick<Links, "base">, ...path: string[]): string | undefined =>
  base && [base, ...path.map(encodeURIComponent)].join("/");

export function buildAlertLinks(alert: Alert, links: Links): { run?: string; alerts?: string; runbook?: string } {
  const runbook = links.runbook?.split("#")[0] ?? buildPageUrl(links, "runbook");
  return {
    run: alert.run === null ? undefined : buildPageUrl(links, "runs", alert.run),
    runbook: runbook && `${runbook}#${alert.kind}`,
    alerts: buildPageUrl(links, "alerts"),
  };
}
