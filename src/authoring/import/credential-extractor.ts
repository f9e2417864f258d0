import { isRecord, type Json } from "../../core/json.ts";
import { isCredentialName, isOrdinaryText } from "../../core/secrets/credentials.ts";

const PLACEHOLDER = /(\$\{\w+\}|\{\{\w+\}\})/;
const KNOWN_KEY = /^(sk-|xox.-|gh._|AIza|eyJ)[\w.-]{16,}$/;
/** A shorter value would match ordinary text by coincidence. */
const MIN_SEARCH_LENGTH = 6;

/** Replaces each credential in a request with a `${SECRET}`, and records it so that no case can contain it. */
export class CredentialExtractor {
  readonly #names = new Map<string, string>();

  get names(): string[] {
    return [...this.#names.values()];
  }

  containsCredential(text: string): boolean {
    return [...this.#names.keys()].some((value) => value.length >= MIN_SEARCH_LENGTH && text.includes(value));
  }

  #swap(key: string, value: string): string {
    const stem = `BOT_${key
      .replace(/^x-/i, "")
      .replace(/([a-z])([A-Z])/g, "$1_$2")
      .replace(/\W+/g, "_")}`.toUpperCase();
    const collisionCount = this.names.filter((name) => name.replace(/_\d+$/, "") === stem).length;
    if (!this.#names.has(value)) this.#names.set(value, collisionCount > 0 ? `${stem}_${collisionCount + 1}` : stem);
    return `\${${this.#names.get(value)}}`;
  }

  #text(key: string, text: string, isSuspect = false): string {
    if (!text || !(isSuspect || isCredentialName(key) || KNOWN_KEY.test(text))) return text;
    const [, scheme = "", rest = ""] = /^((?:Bearer|Basic|Token|Api-?Key) +)?(.*)$/is.exec(text) ?? [];
    if (!PLACEHOLDER.test(rest)) return scheme + this.#swap(scheme ? "token" : key, rest);
    const replaceWords = (part: string): string =>
      part.replace(/[\w.~+/-]{4,}(=+(?![\w${]))?(?![\w.~+/=-])/g, (word) => this.#swap(key, word));
    return (
      scheme +
      rest
        .split(PLACEHOLDER)
        .map((part, index) => (index % 2 ? part : replaceWords(part)))
        .join("")
    );
  }

  replaceInHeader(name: string, value: string): string {
    const isPlain = /^(content-type|accept.*|user-agent|origin|referer|host|.*version)$/i.test(name);
    return isPlain ? value : this.#text(name, value, !PLACEHOLDER.test(value) && !isOrdinaryText(value));
  }

  /** Replaces credentials in a query string or form body. */
  replaceInQuery(text: string): string {
    return text.replace(
      /(?<=^|&)([^&=]+)=([^&]*)/g,
      (_, key: string, value: string) => `${key}=${this.#text(key, value, key === "code")}`,
    );
  }

  /** Treats a long random path segment, as in a webhook URL, as a credential. */
  replaceInUrl(url: string): string {
    const [address = "", ...query] = url.split("?");
    const safeAddress = address.replace(/(?<=[^/]\/)[\w:-]{20,}(?=\/|$)/g, (segment) =>
      segment.split(/[_:-]/).every(isOrdinaryText) ? segment : this.#swap("path", segment),
    );
    return query.length > 0 ? `${safeAddress}?${this.replaceInQuery(query.join("?"))}` : safeAddress;
  }

  replaceInBody(value: Json, key = ""): Json {
    if (Array.isArray(value)) return value.map((item) => this.replaceInBody(item, key));
    const buildQualifiedKey = (name: string): string =>
      isCredentialName(key) && !isCredentialName(name) ? `${key}_${name}` : name;
    if (isRecord(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, this.replaceInBody(item, buildQualifiedKey(name))]),
      );
    const isPin = typeof value === "number" && isCredentialName(key) && String(value).length >= MIN_SEARCH_LENGTH;
    return typeof value === "string" || isPin ? this.#text(key, String(value)) : value;
  }
}
