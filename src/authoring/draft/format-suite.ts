import { dump } from "js-yaml";
import { toSlug } from "../../core/cases/slug.ts";
import { validateScriptedHistory } from "../../core/config/target.ts";
import { listStrings } from "../../core/json.ts";
import { findDates } from "../../core/values/dates.ts";
import type { DraftCase, DraftContext } from "./draft-case.ts";
import { REFUSAL_VARIABLE } from "./expectations.ts";
import { buildRefusalPattern } from "./languages.ts";

export interface SuiteSettings {
  /** Unset if there is no config yet. */
  targetName?: string;
  timezone: string;
  /** YAML lines that make the suite a monitor. */
  monitorSettings: string;
}

const formatYaml = (value: unknown, flowLevel = -1): string =>
  dump(value, { lineWidth: -1, noRefs: true, skipInvalid: true, flowLevel });

const indentLines = (text: string, indent: string): string => text.replace(/(?<=^|\n)(?=[^\n])/g, indent);

/** A list of words or values fits on one line. */
const formatEntry = (key: string, value: unknown): string =>
  formatYaml({ [key]: value }, ["tags", "contains", "containsAny"].includes(key) ? 1 : -1);

const formatEntries = (record: object): string =>
  Object.entries(record)
    .flatMap(([key, value]) => (value === undefined ? [] : formatEntry(key, value)))
    .join("");

/** The conversation as `history`, or as `turns` where the bot has to give the earlier replies itself. */
function formatScript({ history, ask, expect }: DraftCase, { target }: DraftContext): string {
  const rules = formatEntries(expect);
  const lastTurn = formatEntry("ask", ask) + (rules && `expect:\n${indentLines(rules, "  ")}`);
  if (history.length === 0) return lastTurn;
  if (history.at(-1)?.role === "assistant" && !validateScriptedHistory(target, history))
    return (
      formatEntry(
        "history",
        history.map(({ role, content }) => ({ [role]: content })),
      ) + lastTurn
    );
  const earlierTurns = history.flatMap(({ role, content }) => (role === "user" ? formatEntry("ask", content) : []));
  return `turns:\n${[...earlierTurns, lastTurn].map(formatListItem).join("")}`;
}

const formatListItem = (entries: string): string => `  - ${indentLines(entries, "    ").trimStart()}`;

function formatCase(draftCase: DraftCase, id: string, context: DraftContext): string {
  const { where, note, tags, history, ask, expect, sideEffects, written } = draftCase;
  const hasDate = listStrings([history, ask, expect]).some((text) => findDates(text, context.locale).length > 0);
  const dateKeys = hasDate && (written ? { written } : { shiftDates: false });
  const entries = formatEntries({ id, tags, sideEffects: sideEffects || undefined, ...dateKeys });
  const comment = [where, note]
    .filter(Boolean)
    .join(", ")
    .replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
  return `  # ${comment}\n${formatListItem(entries + formatScript(draftCase, context))}`;
}

export function formatSuite(cases: DraftCase[], context: DraftContext, settings: SuiteSettings): string {
  const { locale } = context;
  const usedIds = new Set<string>();
  const suffixes = new Map<string, number>();
  function createId({ ask, item }: DraftCase): string {
    const stem = toSlug(item?.kind === "row" ? item.title : ask) || "case";
    let id = stem;
    while (usedIds.has(id)) {
      suffixes.set(stem, (suffixes.get(stem) ?? 1) + 1);
      id = `${stem}-${suffixes.get(stem)}`;
    }
    usedIds.add(id);
    return id;
  }
  const hasRefusalRule = cases.some(({ expect }) => expect.notMatches);
  const variables = formatYaml({ [REFUSAL_VARIABLE]: buildRefusalPattern(locale) });
  return [
    "# yaml-language-server: $schema=../node_modules/mihenk/schemas/suite.json\n",
    formatEntries({ target: settings.targetName, locale, timezone: settings.timezone }),
    `${settings.monitorSettings}\n`,
    hasRefusalRule ? `vars: # add your bot's own words for "I don't know"\n  ${variables}` : "",
    "cases:\n",
    ...cases.map((draftCase) => formatCase(draftCase, createId(draftCase), context)),
  ].join("");
}
