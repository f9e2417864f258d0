import { existsSync, readdirSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import { throwIfErrors } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";

export const SHARED_DIRECTORY = "shared";
export const CASE_FILE_PATTERN = /\.(ya?ml|csv|tsv|xlsx)$/i;
export const WORKBOOK_PATTERN = /\.xlsx$/i;

/** Hidden files, editors' locks and backups, what file managers leave, and notes. */
const IGNORED_FILE = /^[.#~]|~$|\.(bak|orig|rej|sw[a-p]|te?mp|md)$|^(thumbs\.db|desktop\.ini|readme(\.txt)?)$/i;

/** Lists the files under `directory`, as relative paths with forward slashes. */
export function listFilesRecursively(directory: string, skipped: string[] = []): string[] {
  return (existsSync(directory) ? readdirSync(directory) : [])
    .filter((name) => !IGNORED_FILE.test(name) && !skipped.includes(name))
    .sort()
    .flatMap((name) =>
      statSync(join(directory, name), { throwIfNoEntry: false })?.isDirectory()
        ? listFilesRecursively(join(directory, name)).map((subpath) => `${name}/${subpath}`)
        : name,
    );
}

export const describeUnsupportedFile = (name: string): string =>
  /\.(xls\w?|ods|numbers)$/i.test(name)
    ? "This workbook format cannot be read. Save it as .xlsx, and keep the original elsewhere."
    : "Cases are read from .yaml, .yml, .csv, .tsv and .xlsx files. Rename this file, or move it elsewhere.";

/**
 * Lists each suite's name and file. Any other file is an error, so that it is not silently ignored, unless
 * `checkedNames` is not empty and lacks its name.
 */
export function listSuiteFiles(directory: string, checkedNames: string[] = []): { name: string; file: string }[] {
  const errors: string[] = [];
  const found = new Map<string, { name: string; file: string }>();
  for (const path of listFilesRecursively(directory, [SHARED_DIRECTORY, "calibration"])) {
    const file = join(directory, path);
    const name = parse(path).name.normalize();
    const duplicate = found.get(name.toLowerCase());
    const isChecked =
      checkedNames.length === 0 || checkedNames.some((other) => other.toLowerCase() === name.toLowerCase());
    const reportError = (message: string): void => void (isChecked && errors.push(`${file}: ${message}`));
    if (!CASE_FILE_PATTERN.test(path)) reportError(describeUnsupportedFile(path));
    else if (path.includes("/")) reportError(`Suites are not read from subdirectories. Move it up to ${directory}.`);
    else if (duplicate)
      reportError(
        `${duplicate.file} is already the suite "${duplicate.name}". Rename one, or move it to ${SHARED_DIRECTORY}/.`,
      );
    else found.set(name.toLowerCase(), { name, file });
  }
  throwIfErrors(errors);
  if (found.size > 0) return [...found.values()];
  throw new UsageError(
    `Zero cases: there is no suite in ${directory}. Add one, such as ${join(directory, "main.yaml")}.`,
  );
}
