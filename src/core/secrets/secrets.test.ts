import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createSecrets } from "./secrets.ts";

const createBodySecrets = (name, value) => createSecrets({ body: { field: `\${${name}}` } }, { [name]: value });

test.each([
  ["CITY", "istanbul"],
  ["CLINIC", "Gülüş Diş Kliniği"],
  ["SITE", "https://clinic24.example/randevu"],
  ["PHONE", "+90 212 555 00 00"],
  ["SHOP_ID", "185000"],
  ["CONTACT", "info@clinic.example"],
  ["BOT_TOKEN", "850"],
])("does not redact the setting ${%s}", (name, value) => {
  expect(createBodySecrets(name, value).redact(`See ${value}.`)).toBe(`See ${value}.`);
});

test.each([
  ["BOT_PASSWORD", "letmein"],
  ["APIKEY", "12345678"],
  ["ANYTHING", "canary-7f3"],
  ["ANYTHING", "correcthorsebatterystaple"],
  ["BOT_URL", "https://n8n.example/webhook/3f2a9c1e-77b0/chat"],
  ["BOT_TOKEN", 'a/b+c "şifre"'],
])("redacts ${%s} holding %s, in its usual encodings", (name, value) => {
  const forms = [
    value,
    encodeURIComponent(value),
    JSON.stringify(value).slice(1, -1),
    Buffer.from(value).toString("base64"),
  ];
  expect(createBodySecrets(name, value).redact(forms)).toEqual(forms.map(() => `[secret ${name}]`));
});

test.each([
  [{ headers: { Authorization: "Bearer plainword" } }, "plainword"],
  [{ headers: { Authorization: "Bearer ${X}" } }, "ordinary"],
  [{ headers: { "X-Bot": "canary-7f3" } }, "canary-7f3"],
  [{ headers: { Cookie: "lang=tr; sid=canary-7f3" } }, "canary-7f3"],
  [{ url: "https://bot.example/?api_key=plainword" }, "plainword"],
  [{ setup: [{ body: { password: "plainword" } }] }, "plainword"],
  [{ notify: [{ url: "https://hooks.example/services/plain/words" }] }, "/services/plain/words"],
])("redacts the credential in %j", (config, value) => {
  expect(createSecrets(config, { X: "ordinary" }).redact(`got ${value}`)).toMatch(/^got \[secret [\w.-]+\]$/);
});

test("redacts a secret inside a longer Base64 text, such as an encoded header", async () => {
  await fc.assert(
    fc.property(fc.string(), fc.string(), (before, after) => {
      const redacted = createBodySecrets("BOT_TOKEN", "canary-7f3").redact(btoa(`${before}canary-7f3${after}`));
      const [head, tail] = redacted.split("[secret BOT_TOKEN]");
      // Each character holds six bits. Only the two that it shares with its neighbours may be left.
      expect(head.length).toBeLessThanOrEqual(Math.ceil((before.length * 8) / 6));
      expect(tail.replace(/=+$/, "").length).toBeLessThanOrEqual(Math.ceil((after.length * 8) / 6) + 1);
    }),
  );
});

test("does not redact literal settings or the model's name", () => {
  const config = {
    model: "${M}",
    headers: { Accept: "application/json", "X-Shop": "kadikoy" },
    body: { author: "Yılmaz Bey" },
  };
  const text = "gpt-4o-mini application/json kadikoy Yılmaz Bey";
  expect(createSecrets(config, { M: "gpt-4o-mini" }).redact(text)).toBe(text);
});

