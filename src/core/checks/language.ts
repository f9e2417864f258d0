import { detectLanguage } from "../language.ts";
import { type Check, createAssertion } from "./check.ts";

const getLanguageName = (code: string): string => new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;

export const checkLanguage: Check = ({ expect: { language }, reply }) => {
  if (!language) return [];
  const verdict = detectLanguage(reply.text, language);
  const actual =
    verdict.type === "too-short"
      ? "the reply is too short to tell"
      : `it reads as ${getLanguageName(verdict.type === "other" ? verdict.language : language)}`;
  return [createAssertion(verdict.type !== "other", `a reply in ${getLanguageName(language)}`, actual)];
};
