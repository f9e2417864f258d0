import { readFileSync, statSync } from "node:fs";
import { MAX_FILE_BYTES } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";

export function loadBytes(file: string): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${file} is not a file.`);
  if (stats.size > MAX_FILE_BYTES) throw new UsageError(`${file} is over ${MAX_FILE_BYTES / 1e6} MB: split it.`);
  return readFileSync(file);
}

/** Reads a text file. Rejects bytes invalid in `encoding`, because a garbled phrase would never match a reply. */
export function loadText(file: string, encoding = "utf-8"): string {
  const bytes = loadBytes(file);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const [readable = ""] = bytes.toString().split("\ufffd", 1);
    throw new UsageError(
      `${file}:${readable.split("\n").length}: The file is not ${encoding.toUpperCase()}. Save it as UTF-8 (in Excel, as "CSV UTF-8"), or include it from cases/shared/ with its encoding, such as "encoding: windows-1254".`,
    );
  }
}
