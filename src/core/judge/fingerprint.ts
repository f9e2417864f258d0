import type { JudgeConfig } from "../config/judge.ts";
import { hashContent } from "../hash.ts";
import { INSTRUCTIONS } from "./prompt.ts";
import { QUESTION_TEXTS } from "./questions.ts";

/** Hashes the settings, instructions and questions that can change a verdict. */
export async function computeJudgeFingerprint({
  type,
  model,
  thinking,
  maxOutputTokens,
}: JudgeConfig): Promise<string> {
  return (await hashContent([type, model, thinking, maxOutputTokens, INSTRUCTIONS, QUESTION_TEXTS])).slice(0, 12);
}

export const findMostCommonVersion = (versions: readonly (string | null)[]): string | undefined =>
  [...Map.groupBy(versions.filter(Boolean), String)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];

/** Adds the version that the service really used, which can change under the same model name. */
export function formatServedFingerprint(fingerprint: string, versions: readonly (string | null)[]): string | undefined {
  const version = findMostCommonVersion(versions);
  return version && `${fingerprint}@${version}`;
}
