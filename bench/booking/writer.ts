// Fills the templates, and lays values out as a model does: in prose, bullets, numbered lists and tables.
import type { Random } from "../../src/core/stats/random.ts";
import { pickItem, type Scenario, type Values } from "./scenario.ts";
import type { Field, FieldTemplates } from "./templates.ts";

export interface Writer {
  /** Picks a template whose placeholders all have a value, and fills it. Empty if there is none. */
  fill(choices: string[], values: Values, parts?: Record<string, string>): string;
  getTemplates(kind: keyof FieldTemplates, field: Field): string[];
  formatValue(field: Field, value: string): string;
  formatList(items: string[]): string;
  formatRows(values: Values): string;
  joinWords(words: string[], type: Intl.ListFormatType): string;
}

const DATE_STYLES: Intl.DateTimeFormatOptions[] = [
  { day: "numeric", month: "long", year: "numeric" },
  { day: "numeric", month: "long", weekday: "long" },
  { day: "numeric", month: "long", year: "numeric", weekday: "long" },
  { day: "numeric", month: "short" },
  { day: "2-digit", month: "2-digit", year: "numeric" },
];
const EMOJI: Record<Field, string> = {
  name: "👤",
  phone: "📞",
  email: "📧",
  orderId: "📦",
  date: "📅",
  time: "🕒",
  partySize: "👥",
  nights: "🌙",
  extra: "📝",
};
const PLACEHOLDER = /\{(\w+)\}/g;

export function createWriter({ templates, business, language, anchor }: Scenario, random: Random): Writer {
  const businessTemplates = templates.businesses[business];
  const dateFormat = new Intl.DateTimeFormat(anchor.locale, { ...pickItem(DATE_STYLES, random), timeZone: "UTC" });
  const timeStyle = pickItem(["colon", "colon", language === "tr" ? "dot" : "12-hour"], random);
  const isBold = random() < 0.5;

  function formatValue(field: Field, value: string): string {
    if (field === "date") return dateFormat.format(Date.parse(value));
    if (field === "phone") return value.replace(/^44/, "+44 ").replace(/(\d{4})(\d{3})(\d{2})(\d{2})$/, "$1 $2 $3 $4");
    if (field !== "time" || timeStyle === "colon") return value;
    if (timeStyle === "dot") return value.replace(":", ".");
    return Temporal.PlainTime.from(value).toLocaleString("en-US", { timeStyle: "short" });
  }

  const getTemplates: Writer["getTemplates"] = (kind, field) =>
    [templates, businessTemplates].flatMap((owner) => owner[kind]?.[field] ?? []);

  function formatList(items: string[]): string {
    const marker = pickItem(["-", "•", "*", "number"], random);
    return items.map((item, index) => `${marker === "number" ? `${index + 1}.` : marker} ${item}`).join("\n");
  }

  return {
    formatValue,
    getTemplates,
    formatList,
    joinWords: (words, type) => new Intl.ListFormat(anchor.locale, { type }).format(words),
    fill(choices, values, parts) {
      const known: Record<string, string | undefined> = { ...businessTemplates.words, ...parts };
      for (const [field, value] of Object.entries(values) as [Field, string][])
        known[field] = isBold ? `**${formatValue(field, value)}**` : formatValue(field, value);
      known.firstName = values.name?.split(" ")[0];
      const usable = choices.filter((choice) => choice.matchAll(PLACEHOLDER).every(([, key = ""]) => known[key]));
      return (pickItem(usable, random) ?? "").replace(PLACEHOLDER, (_, key: string) => known[key] ?? "");
    },
    formatRows(values) {
      const rows = (Object.entries(values) as [Field, string][]).map(([field, value]) => ({
        emoji: EMOJI[field],
        label: pickItem(getTemplates("labels", field), random),
        text: formatValue(field, value),
      }));
      const layout = pickItem(["list", "list", "emoji", "table"], random);
      if (layout === "list") return formatList(rows.map(({ label, text }) => `**${label}:** ${text}`));
      if (layout === "emoji") return rows.map(({ emoji, label, text }) => `${emoji} ${label}: ${text}`).join("\n");
      const header = language === "tr" ? "| Bilgi | Detay |" : "| Detail | Value |";
      return [header, "|---|---|", ...rows.map(({ label, text }) => `| **${label}** | ${text} |`)].join("\n");
    },
  };
}
