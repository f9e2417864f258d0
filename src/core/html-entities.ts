import { characterEntities } from "character-entities";

/** A numeric or named character reference. As in browsers, a numeric one may lack its semicolon. */
export const HTML_ENTITY = /&(?:#\d{1,7};?|#x[\da-f]{1,6};?|[a-z][a-z\d]{1,31};)/gi;

/** Decodes one match of `HTML_ENTITY`. Returns `entity` itself if its name is unknown or its code point is invalid. */
export function decodeHtmlEntity(entity: string): string {
  const name = entity.slice(1, entity.endsWith(";") ? -1 : undefined);
  if (name[0] !== "#") return (Object.hasOwn(characterEntities, name) && characterEntities[name]) || entity;
  const codePoint = Number(`0${name.slice(1)}`);
  return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : entity;
}
