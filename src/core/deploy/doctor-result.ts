import * as z from "zod";
import { getErrorMessage } from "../errors.ts";

export const MAX_SUBJECT_CHARS = 300;

const doctorResultSchema = z.object({
  state: z.enum(["ok", "warn", "fail"]).describe("Only `fail` changes the exit status of `doctor` and `deploy`"),
  subject: z.string(),
  message: z.string(),
});
export type DoctorResult = z.infer<typeof doctorResultSchema>;

export const doctorReportSchema = z.object({
  build: z.string().nullable().describe("A hash of the Worker's code, config and suites"),
  subjects: z.array(z.string()).describe("Everything that this Worker can check"),
  results: z.array(doctorResultSchema).describe("Empty if no subject was given"),
});
export type DoctorReport = z.infer<typeof doctorReportSchema>;

export type DoctorReporter = (state: DoctorResult["state"], message: string) => void;
export type DoctorCheck = (report: DoctorReporter) => Promise<void> | void;

/** Collects what `runCheck` reports about `subject`. A thrown error is recorded as a failure. */
export async function collectResults(subject: string, runCheck: DoctorCheck): Promise<DoctorResult[]> {
  const results: DoctorResult[] = [];
  const report: DoctorReporter = (state, message) => results.push({ state, subject, message });
  try {
    await runCheck(report);
  } catch (error) {
    report("fail", getErrorMessage(error));
  }
  return results;
}
