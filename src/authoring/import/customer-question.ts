// Without an HTTP provider, a prompt went to a model or a script, but the case goes to a bot with its own instructions.
import { findHistoryVariable, parseHistory } from "./history.ts";
import { createDifferenceNote, createLostNote, type ImportNote } from "./notes.ts";
import type { Prompt, Question } from "./prompts.ts";
import type { TestRow } from "./read-tests.ts";
import { listTemplateVariables } from "./template.ts";

/** Returns `question` without the prompt's text around `questionVariable`. Notes that, or that the text stays. */
export function removeInstructions(
  question: Question,
  { source, template }: Prompt,
  { vars }: TestRow,
  questionVariable: string | undefined,
  notes: ImportNote[],
): Question {
  const ask = question.ask.trim();
  if (Object.values(vars).some((value) => String(value).trim() === ask)) return question;
  const value = questionVariable === undefined ? undefined : vars[questionVariable];
  if (typeof value !== "string" || !value.trim() || !ask.includes(value.trim())) {
    const message = `no variable is clearly the customer's question, so the prompt is asked with any instructions in it: see --prompt`;
    notes.push(createDifferenceNote(source, message));
    return question;
  }
  const message = `only "${questionVariable}" is asked: the text around it is taken as the model's instructions. To keep it, pass it as --prompt`;
  notes.push(createDifferenceNote(source, message));
  const historyVariable = findHistoryVariable(vars);
  for (const name of listTemplateVariables(template))
    if (
      name !== questionVariable &&
      name !== historyVariable &&
      name in vars &&
      !["", "[]"].includes(String(vars[name]))
    )
      notes.push(
        createLostNote(source, `the variable "${name}" of the model's instructions: the bot must know it by itself`),
      );
  return { ...question, ask: value };
}

/** Returns `question` with the test's history variable as its `history`, or notes that it cannot be read. */
export function addHistory(question: Question, { test, vars }: TestRow, name: string, notes: ImportNote[]): Question {
  const history = parseHistory(vars[name]);
  if (!history) {
    notes.push(
      createLostNote(test, `the variable "${name}": it is not a list of a user's and an assistant's messages`),
    );
    return question;
  }
  // Some tests list the question as the last message too.
  if (history.at(-1)?.user === question.ask) history.pop();
  return history.length > 0 ? { history: [...(question.history ?? []), ...history], ask: question.ask } : question;
}
