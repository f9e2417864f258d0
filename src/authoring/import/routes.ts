// promptfoo fills a request with any of a test's variables, and Mihenk only with the question. So tests that
// differ in another variable of the request, or in their question's shape, go to different targets.

import { listStrings } from "../../core/json.ts";
import type { CredentialExtractor } from "./credential-extractor.ts";
import { findHistoryVariable, isStandardHistory, parseHistory } from "./history.ts";
import { createDifferenceNote, createLostNote, type ImportNote, UnsupportedError } from "./notes.ts";
import type { QuestionShape } from "./prompts.ts";
import { convertProviderToTarget, type Provider, type RawTarget } from "./provider.ts";
import { findQuestionVariable, guessQuestionVariable } from "./question-variable.ts";
import type { Vars } from "./template.ts";

const MAX_TARGETS = 20;

export interface Route {
  provider?: Provider;
  /** The variable that is sent in place of the prompt, if one is. */
  questionVariable?: string;
  /** The variable that the request sends as Mihenk sends `{{history}}`, if one is. */
  historyVariable?: string;
  getTarget(vars: Vars, shape: QuestionShape): RawTarget | undefined;
}

/** Used when no provider converts, so that the cases are still imported. */
export const NO_ROUTE: Route = { getTarget: () => undefined };

/** Whether `pattern` follows `name` at the start of an expression in the request. */
const hasExpression = ({ request }: Provider, name: string, pattern: string): boolean =>
  listStrings(request).some((text) => new RegExp(String.raw`\{\{-?\s*${RegExp.escape(name)}\s*${pattern}`).test(text));

function findSentHistoryVariable(provider: Provider, allVars: Vars[]): string | undefined {
  const names = new Set(allVars.map(findHistoryVariable));
  return provider.uses.find(
    (name) =>
      names.has(name) &&
      hasExpression(provider, name, String.raw`(?:\||-?\}\})`) &&
      allVars.every((vars) => isStandardHistory(vars[name])),
  );
}

export function createRoute(
  provider: Provider,
  allVars: Vars[],
  credentials: CredentialExtractor,
  notes: ImportNote[],
): Route {
  const { uses, source } = provider;
  const countDistinctValues = (name: string): number => new Set(allVars.map((vars) => JSON.stringify(vars[name]))).size;
  const sentNames = uses.filter((name) => name !== "sessionId" && allVars.some((vars) => name in vars));
  const sentHistory = findSentHistoryVariable(provider, allVars);
  const definedNames = sentNames.filter((name) => name !== sentHistory);
  const clearVariable = uses.includes("prompt") ? "prompt" : findQuestionVariable(definedNames, allVars);
  const isQuestionInHistory = sentHistory && allVars.every((vars) => parseHistory(vars[sentHistory])?.at(-1)?.user);
  const questionVariable =
    clearVariable ??
    (isQuestionInHistory ? sentHistory : guessQuestionVariable(definedNames, allVars)) ??
    definedNames.toSorted((first, second) => countDistinctValues(second) - countDistinctValues(first))[0];
  if (!questionVariable) throw new UnsupportedError("its request sends neither the prompt nor a variable");
  if (!clearVariable && definedNames.some((name) => name !== questionVariable))
    notes.push(
      createDifferenceNote(source, `"${questionVariable}" is taken as the question among the request's variables`),
    );
  const historyVariable = sentHistory === questionVariable ? undefined : sentHistory;
  const getVariantKey = (vars: Vars): string =>
    JSON.stringify(definedNames.map((name) => name !== questionVariable && vars[name]));
  const variants = new Map(allVars.map((vars) => [getVariantKey(vars), vars]));
  const varyingNames = definedNames
    .filter((name) => name !== questionVariable && countDistinctValues(name) > 1)
    .join(", ");
  if (uses.includes("sessionId"))
    notes.push(createDifferenceNote(source, "sessionId is now an id that is new for each trial"));
  if (/^https?:\/\/[^/?]*@/i.test(provider.request.url))
    notes.push(
      createDifferenceNote(source, "the URL's login moved to a header: its secret is user:password in base64"),
    );
  for (const name of uses)
    if (
      ![...sentNames, questionVariable, "sessionId"].includes(name) &&
      !hasExpression(provider, name, String.raw`\|\s*d(?:efault)?\(`)
    )
      notes.push(createLostNote(source, `the request's variable "${name}", which no test sets: it is sent empty`));
  const tooMany = variants.size > MAX_TARGETS;
  if (tooMany)
    notes.push(createLostNote(source, `each test's own ${varyingNames}: every request sends the first test's`));
  else if (variants.size > 1)
    notes.push(createDifferenceNote(source, `there is a target and a suite for each value of ${varyingNames}`));
  const targets = new Map<string, RawTarget>();
  const getTarget = (testVars: Vars, shape: QuestionShape): RawTarget => {
    const vars = (tooMany && allVars[0]) || testVars;
    const key = shape + getVariantKey(vars);
    const filled = {
      ...vars,
      sessionId: "{{session}}",
      ...(historyVariable && { [historyVariable]: "{{history}}" }),
      [questionVariable]: `{{${shape}}}`,
    };
    const target = targets.get(key) ?? convertProviderToTarget(provider, filled, credentials, notes);
    if (shape === "messages" && hasExpression(provider, "prompt", String.raw`\|\s*dump`))
      notes.push(createDifferenceNote(source, "a list of messages is now sent as a list, and not as JSON in a text"));
    targets.set(key, target);
    return target;
  };
  // Convert eagerly, so that an unsupported request skips only its provider and every credential is extracted.
  for (const vars of variants.values()) getTarget(vars, "message");
  return { provider, questionVariable, historyVariable, getTarget };
}
