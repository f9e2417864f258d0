import { strToU8, zipSync } from "fflate";

type Value = string | number | boolean;
/** `format` is a pattern, or the id of a built-in one. */
export type TestCell = Value | { value?: Value; format?: string | number; formula?: string; isError?: boolean };

export interface TestSheet {
  name?: string;
  rows: TestCell[][];
  isHidden?: boolean;
  merges?: string[];
}

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const FIRST_CUSTOM_FORMAT_ID = 164;

const escapeXml = (value: unknown): string => String(value).replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

const formatRelationships = (targets: [type: string, target: string][]): string =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
    .map(([type, target], index) => `<Relationship Id="r${index}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

/** Writes a minimal workbook of up to 26 columns. */
export function buildXlsx(sheets: TestSheet[], { is1904 = false } = {}): Uint8Array {
  const formats: (string | number)[] = [0];
  const strings: string[] = [];
  function formatCell(cell: TestCell, address: string): string {
    const { value, format, formula, isError } = typeof cell === "object" ? cell : ({ value: cell } as never);
    const isShared = typeof value === "string" && !formula && !isError;
    const type = isError ? "e" : isShared ? "s" : { string: "str", boolean: "b" }[typeof value as string];
    const stored = isShared ? strings.push(value) - 1 : typeof value === "boolean" ? Number(value) : value;
    const styleIndex = format === undefined ? 0 : formats.push(format) - 1;
    return `<c r="${address}" s="${styleIndex}" t="${type ?? "n"}">${formula ? `<f>${escapeXml(formula)}</f>` : ""}${stored === undefined ? "" : `<v>${escapeXml(stored)}</v>`}</c>`;
  }
  const parts: Record<string, string> = {};
  for (const [sheetIndex, { rows, merges = [] }] of sheets.entries()) {
    const rowsXml = rows.map(
      (row, rowIndex) =>
        `<row r="${rowIndex + 1}">${row.map((cell, index) => formatCell(cell, `${String.fromCharCode(65 + index)}${rowIndex + 1}`)).join("")}</row>`,
    );
    parts[`xl/worksheets/sheet${sheetIndex}.xml`] =
      `<worksheet ${MAIN}><sheetData>${rowsXml.join("")}</sheetData><mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells></worksheet>`;
  }
  const formatIds = formats.map((format, index) =>
    typeof format === "number" ? format : FIRST_CUSTOM_FORMAT_ID + index,
  );
  const customFormats = formats.map((format, index) =>
    typeof format === "string" ? `<numFmt numFmtId="${formatIds[index]}" formatCode="${escapeXml(format)}"/>` : "",
  );
  Object.assign(parts, {
    "_rels/.rels": formatRelationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": formatRelationships([
      ...sheets.map((_, index): [string, string] => ["worksheet", `worksheets/sheet${index}.xml`]),
      ["styles", "styles.xml"],
      ["sharedStrings", "sharedStrings.xml"],
    ]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><workbookPr date1904="${Number(is1904)}"/><sheets>${sheets
      .map(
        ({ name, isHidden }, index) =>
          `<sheet name="${escapeXml(name ?? `Sheet${index + 1}`)}" sheetId="${index + 1}" state="${isHidden ? "hidden" : "visible"}" r:id="r${index}"/>`,
      )
      .join("")}</sheets></workbook>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts>${customFormats.join("")}</numFmts><cellXfs>${formatIds.map((id) => `<xf numFmtId="${id}" applyNumberFormat="1"/>`).join("")}</cellXfs></styleSheet>`,
    "xl/sharedStrings.xml": `<sst ${MAIN}>${strings.map((text) => `<si><t xml:space="preserve">${escapeXml(text)}</t></si>`).join("")}</sst>`,
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}
