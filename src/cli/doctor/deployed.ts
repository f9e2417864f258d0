import { setTimeout } from "node:timers/promises";
import type { Page } from "../../adapters/d1/db.ts";
import type { Alert } from "../../core/alerts/alert.ts";
import type { Delivery } from "../../core/alerts/message.ts";
import type { DoctorReporter } from "../../core/deploy/doctor-result.ts";
import type { Run } from "../../core/run/records.ts";
import type { ApiClient } from "../api-client.ts";
import { formatDeliveryError } from "./notifiers.ts";

const DELIVERY_POLLS = 30;

/** Sends test messages from the Worker, whose secrets and network may differ from the local ones. */
async function sendTests(api: ApiClient, report: DoctorReporter): Promise<void> {
  const ids = (await api.post<Page<{ id: string }>>("/api/notifiers/test")).items.map(({ id }) => id);
  let tests: Delivery[] = [];
  for (let poll = 0; poll < DELIVERY_POLLS; poll += 1) {
    tests = (await api.get<Page<Delivery>>("/api/deliveries?limit=200")).items.filter(({ id }) => ids.includes(id));
    if (tests.every(({ state, error }) => state !== "pending" || error)) break;
    await setTimeout(500);
  }
  for (const { notifier, state, error } of tests) {
    if (state === "sent") report("ok", `${notifier} accepted a test message`);
    else
      report(
        "fail",
        `${notifier}: ${error ? formatDeliveryError(error) : "The test was not sent. Check that the queue has its consumer."}`,
      );
  }
}

/** Checks ticks, runs and alerts, which a Worker does not have yet in its first minutes. */
export async function checkMonitoring(
  url: string,
  api: ApiClient,
  send: boolean,
  report: DoctorReporter,
): Promise<void> {
  const healthy = (await fetch(new URL("/health", url))).ok;
  if (healthy) report("ok", "ticks and due runs are happening");
  else
    report(
      "fail",
      "Ticks or due runs have stopped, or a page cannot reach a notifier: the dashboard's overview says which. A new cron trigger can take 15 minutes to start; after that, read the Worker's logs, or have an outside scheduler POST /api/tick.",
    );

  const [latest] = (await api.get<Page<Run>>("/api/runs?monitor=true&limit=1")).items;
  if (!latest) report("warn", "No monitor run has happened yet.");
  for (const { kind, suite, summary } of await api.list<Alert>("/api/alerts?state=firing")) {
    report(
      kind === "monitor-blind" || kind === "notifier-failed" ? "fail" : "warn",
      `${kind} is firing${suite ? ` for ${suite}` : ""}: ${summary}`,
    );
  }
  if (send) await sendTests(api, report);
}
