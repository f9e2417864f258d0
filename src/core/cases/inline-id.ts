// History, health and labels are keyed by suite and case id. An inline case is stored under a prefixed id, so that no
// query can confuse it with a deployed case that has the same id.

const INLINE_PREFIX = "inline:";

export const toInlineCaseId = (id: string): string => INLINE_PREFIX + id;

export const isInlineCaseId = (id: string): boolean => id.startsWith(INLINE_PREFIX);

/** Returns a result or trial with the case id that the caller sent. */
export const stripInlinePrefix = <Item extends { case: string }>(item: Item): Item =>
  isInlineCaseId(item.case) ? { ...item, case: item.case.slice(INLINE_PREFIX.length) } : item;
