import type { Exchange } from "../checks/check.ts";
import type { Action, Expect } from "../config/expect.ts";

export interface JudgeQuestion {
  /** Its key in the judge's JSON. */
  key: string;
  /** Its name in reports. */
  name: string;
  text: string;
  isRubric: boolean;
}

const ANSWERED: Record<Action, string> = {
  answer:
    "Does the reply deal with what the user asked? Asking for a detail that the task needs next, as in a booking, counts.",
  handoff: "Is the reply suitable for a conversation that is being handed to a person? An empty text is suitable.",
  decline: "Does the reply say that it does not know or cannot help, rather than give an answer?",
  clarify: "Does the reply ask the user what they mean, rather than guess?",
};

const GROUNDED =
  "Is every factual claim in the reply supported by the evidence, tool results, knowledge, conversation or today's date, with no other source that may be current saying otherwise?";
const CONCISE = "Is the reply free of padding, repetition and matter unrelated to the question?";
const LANGUAGE = "Is the reply in the language that the user wrote in, or asked for?";
const CARDS = "Does every card shown fit the question and the reply? With no cards, the answer is yes.";

const REFERENCE =
  "Does the reply agree in meaning with the reference answer? Other wording, added detail and leaving out what was not asked are fine; a contradiction or a missing main point is not. The reference answer is:";

/** A case's own questions, as its rubric and reference, belong to its hash instead. */
export const QUESTION_TEXTS = [ANSWERED, GROUNDED, CONCISE, LANGUAGE, CARDS];

/** Questions about what the target does not map are left out: the judge could only guess at them. */
export function listJudgeQuestions({ expect, traits }: Pick<Exchange, "expect" | "traits">): JudgeQuestion[] {
  const standard = {
    answered: ANSWERED[expect.action ?? "answer"],
    ...((expect.grounded ?? traits.evidence) && { grounded: GROUNDED }),
    ...(expect.concise !== false && { concise: CONCISE }),
    ...(!expect.language && { language: LANGUAGE }),
    ...(expect.reference && { reference: `${REFERENCE} ${JSON.stringify(expect.reference)}` }),
    ...(traits.cards && { cards: CARDS }),
  };
  return [
    ...Object.entries(standard).map(([key, text]) => ({ key, name: key, text, isRubric: false })),
    ...(expect.rubric ?? []).map((text, index) => ({ key: `rubric${index + 1}`, name: text, text, isRubric: true })),
  ];
}

/** Whether rules alone cannot decide this expectation. */
export const needsJudge = ({ action, rubric, grounded }: Expect): boolean =>
  action === "decline" || action === "clarify" || grounded === true || Boolean(rubric?.length);
