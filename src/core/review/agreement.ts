import * as z from "zod";
import { computeWilsonInterval } from "../stats/wilson.ts";
import type { LabelOutcome } from "./label.ts";

const rateSchema = z
  .object({ rate: z.number(), low: z.number(), high: z.number() })
  .nullable()
  .describe("With its 95% Wilson interval; null where there is nothing to count");
export type Rate = z.infer<typeof rateSchema>;

export const agreementSchema = z.object({
  matrix: z.object({
    truePass: z.number(),
    falseFail: z.number().describe("Labelled pass, judged fail"),
    falsePass: z.number().describe("Labelled fail, judged pass"),
    trueFail: z.number(),
  }),
  agreement: rateSchema,
  kappa: z.number().nullable().describe("Cohen's kappa; null where labels and verdicts are all one outcome"),
  truePassRate: rateSchema,
  trueFailRate: rateSchema,
  errors: z.number().describe("Examples with no usable verdict. They are in none of the rates"),
});
export type Agreement = z.infer<typeof agreementSchema>;

export interface LabelVerdictPair {
  label: LabelOutcome;
  outcome: LabelOutcome | "error";
}

const computeRate = (hits: number, total: number): Rate =>
  total ? { rate: hits / total, ...computeWilsonInterval(hits, total) } : null;

export function computeAgreement(pairs: readonly LabelVerdictPair[]): Agreement {
  const countPairs = (label: LabelOutcome, outcome: LabelOutcome): number =>
    pairs.filter((pair) => pair.label === label && pair.outcome === outcome).length;
  const [truePass, falseFail] = [countPairs("pass", "pass"), countPairs("pass", "fail")];
  const [falsePass, trueFail] = [countPairs("fail", "pass"), countPairs("fail", "fail")];
  const [passes, fails] = [truePass + falseFail, falsePass + trueFail];
  // The denominator of kappa with the fractions multiplied out, so that only the final division leaves the integers.
  const expectedDisagreement = passes * (falseFail + trueFail) + fails * (truePass + falsePass);
  return {
    matrix: { truePass, falseFail, falsePass, trueFail },
    agreement: computeRate(truePass + trueFail, passes + fails),
    kappa: expectedDisagreement ? (2 * (truePass * trueFail - falseFail * falsePass)) / expectedDisagreement : null,
    truePassRate: computeRate(truePass, passes),
    trueFailRate: computeRate(trueFail, fails),
    errors: pairs.length - passes - fails,
  };
}
