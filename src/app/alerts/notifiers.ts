import { getRouteFilter, type Route } from "../../core/alerts/routing.ts";
import type { NotifierConfig } from "../../core/config/notify.ts";
import { hashContent } from "../../core/hash.ts";
import { listSecretNames } from "../../core/secrets/secrets.ts";
import type { App } from "../app.ts";

export type Notifier = Route & { config: NotifierConfig };

/**
 * The default id derives from the destination, so reordering the config keeps it. A literal destination is hashed, as
 * it is secret.
 */
async function getNotifierId(config: NotifierConfig): Promise<string> {
  const destination = config.type === "pagerduty" ? config.routingKey : config.url;
  const [secret] = listSecretNames(destination);
  const label = destination === `\${${secret}}` ? secret : (await hashContent(destination)).slice(0, 8);
  return config.name ?? `${config.type}:${label}`;
}

export const listNotifiers = ({ project }: App): Promise<Notifier[]> =>
  Promise.all(
    project.config.notify.map(async (config) => ({
      id: await getNotifierId(config),
      ...getRouteFilter(config),
      groups: config.type === "slack",
      transcripts: config.transcripts,
      config,
    })),
  );
