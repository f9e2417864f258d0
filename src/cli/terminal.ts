import { styleText } from "node:util";

/** Removes control characters, so that a bot's reply cannot move the cursor or forge an output line. */
export const stripControlCharacters = (text: string): string =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");

/** Applies `style` only if standard output supports colours. */
export const applyStyle = (style: Parameters<typeof styleText>[0], text: string): string =>
  styleText(style, text, { stream: process.stdout });

type Detail = [label: string, text: string | null | undefined];

/** A title with its labelled lines; a line with no text is left out. */
export const formatDetailBlock = (
  mark: string,
  title: string,
  details: Detail[] | Record<string, Detail[1]>,
): string[] => [
  `${mark} ${applyStyle("bold", stripControlCharacters(title))}`,
  ...(Array.isArray(details) ? details : Object.entries(details)).flatMap(([label, text]) =>
    text ? [`      ${applyStyle("dim", label.padEnd(9))} ${stripControlCharacters(text)}`] : [],
  ),
  "",
];
