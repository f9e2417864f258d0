import { confirm, select, text } from "@clack/prompts";
import { url as address } from "../../core/config/fields.ts";
import { TARGET_TYPES } from "../../core/config/target-keys.ts";
import { UsageError } from "../../core/errors.ts";
import { type Answers, isSameFamily, STARTERS } from "./templates.ts";

async function awaitAnswer<Value>(question: Promise<Value | symbol>): Promise<Value> {
  const answer = await question;
  if (typeof answer === "symbol") throw new UsageError("Cancelled. Nothing was written.");
  return answer;
}

export async function askQuestions(defaults: Answers, givenUrl: string | undefined): Promise<Answers> {
  if (!process.stdin.isTTY)
    throw new UsageError("There is no terminal to ask questions in. Add --yes to take the defaults.");
  const type = await awaitAnswer<Answers["type"]>(
    select({
      message: "What serves your bot?",
      options: TARGET_TYPES.map((value) => ({ value, hint: STARTERS[value].hint })),
      initialValue: defaults.type,
    }),
  );
  const url = await awaitAnswer<string>(
    text({
      message: "Its URL",
      initialValue: givenUrl,
      placeholder: STARTERS[type].url,
      defaultValue: STARTERS[type].url,
      validate: (value) => (value ? address.safeParse(value).error?.issues[0]?.message : undefined),
    }),
  );
  const model =
    type === "openai"
      ? await awaitAnswer<string>(text({ message: "The model to ask for, if the server needs one", defaultValue: "" }))
      : undefined;
  const needsKey = await awaitAnswer<boolean>(
    confirm({ message: "Does it need a key?", initialValue: type === "dify" }),
  );
  const language = await awaitAnswer<Answers["language"]>(
    select({
      message: "The language of the first suite",
      options: [
        { value: "en", label: "English" },
        { value: "tr", label: "Türkçe" },
      ],
    }),
  );
  const judge = await awaitAnswer<Answers["judge"]>(
    select({
      message: "A judge, of another family than your bot's model",
      options: [
        { value: "none", label: "None for now", hint: "rules only" },
        { value: "gemini", label: "Gemini", disabled: isSameFamily("gemini", model) },
        { value: "openai", label: "OpenAI", disabled: isSameFamily("openai", model) },
      ],
    }),
  );
  return { ...defaults, type, url, model, needsKey, language, judge };
}
