import type { Source } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord, type Json, listStrings, parseJson } from "../../core/json.ts";
import { convertTestToCase, listUnsupportedTestKeys, type RawCase } from "./case.ts";
import { CONVERSATION_VARIABLE, mergeConversations } from "./conversations.ts";
import { addHistory, removeInstructions } from "./customer-question.ts";
import type { ImportFiles } from "./files.ts";
import { findHistoryVariable } from "./history.ts";
import {
  createDifferenceNote,
  createLostNote,
  getChildSource,
  getSourceFields,
  type ImportNote,
  tryConvert,
} from "./notes.ts";
import { type Prompt, type Question, type QuestionShape, renderQuestion } from "./prompts.ts";
import { findQuestionVariable, guessQuestionVariable } from "./question-variable.ts";
import { mergeTestOptions, type TestRow } from "./read-tests.ts";
import type { Route } from "./routes.ts";
import { listTemplateVariables } from "./template.ts";

/** The provider-independent parts of a promptfoo config. */
export interface ParsedPromptfooConfig {
  config: Source;
  defaults: Source;
  rows: TestRow[];
  /** Undefined if the config has no prompts. */
  prompts: Prompt[] | undefined;
  /** Whether the prompts went to a model or a script, and so may hold instructions. */
  isModelPrompt: boolean;
  files: ImportFiles;
  validateText(text: string): string;
}

export interface RouteCase {
  row: TestRow;
  /** Equal for the turns of one conversation. */
  conversationKey?: string;
  /** Undefined if the conversion failed, or if the test became a later turn of another case. */
  converted?: { written: RawCase; shape: QuestionShape; notes: ImportNote[] };
}

/** Whether a test's `prompts` or `providers` filter is absent or matches one of `names`. */
function isAllowed(list: Json | undefined, names: string[]): boolean {
  const matchesName = (pattern: string): boolean =>
    names.some(
      (name) => name === pattern || name.startsWith(pattern.endsWith("*") ? pattern.slice(0, -1) : `${pattern}:`),
    );
  return !Array.isArray(list) || list.map(String).some(matchesName);
}

const listVariableNames = (rows: TestRow[]): string[] => [...new Set(rows.flatMap(({ vars }) => Object.keys(vars)))];

/** The variable to ask, for tests that come with no prompt. */
function inferQuestionVariable(source: Source, rows: TestRow[], notes: ImportNote[]): string {
  const [names, allVars] = [listVariableNames(rows), rows.map(({ vars }) => vars)];
  const name = names.length === 1 ? names[0] : findQuestionVariable(names, allVars);
  if (!name) {
    const cause = `There is no prompt, and no variable is clearly the question (${names.join(", ") || "there are none"})`;
    const guess = guessQuestionVariable(names, allVars);
    const expression = guess && (/^[\p{L}_][\p{L}\d_]*$/u.test(guess) ? guess : `vars['${guess}']`);
    const remedy = guess
      ? `If it is "${guess}", which holds the longest text, pass --prompt "{{${expression}}}"`
      : 'None holds sentences, so write the question around them, as in --prompt "How much is {{VARIABLE}}?"';
    throw new UsageError(`${source.locate([])}: ${cause}. ${remedy}.`);
  }
  if (names.length > 1)
    notes.push(createDifferenceNote(source, `there is no prompt, so only "${name}" is asked: see --prompt`));
  return name;
}

/** A prompt with what depends only on its template. */
interface AnalyzedPrompt extends Prompt {
  uses: string[];
  /** The variable that holds the customer's question, if one clearly does. */
  customerVariable: string | undefined;
}

/** Separates a test's question and history from what only promptfoo's provider was given. */
function buildQuestion(
  { provider, historyVariable }: Route,
  row: TestRow,
  prompt: AnalyzedPrompt,
  isModelPrompt: boolean,
  notes: ImportNote[],
): [Question, QuestionShape] {
  const { test, vars } = row;
  const [rendered, shape] = renderQuestion(prompt, { vars: vars as Json, ...vars }, notes);
  const isTranscript = CONVERSATION_VARIABLE in vars && shape === "message";
  const question =
    isModelPrompt || isTranscript
      ? removeInstructions(rendered, prompt, row, prompt.customerVariable, notes)
      : rendered;
  if (isTranscript && provider && !historyVariable && !provider.uses.includes("sessionId")) {
    const message = "the earlier turns as text: the target now sends a list of messages, so check its body";
    notes.push(createLostNote(prompt.source, message));
    return [question, "messages"];
  }
  const name = historyVariable ?? findHistoryVariable(vars);
  if (!name || !vars[name]) return [question, shape];
  if (name === historyVariable) return [addHistory(question, row, name, notes), shape];
  const isInQuestion = prompt.uses.includes(name) && (shape === "messages" || question.ask === rendered.ask);
  if (isInQuestion || provider?.uses.includes(name)) return [question, shape];
  if (provider) {
    notes.push(createLostNote(test, `the variable "${name}": neither the prompt nor the request sends it`));
    return [question, shape];
  }
  notes.push(createDifferenceNote(undefined, `the variable "${name}" is now the case's history`));
  return [addHistory(question, row, name, notes), shape];
}

