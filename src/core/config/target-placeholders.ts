export const PLACEHOLDER = /\{\{([^{}"]*)\}\}/g;

export const listPlaceholders = (template: unknown): string[] =>
  Array.from(JSON.stringify(template ?? null).matchAll(PLACEHOLDER), ([, name = ""]) => name.trim());

/** Known in every request of a conversation. */
export const SESSION_PLACEHOLDERS = ["session", "run", "uuid"];
export const QUESTION_PLACEHOLDERS = ["message", "history", "messages"];
export const ITEM_PLACEHOLDERS = ["role", "content", "id"];
