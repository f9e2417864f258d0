// Which notifier receives which alert. The Worker, `deploy` and `doctor` share these rules.
import type { NotifierConfig } from "../config/notify.ts";
import type { Project } from "../config/project.ts";
import type { Alert, TrackedAlert } from "./alert.ts";
import { getLostMessages } from "./lost-messages.ts";

export interface RouteFilter {
  suites?: string[];
  /** True takes only alerts that mention on-call, false only the others. */
  onCall?: boolean;
}

export interface Route extends RouteFilter {
  /** Routes to one destination share its id. */
  id: string;
  /** Whether one message may hold several alerts. */
  groups: boolean;
  transcripts?: boolean;
}

export function getRouteFilter({ type, suites, onCall }: NotifierConfig): RouteFilter {
  // Whatever reaches PagerDuty may wake someone.
  const setting = onCall ?? (type === "pagerduty" ? true : "any");
  return { suites, onCall: setting === "any" ? undefined : setting };
}

/** A null `suite` is the whole monitor, which only a route without `suites` receives. */
export const isSuiteRouted = ({ suites }: RouteFilter, suite: string | null): boolean =>
  !suites || (suite !== null && suites.includes(suite));

export const isRouted = (filter: RouteFilter, { suite, onCall }: Pick<Alert, "suite" | "onCall">): boolean =>
  isSuiteRouted(filter, suite) && (filter.onCall ?? onCall) === onCall;

export const hasPageRoute = (notifiers: readonly NotifierConfig[], suite: string | null): boolean =>
  notifiers.some((notifier) => isRouted(getRouteFilter(notifier), { suite, onCall: true }));

/** The scheduled suites whose pages no notifier takes. */
export const getUnroutedSuites = ({ config, suites }: Pick<Project, "config" | "suites">): string[] =>
  suites
    .filter(({ name, schedule, probe }) => (schedule ?? probe) && !hasPageRoute(config.notify, name))
    .map(({ name }) => name);

/** `notifier-failed` ignores `onCall`, because the notifier that failed may be the only one that takes pages. */
export function isRecipient(route: Route, alert: TrackedAlert): boolean {
  if (alert.kind !== "notifier-failed") return isRouted(route, alert);
  if (alert.causes.some(({ id }) => id === route.id)) return false;
  return !route.suites || getLostMessages(alert, route.suites).length > 0;
}

/** The ids of the notifiers that take pages and receive `alert` as one. */
export function getPageRecipients(routes: readonly Route[], alert: TrackedAlert): string[] {
  const isPageFor = ({ suites }: Route): boolean =>
    alert.kind === "notifier-failed" && suites
      ? getLostMessages(alert, suites).some(({ onCall }) => onCall)
      : alert.onCall;
  const recipients = routes.filter((route) => route.onCall !== false && isPageFor(route) && isRecipient(route, alert));
  return [...new Set(recipients.map(({ id }) => id))];
}

/** What one notifier may be shown. `suites` is undefined where it takes every suite. */
export interface Visibility {
  suites?: string[];
  transcripts: boolean;
}

/** Over all routes with this id: the union of `suites`, and the strictest `transcripts`. */
export function getVisibility(routes: readonly Route[], notifier: string): Visibility {
  const matching = routes.filter(({ id }) => id === notifier);
  return {
    suites: matching.every(({ suites }) => suites) ? matching.flatMap(({ suites = [] }) => suites) : undefined,
    transcripts: matching.every(({ transcripts }) => transcripts !== false),
  };
}
