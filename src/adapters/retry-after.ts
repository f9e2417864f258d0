/** Parses a Retry-After header (seconds or an HTTP date) into a delay in milliseconds. */
export function parseRetryAfterMs(headers: Pick<Headers, "get"> | undefined, now: number): number | undefined {
  const value = headers?.get("retry-after");
  if (!value) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
