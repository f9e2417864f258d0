// What a judging's items refer to: examples in a calibration, trials in a rejudging.

import { getExample } from "../../adapters/d1/labels.ts";
import { isScriptFinished } from "../../core/cases/script.ts";
import type { Exchange } from "../../core/checks/check.ts";
import { NotFoundError } from "../../core/errors.ts";
import { buildExampleTag, type ExampleTag } from "../../core/review/calibration.ts";
import type { TrialTag } from "../../core/review/rejudging.ts";
import { listTranscriptExchanges } from "../../core/review/transcript.ts";
import type { App } from "../app.ts";
import { loadStoredTrial } from "./stored-trial.ts";

export interface JudgingSubject {
  tag: ExampleTag | TrialTag;
  exchanges: Exchange[];
}

/** Undefined for an example that a deploy or a newer label has removed. */
export async function loadExampleSubject(app: App, id: string): Promise<JudgingSubject | undefined> {
  const example = app.project.examples.find((candidate) => candidate.id === id) ?? (await getExample(app.db, id));
  return (
    example && { tag: await buildExampleTag(example), exchanges: listTranscriptExchanges(example).slice(example.from) }
  );
}

/** Undefined if no verdict could change the outcome: a rule decided it, or there is no reply. */
export async function loadTrialSubject(app: App, id: string): Promise<JudgingSubject | undefined> {
  const stored = await loadStoredTrial(app, id).catch((error) => {
    if (!(error instanceof NotFoundError)) throw error;
  });
  if (!stored) return undefined;
  const { trial, script, transcript } = stored;
  const { turns } = transcript;
  if (turns.length === 0 || turns.some(({ checks }) => checks.some((check) => check.outcome !== "pass"))) {
    return undefined;
  }
  const unasked = isScriptFinished(script, turns) ? undefined : turns.length + 1;
  return {
    tag: { trial: id, case: trial.case, original: trial.outcome ?? "error", unasked },
    exchanges: listTranscriptExchanges(transcript),
  };
}
