import * as z from "zod";
import { type Expect, expectSchema } from "./expect.ts";
import { createIntegerSchema, createListSchema, createStrictSchema, flag, isoDate, name, text } from "./fields.ts";
import type { Message } from "./message.ts";
import { type UserScript, userSchema } from "./user.ts";

export const MAX_TURNS = 50;
export const MAX_REPEATS = 100;
const CRITICAL_REPEATS = 3;
const DEFAULT_MAX_TURNS = 10;

export interface ScriptTurn {
  ask: string;
  expect: Expect;
}

/** The part of a case that decides its outcome. After a change, control replies decide whether its history carries over. */
export interface Script {
  history: Message[];
  turns: ScriptTurn[];
  sideEffects: boolean;
  /** Set if a user carries the conversation on after `turns`. */
  adaptive?: UserScript;
  /** The ISO day from which its literal dates are shifted. Unset where none is. */
  written?: string;
}

const exampleToolSchema = z.preprocess(
  (value) => (typeof value === "string" ? { name: value } : value),
  createStrictSchema({
    name,
    input: z.record(z.string(), z.json()).optional(),
    output: z.json().optional(),
    result: z.json().optional(),
  }),
);

const exampleSchema = z.preprocess(
  (value) => (typeof value === "string" ? { text: value } : value),
  createStrictSchema({
    text: z.string().default(""),
    handoff: flag.optional(),
    tools: createListSchema(exampleToolSchema).optional(),
    fields: z.record(z.string(), z.json()).optional(),
    cards: z
      .preprocess((value) => (Array.isArray(value) ? value.length : value), createIntegerSchema(0, 1000))
      .optional(),
    evidence: createListSchema(z.json()).optional(),
  }),
);

/** A reply that a turn's rules must accept or reject. Only `mihenk lint` reads it. */
export interface ExampleReply {
  turn: number;
  accepted: boolean;
  /** Where in the case it is written. */
  path: (string | number)[];
  reply: z.output<typeof exampleSchema>;
}

export interface Case {
  id: string;
  tags: string[];
  critical: boolean;
  repeats: number;
  /** Failed trials of a critical case that page on-call. Unset means a majority. */
  pageAfter?: number;
  script: Script;
  examples?: ExampleReply[];
}

const expectKeys = Object.keys(expectSchema.shape).map((key) => `expect.${key}`);
const examplesShape = {
  accepts: createListSchema(exampleSchema).optional(),
  rejects: createListSchema(exampleSchema).optional(),
};
const turnSchema = createStrictSchema({ ask: text, expect: expectSchema.default({}), ...examplesShape }, expectKeys);

export const messageSchema = createStrictSchema({ user: text.optional(), assistant: text.optional() })
  .refine((message) => Object.keys(message).length === 1, 'needs either "user" or "assistant", one to a list item')
  .transform(
    ({ user, assistant = "" }): Message =>
      user === undefined ? { role: "assistant", content: assistant } : { role: "user", content: user },
  );

const defaultsShape = {
  tags: createListSchema(name).default([]),
  critical: flag.default(false),
  repeats: createIntegerSchema(1, MAX_REPEATS).optional(),
  sideEffects: flag.optional(),
  written: isoDate.optional(),
  shiftDates: flag.optional(),
  history: z
    .array(messageSchema)
    .max(2 * MAX_TURNS, `has more than ${2 * MAX_TURNS} messages: shorten it`)
    .default([]),
  expect: expectSchema.optional(),
  user: userSchema.optional(),
  maxTurns: createIntegerSchema(1, MAX_TURNS).optional(),
};

export const defaultsSchema = createStrictSchema(defaultsShape, expectKeys);

const rawCaseSchema = createStrictSchema(
  {
    id: text.max(120, "is longer than 120 characters"),
    ask: text.optional(),
    turns: z
      .array(turnSchema)
      .min(1, "is empty: a case needs a question")
      .max(MAX_TURNS, `has more than ${MAX_TURNS} turns: split the case`)
      .optional(),
    pageAfter: createIntegerSchema(1, MAX_REPEATS).optional(),
    defaults: flag.optional(),
    until: expectSchema.optional(),
    ...defaultsShape,
    ...examplesShape,
  },
  expectKeys,
);

export const CASE_KEYS = Object.keys(rawCaseSchema.shape);

const collectExamples = (
  owner: Pick<z.output<typeof turnSchema>, "accepts" | "rejects">,
  turn: number,
  parentPath: ExampleReply["path"],
): ExampleReply[] =>
  (["accepts", "rejects"] as const).flatMap((key) =>
    (owner[key] ?? []).map((reply, index) => ({
      turn,
      accepted: key === "accepts",
      path: [...parentPath, key, index],
      reply,
    })),
  );

function buildUserScript(
  { user, until, maxTurns, expect = {} }: z.output<typeof rawCaseSchema>,
  scriptedCount: number,
  addIssue: (key: string, message: string) => void,
): UserScript | undefined {
  if (!until) {
    if (user || maxTurns)
      addIssue(user ? "user" : "maxTurns", 'needs "until", which says when the conversation has reached its outcome');
    return undefined;
  }
  if (Object.keys(until).length === 0) addIssue("until", "is empty, so the first reply would meet it");
  if (!user) addIssue("until", 'needs "user", which holds the answers to the bot\'s questions');
  const limit = maxTurns ?? DEFAULT_MAX_TURNS;
  if (limit < scriptedCount)
    addIssue("maxTurns", `is ${limit}, but it counts the ${scriptedCount} scripted turns too: raise it`);
  return { user: user ?? {}, until, expect, maxTurns: limit };
}

export const caseSchema = rawCaseSchema.transform((rawCase, context): Case => {
  const addIssue = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
  const { id, tags, critical, history, ask, expect, pageAfter, written } = rawCase;
  const repeats = rawCase.repeats ?? (critical ? CRITICAL_REPEATS : 1);
  if (rawCase.turns && (ask || (expect && !rawCase.until)))
    addIssue(ask ? "ask" : "expect", 'cannot be combined with "turns": move it into a turn');
  if (!rawCase.turns && !ask) addIssue("ask", 'is missing: a case needs "ask" or "turns"');
  if (pageAfter && !critical) addIssue("pageAfter", 'only applies with "critical: true"');
  if (pageAfter && pageAfter > repeats)
    addIssue("pageAfter", `is ${pageAfter}, but the case has only ${repeats} trials: raise "repeats"`);
  const turns = (rawCase.turns ?? [{ ask: ask ?? "", expect: expect ?? {} }]).map(({ ask, expect }) => ({
    ask,
    expect,
  }));
  const adaptive = buildUserScript(rawCase, turns.length, addIssue);
  // The first reply has none before it.
  if (adaptive && history.length === 0 && turns[0]?.expect.notRepeated)
    turns[0] = { ...turns[0], expect: { ...turns[0].expect, notRepeated: false } };
  const expects = [...turns.map((turn) => turn.expect), adaptive?.until];
  const sideEffects =
    rawCase.sideEffects ?? expects.some((rules) => rules?.action === "handoff" || Boolean(rules?.tools?.length));
  const examples = [
    ...(rawCase.turns ?? []).flatMap((turn, index) => collectExamples(turn, index, ["turns", index])),
    ...collectExamples(rawCase, turns.length - Number(!adaptive), []),
  ];
  const script = {
    history,
    turns,
    sideEffects,
    ...(adaptive && { adaptive }),
    ...(written && rawCase.shiftDates !== false && { written }),
  };
  return { id, tags, critical, repeats, pageAfter, script, ...(examples.length > 0 && { examples }) };
});
