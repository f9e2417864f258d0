// Distinguishes credentials from settings. Redacting a setting, such as a city or a site's address, would alter
// replies.
import { isRecord } from "../json.ts";
import { isPlainText } from "./plain-words.ts";

export const SECRET_REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;

const QUERY_REFERENCE = /[?&]([\w-]+)=\$\{(\w+)\}/g;

const CREDENTIAL_NAME =
  /(auth|authorization|token|secret|pass|password|passphrase|passcode|passwd|pwd|key|cookie|credentials?|signature|sig|jwt|bearer|webhook|webhook_url|sid)([_-]?\d*$|_(?!type|url|name|mode|method))/i;

export const isCredentialName = (name: string): boolean => CREDENTIAL_NAME.test(name);

const CREDENTIAL_QUALIFIER =
  "api|access|secret|private|auth|app|client|consumer|subscription|licen[cs]e|routing|integration|signing|encryption|session|service|master|admin|shared|account|user|login|functions?|bot|judge|db|smtp|x";
/** The names accepted by `isCredentialName` that have no other meaning, unlike `topicKey` and `bypass`. */
const UNAMBIGUOUS_NAME = new RegExp(
  `pass(word|wd|phrase|code)|pwd|secret|token|jwt|bearer|(^|_)(o?auth|authorization|credentials?|pass)_?\\d*$|(^|_)(${CREDENTIAL_QUALIFIER})_?(key|pass|auth)`,
);

/** Whether `value` is a credential, by its `name`. Plain words are one only under a name that has no other meaning. */
export function isCredential(name: string, value: string): boolean {
  if (!isCredentialName(name)) return false;
  const snakeCaseName = name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, "_").toLowerCase();
  return UNAMBIGUOUS_NAME.test(snakeCaseName) || !isPlainText(value) || /\d{3}/.test(value);
}

/** A query parameter named just `key` is an API key, as Google's is. */
export const isQueryCredential = (name: string, value: string): boolean => name === "key" || isCredential(name, value);

/** A field's parent or its use as a header can remove the ambiguity of its `key`: `auth: { key }`. */
function isCredentialField(key: string, parent: string, value: string): boolean {
  const hasCredentialContext = isCredential(parent, "") || (parent === "headers" && /^(key|cookie)$/i.test(key));
  return isCredential(key, value) || (isCredentialName(key) && hasCredentialContext);
}

/** Whether `value` could occur in prose: words, a short number, an e-mail address or a plain URL. */
export function isOrdinaryText(value: string): boolean {
  const url = /^https?:/i.test(value) ? URL.parse(value) : null;
  if (url?.username || url?.password || url?.search) return false;
  const words = (url ? url.pathname : value).match(/[\p{L}\p{N}]+/gu) ?? [];
  const isWord = (word: string): boolean =>
    word.length < 3 || (word.length < 16 && /^(\p{N}+|\p{Lu}+|(\p{Lu}?\p{Ll}+){1,2})$/u.test(word));
  return words.every(isWord) && (url !== null || /\s|@/.test(value) || value.length < 24);
}

type NamedValue = [name: string, value: string];

function findLiteralCredentials(key: string, parent: string, text: string): NamedValue[] {
  const query = key === "url" ? [...(URL.parse(text)?.searchParams ?? [])] : [];
  const cookies = /^cookie$/i.test(key) ? text.split(";").map((pair) => pair.replace(/^[^=]*=/, "").trim()) : [];
  const isSecret = isCredentialField(key, parent, text) || (parent === "headers" && !isOrdinaryText(text));
  const found: NamedValue[] = [
    ...query.filter(([name, value]) => isQueryCredential(name, value)),
    ...cookies.filter((value) => !isOrdinaryText(value)).map((value): NamedValue => [key, value]),
    ...(isSecret ? [[key, text] as NamedValue] : []),
  ];
  return found.filter(([, value]) => !/\$\{|\{\{/.test(value));
}

/** Every value to redact: each `${NAME}` that is not a setting, and each literal credential in `config`. */
export function findCredentials(config: unknown, getVariable: (name: string) => string | undefined): NamedValue[] {
  const visitValue = (value: unknown, keys: string[]): NamedValue[] => {
    if (Array.isArray(value)) return value.flatMap((item) => visitValue(item, keys));
    if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => visitValue(item, [key, ...keys]));
    if (typeof value !== "string") return [];
    const [key = "", parent = ""] = keys;
    // A notifier's URL is itself a credential.
    const isNotifierUrl = key === "url" && parent === "notify";
    const queryCredentials = Array.from(value.matchAll(QUERY_REFERENCE)).flatMap(([, name = "", variable = ""]) =>
      isQueryCredential(name, getVariable(variable) ?? "") ? [variable] : [],
    );
    const named = Array.from(
      value.matchAll(SECRET_REFERENCE),
      ([, name = ""]): NamedValue => [name, getVariable(name) ?? ""],
    ).filter(
      ([name, variableValue]) =>
        isCredential(name, variableValue) ||
        isCredentialField(key, parent, variableValue) ||
        queryCredentials.includes(name) ||
        isNotifierUrl ||
        !(key === "model" || isOrdinaryText(variableValue)),
    );
    if (isNotifierUrl && !value.includes("${")) return [["notify.url", value]];
    return parent === "save" ? named : [...named, ...findLiteralCredentials(key, parent, value)];
  };
  return visitValue(config, []);
}
