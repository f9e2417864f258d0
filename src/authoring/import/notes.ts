import { createSubSource, type Source } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord, type Json } from "../../core/json.ts";

/** Something that was not carried over (`lost`), or that may now get another verdict (`differs`). */
export interface ImportNote {
  kind: "lost" | "differs";
  /** File, line and test. Undefined if the note applies to the entire import. */
  where?: string;
  message: string;
}

/** Skips one assertion, test or provider. The message never quotes a value, which could be a credential. */
export class UnsupportedError extends Error {}

/** Ends the import. `withLocation` adds the file and line of the reference. */
export class MissingFileError extends UsageError {}

export function withLocation<Value>(source: Source, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof MissingFileError ? new UsageError(`${source.locate([])}: ${error.message}`) : error;
  }
}

export const createLostNote = (source: Source, message: string): ImportNote => ({
  kind: "lost",
  where: source.locate([]),
  message,
});

export const createDifferenceNote = (source: Source | undefined, message: string): ImportNote => ({
  kind: "differs",
  where: source?.locate([]),
  message,
});

/** Returns the result of `convert`. On `UnsupportedError`, appends a note to `notes` and returns undefined. */
export function tryConvert<Value>(
  source: Source,
  notes: ImportNote[],
  subject: string,
  convert: () => Value,
): Value | undefined {
  try {
    return withLocation(source, convert);
  } catch (error) {
    if (!(error instanceof UnsupportedError)) throw error;
    notes.push(createLostNote(source, `${subject}: ${error.message}`));
    return undefined;
  }
}

export const getSourceFields = ({ data }: Source): Record<string, Json | undefined> => (isRecord(data) ? data : {});

export const getChildSource = (source: Source, key: string): Source =>
  createSubSource(source, [key], getSourceFields(source)[key]);

/** Returns the items of an array; a non-array value counts as one item. */
export function getItemSources(source: Source): Source[] {
  if (Array.isArray(source.data)) return source.data.map((item, index) => createSubSource(source, [index], item));
  return source.data === undefined || source.data === null ? [] : [source];
}

/** Returns a note for each key outside `supportedKeys`, so that none is dropped silently. */
export const listUnsupportedKeys = (source: Source, supportedKeys: readonly string[], owner: string): ImportNote[] =>
  Object.keys(getSourceFields(source))
    .filter((key) => !supportedKeys.includes(key))
    .map((key) => createLostNote(getChildSource(source, key), `the key "${key}" of ${owner}`));

export const deduplicateNotes = (notes: readonly ImportNote[]): ImportNote[] => [
  ...new Map(notes.map((note) => [`${note.where} ${note.message}`, note])).values(),
];
