import { Cron } from "croner";
import { getErrorMessage } from "../../core/errors.ts";

const EVERY_MINUTE = "* * * * *";

/** Calls the Worker's `scheduled` handler now and at each minute, which workerd never does by itself. */
export async function startCron(url: string, signal: AbortSignal): Promise<void> {
  const triggerTick = async (): Promise<void> => {
    try {
      const response = await fetch(`${url}/cdn-cgi/local/scheduled?${new URLSearchParams({ cron: EVERY_MINUTE })}`, {
        signal,
      });
      const outcome = await response.text();
      if (!response.ok) throw new Error(outcome);
    } catch (error) {
      if (!signal.aborted) console.error(`A tick failed (${getErrorMessage(error)}). The next is in a minute.`);
    }
  };
  const cron = new Cron(EVERY_MINUTE, { unref: true }, triggerTick);
  signal.addEventListener("abort", () => cron.stop());
  await triggerTick();
}