/** A script may read any variable, so those that no prompt or assertion mentions are listed. */
function listUnusedVariables(
  { config, defaults, rows }: ParsedPromptfooConfig,
  prompts: AnalyzedPrompt[],
): ImportNote[] {
  const assertions = JSON.stringify(
    [defaults, ...rows.map(({ test }) => test)].map((test) => getSourceFields(test).assert),
  );
  const usedNames = new Set([
    ...prompts.flatMap(({ uses }) => uses),
    ...rows.map(({ vars }) => findHistoryVariable(vars)),
  ]);
  return listVariableNames(rows)
    .filter((name) => !usedNames.has(name) && !assertions.includes(name))
    .map((name) => createDifferenceNote(config, `the variable "${name}" is in no prompt, so the bot is not sent it`));
}

/** Converts each test and prompt that the route's provider applies to. */
export function convertRouteCases(route: Route, parsedConfig: ParsedPromptfooConfig, notes: ImportNote[]): RouteCase[] {
  const { provider, questionVariable = "prompt" } = route;
  const { config, defaults, rows, prompts, isModelPrompt, files, validateText } = parsedConfig;
  const allVars = rows.map(({ vars }) => vars);
  function convertRow({ test, vars: testVars }: TestRow, prompt: AnalyzedPrompt): RouteCase["converted"] {
    const { prefix, suffix } = questionVariable === "prompt" ? mergeTestOptions(test, defaults) : {};
    const template = `${prefix ?? ""}${prompt.template}${suffix ?? ""}`;
    const vars = prompt.uses.includes(CONVERSATION_VARIABLE) ? { ...testVars, [CONVERSATION_VARIABLE]: [] } : testVars;
    const caseNotes = listUnsupportedTestKeys(test);
    const [question, shape] = buildQuestion(route, { test, vars }, { ...prompt, template }, isModelPrompt, caseNotes);
    return {
      shape,
      written: convertTestToCase(test, defaults, question, { vars, files, notes: caseNotes, validateText }),
      notes: caseNotes,
    };
  }
  function analyzePrompt(prompt: Prompt): AnalyzedPrompt {
    const uses = [
      ...new Set(listStrings(parseJson(prompt.template) ?? prompt.template).flatMap(listTemplateVariables)),
    ];
    return { ...prompt, uses, customerVariable: findQuestionVariable(uses, allVars) };
  }
  function createVariablePrompt(name: string): AnalyzedPrompt {
    const filter = allVars.some((vars) => Array.isArray(vars[name]) && isRecord(vars[name][0])) ? " | dump" : "";
    const template = `{{ vars[${JSON.stringify(name)}]${filter} }}`;
    return { template, names: [], source: config, uses: [name], customerVariable: name };
  }
  // A request that sends a variable never sends the prompt.
  const askedVariable =
    questionVariable !== "prompt" ? questionVariable : !prompts && inferQuestionVariable(config, rows, notes);
  const analyzedPrompts = askedVariable ? [createVariablePrompt(askedVariable)] : (prompts ?? []).map(analyzePrompt);
  if (isModelPrompt) notes.push(...listUnusedVariables(parsedConfig, analyzedPrompts));
  const cases = rows.flatMap((row) => {
    const chosen = { ...getSourceFields(defaults), ...getSourceFields(row.test) };
    if (provider && !isAllowed(chosen.providers, provider.names)) return [];
    const getMetadata = (test: Source): object => getSourceFields(getChildSource(test, "metadata"));
    const { conversationId }: { conversationId?: Json } = { ...getMetadata(defaults), ...getMetadata(row.test) };
    return analyzedPrompts.flatMap((prompt, index): RouteCase[] => {
      if (!askedVariable && !isAllowed(chosen.prompts, prompt.names)) return [];
      const conversationKey = prompt.uses.includes(CONVERSATION_VARIABLE)
        ? JSON.stringify([index, conversationId])
        : undefined;
      return [
        { row, conversationKey, converted: tryConvert(row.test, notes, "a whole test", () => convertRow(row, prompt)) },
      ];
    });
  });
  return mergeConversations(cases, notes);
}
