export type SourceFormat = "html" | "markdown" | "text" | "csv" | "json";

/** A FAQ entry, or one price of a price list. */
export interface SourceItem {
  /** The question without its number or "Q:" label, or the name of what is priced. */
  title: string;
  /** The answer, which is empty if the source gives none, or the price with its currency. */
  text: string;
  kind: "question" | "row";
  /** From 1. */
  line?: number;
}

export interface ParsedSource {
  /** Everything that a visitor can see. A table row is one line, with each cell under its header's name. */
  text: string;
  items: SourceItem[];
}
