import { dump } from "js-yaml";
import type { ImportedSuite } from "../../authoring/import/convert.ts";
import { deduplicateNotes, type ImportNote } from "../../authoring/import/notes.ts";
import type { RawTarget } from "../../authoring/import/provider.ts";
import { stripControlCharacters } from "../terminal.ts";

const HEADINGS = { lost: "Not carried over", differs: "May get another verdict" } as const;

const toYaml = (value: unknown): string => dump(value, { lineWidth: -1, noRefs: true });
const indentLines = (text: string): string => text.replace(/(?<=^|\n)(?=[^\n])/g, "  ");

const formatComments = (notes: ImportNote[]): string =>
  notes
    .map(
      ({ kind, where, message }) =>
        `# ${stripControlCharacters(`${HEADINGS[kind]}: ${message}${where ? `, at ${where}` : ""}`)}\n`,
    )
    .join("");

export const formatTargetsYaml = (targets: Record<string, RawTarget>): string => toYaml({ targets });

export const formatConfigYaml = (targets: Record<string, RawTarget>): string =>
  `# yaml-language-server: $schema=node_modules/mihenk/schemas/config.json\n${formatTargetsYaml(targets)}`;

export const formatSuiteYaml = ({ cases }: ImportedSuite, target: string, file: string, notes: ImportNote[]): string =>
  [
    "# yaml-language-server: $schema=../node_modules/mihenk/schemas/suite.json\n",
    `# Imported from ${stripControlCharacters(file)}.\n`,
    formatComments(notes),
    toYaml({ target }),
    '# schedule: "0 * * * *"\n',
    "cases:\n",
    ...cases.map(({ written, notes }) => indentLines(formatComments(notes) + toYaml([written]))),
  ].join("");

/** Groups notes by message, and lists each message's locations. */
export function formatImportNotes(notes: ImportNote[]): string {
  return Object.entries(HEADINGS)
    .flatMap(([kind, heading]) => {
      const groups = Map.groupBy(
        deduplicateNotes(notes.filter((note) => note.kind === kind)),
        ({ message }) => message,
      );
      const lines = [...groups].flatMap(([message, group]) => [
        `  - ${stripControlCharacters(message)}`,
        ...group.flatMap(({ where }) => (where ? `      ${stripControlCharacters(where)}` : [])),
      ]);
      return lines.length > 0 ? ["", `${heading}:`, ...lines] : [];
    })
    .join("\n");
}
