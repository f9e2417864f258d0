import type { Project } from "../config/project.ts";
import { listStrings } from "../json.ts";
import { type Alert, mapFailureText } from "./alert.ts";
import { createPersonalDataMasker } from "./personal-data.ts";

/** A value that was cut off with its text can no longer be recognised, so what is left of it goes. */
const dropCutValues = (text: string): string => text.replace(/(\d[\d\s().-]{5,40}|[\w.+-]{1,64}@[\w.-]{0,64})…/g, "…");

/** Masks personal data in all text from the bot or the judge, except values that the case or `knowledge` holds. */
export function maskAlert(alert: Alert, { config, suites }: Project): Alert {
  const knowledge = config.targets[alert.target ?? ""]?.knowledge ?? [];
  const cases = suites.find(({ name }) => name === alert.suite)?.cases ?? [];
  function createMasker(ids: ReadonlySet<string>): (text: string) => string {
    const scripts = cases.filter(({ id }) => ids.has(id)).map(({ script }) => script);
    const mask = createPersonalDataMasker([...knowledge, ...listStrings(scripts)]);
    return (text) => mask(dropCutValues(text));
  }
  return {
    ...alert,
    summary: createMasker(new Set(alert.cases))(alert.summary),
    failures: alert.failures.map((failure) => mapFailureText(failure, createMasker(new Set([failure.case])))),
  };
}
