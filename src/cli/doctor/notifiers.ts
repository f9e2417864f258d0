import { once } from "node:events";
import { connect } from "node:net";
import { sendNotification } from "../../adapters/notifiers/index.ts";
import type { NotifierConfig } from "../../core/config/notify.ts";
import type { DoctorReporter } from "../../core/deploy/doctor-result.ts";
import { getErrorMessage } from "../../core/errors.ts";
import type { Runtime } from "../../core/runtime.ts";

const CONNECT_TIMEOUT_MS = 5000;

export const formatDeliveryError = (error: string): string =>
  `${error}. Check its URL or key, and that its channel or service still exists.`;

/** Unless asked to send, only opens a connection, so that nobody is paged. */
export async function checkNotifierConnection(
  runtime: Runtime,
  notifier: NotifierConfig,
  send: boolean,
  report: DoctorReporter,
): Promise<void> {
  const { url: address } = runtime.secrets.fill(notifier);
  if (send) {
    const notification = {
      id: runtime.uuid(),
      createdAt: runtime.now(),
      message: { type: "test" } as const,
      links: { base: undefined, runbook: undefined },
    };
    const deliveryError = await sendNotification(runtime, notifier, notification);
    return deliveryError
      ? report("fail", formatDeliveryError(deliveryError.error))
      : report("ok", "accepted a test message");
  }
  if (address === undefined) return report("ok", "its secrets are set; add --send to send a test message");
  const url = URL.parse(address);
  if (!url?.protocol.startsWith("http")) return report("fail", "Its url is not a URL. It must start with https://.");
  const socket = connect(Number(url.port || (url.protocol === "https:" ? 443 : 80)), url.hostname);
  await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) }).then(
    () => report("ok", "its host is reachable; add --send to send a test message"),
    (error) => report("fail", `Its host cannot be reached (${getErrorMessage(error)}). Check its url.`),
  );
  socket.destroy();
}