test("redacts every secret, and nothing else, however they overlap and wherever the text is split", async () => {
  const generateWord = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("x", "y"), minLength, maxLength });
  await fc.assert(
    fc.property(
      fc.array(generateWord(6, 9), { maxLength: 20 }),
      fc.array(generateWord(0, 8), { maxLength: 12 }),
      (values, pieces) => {
        const secrets = createSecrets({}, {});
        for (const value of values) secrets.add("S", value);
        const text = pieces.join("");
        const isCovered = (index) =>
          values.some((value) =>
            [...value].some((_, distance) => index >= distance && text.startsWith(value, index - distance)),
          );
        expect(secrets.redact(text).replaceAll("[secret S]", "")).toBe(
          [...text].filter((_, index) => !isCovered(index)).join(""),
        );
        expect(secrets.redactPieces(pieces).join("")).toBe(secrets.redact(text));
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

const KEY = "sk-proj-Zq7_x9/Kp2+Lm4&Vb8>Rt5=Yh3?Wn6~Dc1";
const LABEL = "[secret BOT_TOKEN]";
const escapePunctuation = (text, format) => text.replace(/[^a-z\d]/gi, (mark) => format(mark.charCodeAt(0), mark));
const NAMED_ENTITIES = { "&": "&amp;", ">": "&gt;", _: "&lowbar;", "/": "&sol;", "+": "&plus;", "=": "&equals;" };
const ESCAPES = {
  none: (text) => text,
  percent: encodeURIComponent,
  "lower-case percent": (text) => escapePunctuation(text, (code) => `%${code.toString(16).padStart(2, "0")}`),
  unicode: (text) => escapePunctuation(text, (code) => `\\u${code.toString(16).padStart(4, "0")}`),
  "named entity": (text) => escapePunctuation(text, (_, mark) => NAMED_ENTITIES[mark] ?? mark),
  "decimal entity": (text) => escapePunctuation(text, (code) => `&#${code};`),
  "hex entity": (text) => escapePunctuation(text, (code) => `&#x${code.toString(16)};`),
  Markdown: (text) => text.replace(/[\\_+>]/g, "\\$&"),
};
const ENCODINGS = {
  none: (text) => text,
  base64: btoa,
  base64url: (text) => Buffer.from(text).toString("base64url"),
  "wrapped base64": (text) => btoa(text).replace(/.{10}(?=.)/g, "$&\r\n  "),
  hex: (text) => Buffer.from(text).toString("hex"),
  "upper-case hex": (text) => Buffer.from(text).toString("hex").toUpperCase(),
};

test.each(Object.entries({ ...ESCAPES, ...ENCODINGS }))("redacts a key spelled as %s", (_, encode) => {
  const padding = "Plain text. ".repeat(30);
  const text = `${padding}${encode(KEY)} ${padding}${encode(KEY)} ${padding}`;
  expect(createBodySecrets("BOT_TOKEN", KEY).redact(text)).toBe(`${padding}${LABEL} ${padding}${LABEL} ${padding}`);
});

test("redacts a key that is truncated, encoded, escaped twice and split by a stream", () => {
  const selectValue = (record) => fc.constantFrom(...Object.values(record));
  const key = fc.stringMatching(/^([A-Z][a-z]\d[a-z][A-Z][_/+&>=]?){4,12}$/, { size: "max" });
  const parameters = [
    key,
    fc.nat(3),
    fc.nat(3),
    selectValue(ENCODINGS),
    selectValue(ESCAPES),
    selectValue(ESCAPES),
    fc.integer({ min: 1, max: 9 }),
  ];
  fc.assert(
    fc.property(...parameters, (value, startCut, endCut, encode, escapeFirst, escapeSecond, chunkLength) => {
      const text = `( ${escapeSecond(escapeFirst(encode(value.slice(startCut, value.length - endCut))))} )`;
      const chunks = text.match(new RegExp(`.{1,${chunkLength}}`, "gs"));
      const redacted = createBodySecrets("BOT_TOKEN", value).redactPieces(chunks).join("");
      // The first and last characters of truncated Base64 also depend on the missing bytes.
      expect(redacted).toContain(LABEL);
      expect(redacted.replaceAll(LABEL, "").replace(/equals|lowbar|u00../g, "-")).not.toMatch(/[a-z\d]{10}/i);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("redacts any 15 characters of a random key", () => {
  const secrets = createBodySecrets("BOT_TOKEN", KEY);
  for (let start = "sk-proj-".length; start + 15 <= KEY.length; start += 1)
    expect(secrets.redact(`( ${KEY.slice(start, start + 15)} )`)).toBe(`( ${LABEL} )`);
});

test.each([
  ["correct horse battery staple", "rect horse battery staple"],
  ["Zq7x9Kp2Lm4V", "Zq7x9Kp2L"],
  ["a%41b&lt;c\\_d", "a%2541b%26lt%3Bc%5C_d"],
  ["gizli şifre ü", "gizli+%C5%9Fifre+&uuml;"],
  [KEY, btoa(encodeURIComponent(KEY))],
  ["https://hooks.example/services/T01/B01/Zq7x9Kp2Lm4Vb8Rt5Yh3", "Zq7x9Kp2Lm4Vb8Rt5Yh3"],
])("redacts %s written as %s", (value, text) => {
  expect(createBodySecrets("BOT_TOKEN", value).redact(text)).toBe(LABEL);
});

test.each([
  ["https://hooks.slack.com/services/T01/B01/Zq7x9Kp2Lm4Vb8Rt5Yh3", "https://hooks.slack.com/services/T99/B99/other"],
  [
    "https://a1b2c3d4e5f6.example/v1beta/chat/completions?api_key=Zq7x9Kp2Lm4V",
    "https://a1b2c3d4e5f6.example/v1beta/chat/completions?api_key=",
  ],
  ["https://bot:Zq7x9Kp2@bot.example/v1/chat/completions", "https://bot.example/v1/chat/completions"],
  ["Bearer sk-ant-api03-Zq7x9Kp2Lm4Vb8Rt5Yh3", "Send Bearer sk-ant-api03-… or sk-ant-api03-Zq7"],
  ["eyJhbGciOiJIUzI1NiJ9.Zq7x9Kp2Lm4Vb8Rt5Yh3", "JWTs start with eyJhbGciOiJIUzI1NiJ9."],
  ["istanbul-dental-clinic-Zq7x9Kp2Lm4V", "See /istanbul-dental-clinic-prices"],
  ["correct horse battery staple", "the correct horse battery"],
  ["IstanbulDentalClinic2026", "#IstanbulDental"],
  ["letmein", "let me in, let\nme in: 100% &amp; a\\_b %zz %e0%80%80 &#99999999;"],
])("with the secret %s, leaves %s unchanged", (value, text) => {
  const texts = [text, encodeURIComponent(text), btoa(text.replace("…", ""))];
  expect(createBodySecrets("BOT_TOKEN", value).redact(texts)).toEqual(texts);
});

test.each(["x7Q", "%25", "\\", "&amp;"])("hides a secret after 1 MB of repeated %j", (unit) => {
  const secret = "x7Q".repeat(1000);
  const text = `${unit.repeat(1_000_000 / unit.length)} ${secret}`;
  expect(createBodySecrets("BOT_TOKEN", secret).redact(text).includes("x7Qx7Qx7Qx7Q")).toBe(false);
});

test.each([
  [{ body: { topicKey: "whitening" } }, "whitening"],
  [{ body: { topicKey: "${TOPIC_KEY}" } }, "whitening"],
  [{ body: { filters: [{ key: "whitening" }] } }, "whitening"],
  [{ body: { intent_key: "teeth-whitening" } }, "teeth-whitening"],
  [{ body: { CATEGORY_KEY: "Diş Beyazlatma" } }, "Diş Beyazlatma"],
  [{ body: { bypass: "cached", turkey: "ankara" } }, "cached ankara"],
  [{ body: { signature: "Best regards" } }, "Best regards"],
  [{ headers: { "X-Topic-Key": "whitening" } }, "whitening"],
  [{ url: "https://bot.example/?topic_key=whitening&menuKey=${TOPIC_KEY}" }, "whitening"],
])("does not redact the plain words in %j", (config, words) => {
  expect(createSecrets(config, { TOPIC_KEY: "whitening" }).redact(`Our ${words} costs`)).toBe(`Our ${words} costs`);
});

test.each([
  ...["password", "dbPass", "pass", "passphrase", "apiKey", "APIKEY", "client_secret", "accessToken", "auth"].map(
    (key) => [{ body: { [key]: "whitening" } }, "whitening"],
  ),
  [{ body: { topicKey: "x7Kp2Lm4" } }, "x7Kp2Lm4"],
  [{ body: { partnerKey: "partner-8472" } }, "partner-8472"],
  [{ body: { auth: { key: "whitening" } } }, "whitening"],
  [{ body: { password: "${WORD}" } }, "whitening"],
  [{ body: { topicKey: "${BOT_KEY}" } }, "whitening"],
  [{ headers: { "X-Api-Key": "whitening" } }, "whitening"],
  [{ headers: { "X-Custom-Auth": "whitening" } }, "whitening"],
  [{ headers: { Cookie: "sid=${WORD}" } }, "whitening"],
  [{ url: "https://bot.example/?key=whitening" }, "whitening"],
  [{ url: "https://bot.example/?api_key=${WORD}" }, "whitening"],
])("still redacts the credential in %j", (config, value) => {
  expect(createSecrets(config, { WORD: "whitening", BOT_KEY: "whitening" }).redact(value)).toMatch(
    /^\[secret [\w-]+\]$/,
  );
});
