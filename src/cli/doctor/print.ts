import type { DoctorResult } from "../../core/deploy/doctor-result.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";
import { EXIT } from "../command.ts";
import { applyStyle, stripControlCharacters } from "../terminal.ts";

const COLOURS = { ok: "green", warn: "yellow", fail: "red" } as const;

/** Prints each result as it arrives, and returns the exit status. */
export async function printResults(results: AsyncIterable<DoctorResult>, secrets: Secrets): Promise<number> {
  let status: number = EXIT.passed;
  for await (const { state, subject, message } of results) {
    const label = applyStyle("bold", stripControlCharacters(subject));
    console.log(
      `${applyStyle(COLOURS[state], state.padEnd(4))}  ${label}: ${stripControlCharacters(secrets.redact(message))}`,
    );
    if (state === "fail") status = EXIT.failed;
  }
  return status;
}
