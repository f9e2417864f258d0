import type { Path } from "../../core/config/problem.ts";
import { createSubSource, type Source } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { UnsupportedError, withLocation } from "./notes.ts";

/** Reads the files that a promptfoo config references, by paths relative to its directory. */
export interface ImportFiles {
  /** Returns the files that match a path or glob. Throws if none does. */
  find(pattern: string): string[];
  text(name: string): string;
  /** Parses YAML, JSON or JSONL as it is, and CSV as a list of tests. */
  data(name: string): Source;
}

export const DATA_FILE = /\.(ya?ml|jsonl?|csv|tsv)$/i;
const NOT_TEXT = /\.([cm]?[jt]s|py|rb|go|sh|pdf|xlsx?|png|jpe?g|gif|webp|svg|mp[34]|wav|ogg|webm)(:\w+|#.*)?$/i;
const MAX_VALUES = 2_000_000;
const MAX_DEPTH = 100;

export const isFileReference = (value: unknown): value is `file://${string}` =>
  typeof value === "string" && value.startsWith("file://");

/** Resolves a `file://` reference to file names. Never executes code or fetches a URL. */
export function resolveFileReference(reference: string, files: ImportFiles): string[] {
  const path = reference.replace(/^file:\/\//, "");
  if (/^(\w+:\/\/|exec:|package:)/.test(path)) throw new UnsupportedError("it comes from a service or a program");
  if (NOT_TEXT.test(path)) throw new UnsupportedError(`${path} is code, or not a text file`);
  return files.find(path);
}

/** Returns `source` with each resolvable `$ref` replaced by its referent. */
export function resolveRefs(source: Source, files: ImportFiles): Source {
  let valueCount = 0;
  function resolveValue(value: unknown, root: unknown, path: Path): unknown {
    if (++valueCount > MAX_VALUES || path.length > MAX_DEPTH)
      throw new UsageError(`${source.locate([])}: A $ref is circular, or makes the file too large.`);
    if (Array.isArray(value)) return value.map((item, index) => resolveValue(item, root, [...path, index]));
    if (!isRecord(value)) return value;
    const { $ref, ...siblingKeys } = value;
    const [file = "", pointer = ""] = typeof $ref === "string" ? $ref.replace(/^file:\/\//, "").split("#") : [];
    const readDocument = (): unknown => withLocation(createSubSource(source, path, value), () => files.data(file).data);
    const document = DATA_FILE.test(file) && !file.includes("://") ? readDocument() : file ? undefined : root;
    const referenced = pointer
      .split("/")
      .slice(1)
      .reduce((parent, step) => Object(parent)[step.replaceAll("~1", "/").replaceAll("~0", "~")], document);
    const walkKeys = (keys: object): object =>
      Object.fromEntries(Object.entries(keys).map(([key, item]) => [key, resolveValue(item, root, [...path, key])]));
    if (typeof $ref !== "string" || referenced === undefined) return walkKeys(value);
    const found = resolveValue(referenced, document, [...path, "$ref"]);
    return isRecord(found) ? { ...found, ...walkKeys(siblingKeys) } : found;
  }
  return { ...source, data: resolveValue(source.data, source.data, []) };
}
