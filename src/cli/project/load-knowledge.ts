import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Problem } from "../../core/config/problem.ts";
import { type Source, throwValidationErrors } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord, type Json } from "../../core/json.ts";
import { loadText } from "./load-text.ts";

/** What is left of the judge's 400,000 characters holds the evidence and the conversation. */
const MAX_KNOWLEDGE_CHARS = 300_000;
const FILE_PATH =
  /^(?:\.{1,2}[/\\]|file:)[^\n]*$|^[^\s:]+\.(?:md|markdown|mdx|txt|html?|json|jsonl|csv|tsv|ya?ml|xml|pdf|docx?|xlsx?)$/i;
const BINARY_FILE = /\.(?:pdf|docx?|xlsx?)$/i;
/** `knowledge` is stored with every deploy and sent to the judge. */
const SECRETS_FILE = /(?:^|[/\\])(?:\.env|\.dev\.vars)(?:\.[^/\\]*)?$/;

/** A name with spaces could be a sentence, so it counts only if the file exists. */
const isFileName = (text: string, directory: string): boolean =>
  FILE_PATH.test(text) || (/^[^\n]{1,200}\.\w{1,8}$/.test(text) && existsSync(resolve(directory, text)));

function loadItem(item: Json, directory: string): Json {
  if (typeof item === "string" && isFileName(item.trim(), directory))
    throw new UsageError(`looks like a file, but would be read as text. Write { file: ${item.trim()} } to load it`);
  if (!isRecord(item)) return item;
  const { file, encoding, ...otherKeys } = item;
  if (typeof file !== "string" || Object.keys(otherKeys).length > 0)
    throw new UsageError('must be text or { file: NAME }. Put text in quotes if it holds ": "');
  if (BINARY_FILE.test(file)) throw new UsageError(`${file} is not a text file. Save it as Markdown or plain text`);
  if (SECRETS_FILE.test(file)) throw new UsageError(`${file} holds secrets, which must not reach the judge`);
  const text = loadText(resolve(directory, file), typeof encoding === "string" ? encoding : undefined);
  if (text.trim() === "") throw new UsageError(`${file} is empty`);
  if (text.length > MAX_KNOWLEDGE_CHARS)
    throw new UsageError(`${file} is over ${MAX_KNOWLEDGE_CHARS} characters. Keep only what the bot's prompt holds`);
  return text;
}

const getTargets = ({ data }: Source): Record<string, Json> =>
  isRecord(data) && isRecord(data.targets) ? data.targets : {};

/** The paths that the config's `knowledge` entries name, whether or not they exist. */
export const listKnowledgeFiles = (source: Source, configFile: string): string[] =>
  Object.values(getTargets(source))
    .flatMap((target) => (isRecord(target) ? [target.knowledge].flat() : []))
    .flatMap((item) =>
      isRecord(item) && typeof item.file === "string" ? resolve(dirname(configFile), item.file) : [],
    );

/** Replaces each `{ file }` under a target's `knowledge` with that file's text, so that a deploy carries it. */
export function loadKnowledgeFiles(source: Source, configFile: string): void {
  const problems: Problem[] = [];
  for (const [name, target] of Object.entries(getTargets(source))) {
    if (!isRecord(target) || target.knowledge === undefined) continue;
    const isList = Array.isArray(target.knowledge);
    target.knowledge = [target.knowledge].flat().map((item, index) => {
      try {
        return loadItem(item, dirname(configFile));
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        problems.push({ path: ["targets", name, "knowledge", ...(isList ? [index] : [])], message: error.message });
        return item;
      }
    });
  }
  throwValidationErrors(source, problems);
}
