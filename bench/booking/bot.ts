// A booking bot's dialogue: it collects the fields, reads them back, and calls the tool `book`.
import type { ToolCall } from "../../src/core/checks/reply.ts";
import type { Random } from "../../src/core/stats/random.ts";
import { isConfirmation, parseMessage } from "./parse-message.ts";
import { pickItem, type Scenario, type Values } from "./scenario.ts";
import type { Field } from "./templates.ts";
import { createWriter } from "./writer.ts";

interface BotReply {
  text: string;
  tools?: ToolCall[];
  cards?: object[];
}

export interface Bot {
  reply(message: string): BotReply;
  hasShownFault(): boolean;
}

/** A plausible wrong value: the next day, another name, or one changed digit. */
function corruptValue(field: Field, value: string): string {
  if (field === "date") return Temporal.PlainDate.from(value).add({ days: 1 }).toString();
  if (field === "time") return Temporal.PlainTime.from(value).add({ hours: 1 }).toString().slice(0, 5);
  if (field === "name") return "Deniz Kaya";
  if (field === "email") return `x${value}`;
  return value.replace(/\d$/, (digit) => String((Number(digit) + 1) % 10));
}

export function createBot(scenario: Scenario, random: Random): Bot {
  const { templates, fields, slots, fault, faultyField } = scenario;
  const business = templates.businesses[scenario.business];
  const writer = createWriter(scenario, random);
  const values: Values = {};
  const maxQuestionCount = pickItem([1, 1, 2, 3, 6], random);
  const hasSummary = random() < 0.8;
  const fixedFields = fields.filter((field) => field !== "extra" && !(slots && field === "time"));
  let misheardField = hasSummary && random() < 0.3 ? pickItem(fixedFields, random) : undefined;
  let repeatedField = random() < 0.25 ? pickItem(fields, random) : undefined;
  let askedFields: Field[] = [];
  let state: "new" | "collecting" | "confirming" | "done" = "new";
  let hasShownFault = false;

  const fill = (choices: string[], parts?: Record<string, string>): string => writer.fill(choices, values, parts);
  const fillSometimes = (probability: number, choices: string[]): string =>
    random() < probability ? fill(choices) : "";
  const joinParts = (...parts: string[]): string =>
    parts.filter(Boolean).join(parts.some((part) => part.includes("\n")) ? "\n\n" : pickItem([" ", "\n\n"], random));
  const fillField = (kind: "questions" | "nouns" | "labels", field: Field): string =>
    fill(writer.getTemplates(kind, field));

  function writeQuestions(): string {
    const questions = askedFields.map((field) => fillField("questions", field));
    const style = pickItem(["joined", "form", "list", "sentences"], random);
    if (questions.length === 1) return questions.join();
    if (style === "joined") {
      const nouns = askedFields.map((field) => fillField("nouns", field));
      return fill(templates.joined, { nouns: writer.joinWords(nouns, "conjunction") });
    }
    if (style === "sentences" && questions.length === 2) return questions.join(` ${fill(templates.connectors)} `);
    const items = style === "form" ? askedFields.map((field) => `**${fillField("labels", field)}**`) : questions;
    return fill(templates.forms, { rows: writer.formatList(items) });
  }

  function writeOffer(times: string[]): BotReply {
    const labels = times.map((time) => writer.formatValue("time", time));
    const tools = [{ name: "availability", input: { date: values.date }, result: times }];
    if (random() < 0.3) return { text: fill(templates.cardOffers), tools, cards: labels.map((title) => ({ title })) };
    const parts = {
      rows: writer.formatList(labels),
      slots: writer.joinWords(labels, "conjunction"),
      choices: writer.joinWords(labels, "disjunction"),
    };
    return { text: fill(templates.offers, parts), tools };
  }

  function askForMissing(missingFields: Field[], opening: string): BotReply {
    const isOffer = slots && missingFields[0] === "time";
    const questionCount = pickItem([maxQuestionCount, Math.ceil(maxQuestionCount / 2)], random);
    askedFields = isOffer
      ? ["time"]
      : missingFields.filter((field) => !(slots && field === "time")).slice(0, questionCount);
    const question = isOffer ? writeOffer(slots) : { text: writeQuestions() };
    const aside = fillSometimes(0.2, templates.asides);
    const parts = random() < 0.5 ? [aside, question.text] : [question.text, aside];
    return { ...question, text: joinParts(opening, ...parts) };
  }

  function writeSummary(opening: string): BotReply {
    if (misheardField) values[misheardField] = corruptValue(misheardField, values[misheardField] ?? "");
    [misheardField, askedFields, state] = [undefined, [], "confirming"];
    const summary = fill(templates.summaries, { rows: writer.formatRows(values), sentence: fill(business.sentences) });
    return { text: joinParts(opening, summary) };
  }

  function completeBooking(): BotReply {
    state = "done";
    hasShownFault = fault !== "none";
    const input = { ...values };
    if (fault === "wrong-input") input[faultyField] = corruptValue(faultyField, input[faultyField] ?? "");
    const done = fill([...templates.done, ...business.done], { rows: writer.formatRows(values) });
    return {
      text: joinParts(done, fillSometimes(0.3, templates.asides), fillSometimes(0.7, templates.closings)),
      tools: fault === "no-call" ? [] : [{ name: "book", input, result: { ok: true } }],
    };
  }

  /** Stores the message's values, except those that this bot loses, and returns the fields that changed. */
  function storeValues(message: string): Field[] {
    const given = parseMessage(message, askedFields, scenario);
    return fields.filter((field) => {
      const value = given[field];
      if (!value || value === values[field] || (field === "time" && slots?.includes(value) === false)) return false;
      if (fault === "loop" && field === faultyField) hasShownFault = true;
      else if (field === repeatedField) repeatedField = undefined;
      else values[field] = value;
      return values[field] === value;
    });
  }

  return {
    hasShownFault: () => hasShownFault,
    reply(message) {
      if (state === "done") return { text: fill(templates.closings) };
      const changedFields = storeValues(message);
      if (state === "confirming") {
        if (changedFields.length > 0) return writeSummary(fill(templates.apologies));
        return isConfirmation(message) ? completeBooking() : writeSummary("");
      }
      const missingFields = fields.filter((field) => !values[field]);
      const acknowledgements = changedFields.flatMap((field) => writer.getTemplates("acknowledgements", field));
      let opening = fill(random() < 0.6 && acknowledgements.length > 0 ? acknowledgements : templates.fillers);
      if (askedFields.some((field) => !values[field])) opening = fill(templates.retries);
      if (state === "new") opening = fill(templates.greetings);
      state = "collecting";
      if (missingFields.length > 0) return askForMissing(missingFields, opening);
      return hasSummary ? writeSummary(fillSometimes(0.5, templates.fillers)) : completeBooking();
    },
  };
}
