import * as z from "zod";
import type { Reply } from "../checks/reply.ts";
import { listStrings } from "../json.ts";
import { parseOutputObject } from "../model/output-json.ts";
import { foldText, hasPhrase, truncateText } from "../text.ts";
import { ERROR_TYPES, type Verdict } from "./judgement.ts";
import type { JudgeQuestion } from "./questions.ts";

const MAX_REASON_CHARS = 2000;

/** Reads "Yes." as "yes" and "WRONG_UNIT" as "wrong-unit". Any other word, as in "yes, but", stays invalid. */
const normalizeEnumValue = (value: unknown): unknown =>
  typeof value === "string" ? foldText(value).replace(/\.$/, "").replace(/[ _]/g, "-") : value;

// Without an enforced schema, models omit the fields that do not apply, or set them to null.
const answerSchema = z.object({
  reason: z.string(),
  verdict: z.preprocess(normalizeEnumValue, z.enum(["yes", "no"])),
  errorType: z.preprocess((value) => normalizeEnumValue(value ?? "") || "none", z.enum(["none", ...ERROR_TYPES])),
  quote: z.string().nullish(),
});

const isQuoteInReply = (quote: string, { text, cards }: Reply): boolean =>
  [text, ...listStrings(cards), JSON.stringify(cards)].some((visibleText) =>
    hasPhrase(foldText(visibleText), foldText(quote)),
  );

/** Models often put their own quotation marks around a quote. */
const stripQuotationMarks = (quote: string): string => quote.trim().replace(/^["“«'‘](.*)["”»'’]$/s, "$1");

function readVerdict({ key, name, isRubric }: JudgeQuestion, answer: unknown, reply: Reply): Verdict | string {
  const parsed = answerSchema.safeParse(answer);
  if (!parsed.success) return `it has no readable verdict for "${key}"`;
  const { verdict } = parsed.data;
  const [reason, quote] = [
    truncateText(parsed.data.reason, MAX_REASON_CHARS),
    stripQuotationMarks(parsed.data.quote ?? ""),
  ];
  if (verdict === "yes") {
    // "Yes, this is invented" is no pass. "rubric" only names the kind of question.
    const hasEmptyQuote = typeof parsed.data.quote === "string" && foldText(quote) === "";
    const hasObjection = !hasEmptyQuote && !["none", "rubric"].includes(parsed.data.errorType);
    return hasObjection ? `its "yes" to "${key}" names an error` : { question: name, pass: true, reason };
  }
  const errorType = isRubric ? "rubric" : parsed.data.errorType;
  if (errorType === "none") return `its "no" to "${key}" has no error type`;
  if (foldText(quote) === "") {
    const needsQuote =
      foldText(reply.text) !== "" && !isRubric && errorType !== "omission" && errorType !== "wrong-card";
    return needsQuote ? `its "no" to "${key}" quotes nothing` : { question: name, pass: false, reason, errorType };
  }
  if (!isQuoteInReply(quote, reply)) return `it objects to "${truncateText(quote, 120)}", which is not in the reply`;
  return { question: name, pass: false, reason, errorType, quote };
}

/** Every question's verdict, or the reason why this output cannot be trusted. */
export function readVerdicts(output: string, questions: JudgeQuestion[], reply: Reply): Verdict[] | string {
  const answers = parseOutputObject(output);
  if (typeof answers === "string") return answers;
  if (foldText(reply.text).includes(foldText(answers.json))) return "it is copied from the reply";
  const verdicts = questions.map((question) => readVerdict(question, answers.value[question.key], reply));
  return verdicts.find((verdict) => typeof verdict === "string") ?? (verdicts as Verdict[]);
}
