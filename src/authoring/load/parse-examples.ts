import * as z from "zod";
import { messageSchema } from "../../core/config/case.ts";
import { expectSchema } from "../../core/config/expect.ts";
import { createListSchema, createStrictSchema, flag, isoDate, text } from "../../core/config/fields.ts";
import { parseSource, type Source, throwValidationErrors } from "../../core/config/source.ts";
import type { Example } from "../../core/review/example.ts";
import { labelOutcomeSchema } from "../../core/review/label.ts";

export const MAX_FILE_EXAMPLES = 1000;

const anyItems = createListSchema(z.unknown());

const writtenExample = createStrictSchema({
  id: text.max(120),
  label: z.preprocess((value) => (typeof value === "string" ? value.toLowerCase() : value), labelOutcomeSchema),
  labelledBy: text.optional(),
  note: text.optional(),
  date: isoDate.optional(),
  knowledge: createListSchema(text).default([]),
  history: z.array(messageSchema).default([]),
  ask: text,
  evidence: anyItems.optional(),
  tools: z.array(z.looseObject({ name: text })).optional(),
  reply: z.string(),
  cards: anyItems.optional(),
  handoff: flag.default(false),
  expect: expectSchema.default({}),
});

const fileSchema = createStrictSchema({
  labelledBy: text,
  /** Fixed, so that "tomorrow" in an example never changes its meaning. */
  date: isoDate,
  timezone: text.default("UTC"),
  examples: z.array(writtenExample).min(1, "is empty: add an example or remove the file"),
});

const JUDGED_KEYS = ["action", "grounded", "concise", "rubric"];

export function parseExamples(name: string, source: Source): Example[] {
  const file = parseSource(fileSchema, source);
  const firstIndexById = new Map(file.examples.map(({ id }, index) => [id, index] as const).reverse());
  throwValidationErrors(
    source,
    file.examples.flatMap(({ id, expect }, index) => [
      ...(firstIndexById.get(id) === index
        ? []
        : [{ path: ["examples", index, "id"], message: `"${id}" is already an example's id: rename one` }]),
      ...Object.keys(expect)
        .filter((key) => !JUDGED_KEYS.includes(key))
        .map((key) => ({
          path: ["examples", index, "expect", key],
          message: `is a rule, which the judge never sees. An example takes only ${JUDGED_KEYS.join(", ")}`,
        })),
    ]),
  );
  return file.examples.map(({ history, ask, expect, evidence, tools, cards, handoff, knowledge, ...example }) => ({
    id: `${name}/${example.id}`,
    label: example.label,
    labelledBy: example.labelledBy ?? file.labelledBy,
    note: example.note,
    from: 0,
    anchor: { date: example.date ?? file.date, locale: "en-US", timezone: file.timezone },
    traits: { evidence: !!evidence, tools: !!tools, cards: !!cards, handoff: true, paid: false, knowledge },
    turns: [
      {
        history,
        ask,
        expect,
        checks: [],
        reply: {
          text: example.reply,
          evidence: evidence ?? [],
          tools: tools ?? [],
          cards: cards ?? [],
          handoff,
          latencyMs: 0,
        },
      },
    ],
  }));
}
