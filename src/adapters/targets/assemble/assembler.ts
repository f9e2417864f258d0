import type { TargetConfig } from "../../../core/config/target.ts";
import { isRecord, type Json } from "../../../core/json.ts";

export type JsonObject = Record<string, Json>;

/** Normalizes a service's streamed and JSON replies to one shape, so that the same JSONPaths work for both. */
export interface Assembler {
  /** Merges the events into one reply. `isComplete` is true if the stream finished, even with no end marker. */
  stream(events: JsonObject[]): { reply: JsonObject; isComplete: boolean };
  /** Adds derived fields that JSONPath cannot express. Applied to JSON replies and assembled streams. */
  finish?(reply: Json, question?: string): Json;
  /** The events that are searched for an error. By default, all of them. */
  omitRecoveredErrors?(events: JsonObject[]): JsonObject[];
  /** Why `document` cannot show a field that `config` maps, with the remedy. An empty value would pass unchecked. */
  findMappingProblem?(document: JsonObject, config: TargetConfig): string | undefined;
  /** The same for tool calls, which only some cases need. */
  findToolsProblem?(document: JsonObject, config: TargetConfig): string | undefined;
  /** Whether `document` shows that the model saw data which the server does not return. */
  isEvidencePartial?(document: JsonObject): boolean;
}

export const toJsonObject = (value: Json | undefined): JsonObject => (isRecord(value) ? value : {});
export const toJsonObjects = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? value.filter(isRecord) : [];
export const toStringOrEmpty = (value: Json | undefined): string => (typeof value === "string" ? value : "");
