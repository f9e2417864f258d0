import { formatCount } from "../../core/text.ts";
import { HOUR_MS, MINUTE_MS } from "../../core/time.ts";

export const formatInteger = (amount: number): string => amount.toLocaleString("en-US");

export function formatElapsedTime(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < MINUTE_MS) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  if (ms < 1.5 * HOUR_MS) return `${Math.round(ms / MINUTE_MS)} min`;
  return ms < 48 * HOUR_MS ? `${Math.round(ms / HOUR_MS)} h` : formatCount(Math.round(ms / (24 * HOUR_MS)), "day");
}

export function formatRelativeTime(timestamp: number, now: number): string {
  if (Math.abs(now - timestamp) < MINUTE_MS) return timestamp > now ? "in under 1 min" : "just now";
  return timestamp > now ? `in ${formatElapsedTime(timestamp - now)}` : `${formatElapsedTime(now - timestamp)} ago`;
}

/** Formats a timestamp as "2 Mar, 14:05". Construction is slow, so a page creates one and reuses it. */
export type TimeFormatter = (timestamp: number | string) => string;

export function createTimeFormatter(timeZone: string): TimeFormatter {
  const format = new Intl.DateTimeFormat("en-GB", {
    timeZone,
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
  return (timestamp) => format.format(new Date(timestamp));
}

/** Omits the parameters that have no value. */
export function buildPath(pathname: string, parameters: Record<string, string | null | undefined>): string {
  const entries = Object.entries(parameters).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return entries.length > 0 ? `${pathname}?${new URLSearchParams(entries)}` : pathname;
}

export const buildSuitePath = (suite: string): string => `/suites/${encodeURIComponent(suite)}`;

/** The id is in the query because it may be any text, ".." included. */
export const buildCasePath = (suite: string, id: string): string =>
  `${buildSuitePath(suite)}/case?${new URLSearchParams({ id })}`;

export interface ListSlice<Item> {
  items: Item[];
  from: number;
  size: number;
  total: number;
}

/** Up to `size` items from the offset in `?from=`. An invalid offset is treated as 0. */
export function sliceList<Item>(items: Item[], fromParam: string | undefined, size: number): ListSlice<Item> {
  const offset = Math.trunc(Number(fromParam));
  const from = offset > 0 && offset < items.length ? offset : 0;
  return { items: items.slice(from, from + size), from, size, total: items.length };
}
