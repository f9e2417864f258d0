// Reads a project's case files, and writes them back in their own encoding.
import { readFileSync, writeFileSync } from "node:fs";
import type { WritableFiles } from "../../authoring/update/plan-files.ts";
import { type LocatedProject, locateProject } from "../project/load.ts";
import { loadText } from "../project/load-text.ts";

export interface OpenedProject {
  project: LocatedProject;
  files: WritableFiles;
  writeText(file: string, text: string): void;
}

/** Undefined if `text` has a character that is not one byte in a legacy encoding. */
function encodeText(text: string, label: string): Buffer | undefined {
  const decoder = new TextDecoder(label);
  if (decoder.encoding === "utf-8") return Buffer.from(text);
  if (decoder.encoding === "utf-16le") return Buffer.from(text, "utf16le");
  if (decoder.encoding === "utf-16be") return Buffer.from(text, "utf16le").swap16();
  const bytesByCharacter = new Map(
    Array.from({ length: 256 }, (_, byte) => [decoder.decode(Uint8Array.of(byte)), byte]),
  );
  const bytes = Array.from(text, (character) => bytesByCharacter.get(character) ?? -1);
  return bytes.includes(-1) ? undefined : Buffer.from(bytes);
}

export async function openProject(configFile: string): Promise<OpenedProject> {
  const texts = new Map<string, string>();
  const encodings = new Map<string, string>();
  const project = await locateProject(configFile, [], (file, encoding = "utf-8") => {
    encodings.set(file, encoding);
    return texts.getOrInsertComputed(file, () => loadText(file, encoding));
  });
  const encodeForFile = (file: string, text: string): Buffer | undefined => encodeText(text, encodings.get(file) ?? "");
  const originals = new Map<string, Buffer | undefined>();
  const encodeOriginal = (file: string): Buffer | undefined =>
    originals.getOrInsertComputed(file, () => encodeForFile(file, texts.get(file) ?? ""));
  return {
    project,
    files: {
      texts,
      canEncode: (file, text) => encodeOriginal(file) !== undefined && encodeForFile(file, text) !== undefined,
      async loadSuites(edited) {
        const { suites } = await locateProject(configFile, [], (file) => edited.get(file) ?? "");
        return suites.map(({ suite }) => suite);
      },
    },
    writeText(file, text) {
      const [bytes, before, after] = [readFileSync(file), encodeOriginal(file), encodeForFile(file, text)];
      const bomLength = bytes.length - (before?.length ?? 0);
      if (!after || !before?.equals(bytes.subarray(bomLength)))
        throw new Error(`${file} changed after it was read, so it was not written. Run the command again.`);
      writeFileSync(file, Buffer.concat([bytes.subarray(0, bomLength), after]));
    },
  };
}
