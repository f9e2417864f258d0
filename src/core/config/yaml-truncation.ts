import { truncateText } from "../text.ts";
import type { CommentTruncation, Source } from "./source.ts";

export const TEXT_KEY =
  /^(ask|user|assistant|(not)?contains(any)?|(not)?matches|rubric|accepts|rejects|text|knowledge)$/i;

export const describeTruncation = ({ kept, comment }: CommentTruncation): string =>
  `YAML reads "${truncateText(kept, 60)}" and drops "${truncateText(comment.trim(), 40)}" as a comment. Put the text in quotes`;

/** Returns an error line for each certain truncation: "#TODO" may be a comment, but "#12" is not. */
export const listNumberTruncationErrors = (source: Source): string[] =>
  (source.findTruncations?.() ?? [])
    .filter(({ key, comment }) => TEXT_KEY.test(key) && /^ #\d/.test(comment))
    .map((truncation) => `${truncation.where}: ${describeTruncation(truncation)}.`);
