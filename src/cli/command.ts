import { type Command, InvalidArgumentError, Option } from "commander";

/** Registers commands. Actions import their implementation lazily, to keep start-up short. */
export type CommandRegistrar = (command: (nameAndArguments: string, description: string) => Command) => void;

export { EXIT } from "./exit.ts";

export const createIntegerParser =
  (min: number, max: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };

export function parseFraction(text: string): number {
  const value = text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (/\d/.test(text) && value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError("It must be a fraction, such as 0.9 or 90%.");
}

/** For an option that may be repeated, or hold a comma-separated list. */
export const collectListOption = (text: string, previous: string[] = []): string[] => [
  ...previous,
  ...text.split(",").map((item) => item.trim()),
];

export const createFormatOption = (formats: readonly string[] = ["text", "json"]): Option =>
  new Option("--format <format>", "the output format").choices(formats).default("text");
