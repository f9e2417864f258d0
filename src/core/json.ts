export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A copy of a JSON value with every string replaced, and every key where `rename` is given. */
export function mapStrings<Value>(
  value: Value,
  replace: (text: string) => unknown,
  rename?: (key: string) => string,
): Value {
  if (typeof value === "string") return replace(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, replace, rename)) as Value;
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [rename?.(key) ?? key, mapStrings(item, replace, rename)]),
  ) as Value;
}

/** The parsed value, or undefined where the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isRecord = (value: unknown): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Every string value, at any depth. */
export const listStrings = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(listStrings);
