import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readYaml } from "../../core/config/yaml.ts";
import { getVariablesFile } from "../project/env.ts";
import { getCasesDirectory } from "../project/load.ts";
import { listFilesRecursively } from "../project/load-files.ts";
import { listKnowledgeFiles } from "../project/load-knowledge.ts";
import { loadText } from "../project/load-text.ts";

/** An editor may save in several writes, so files must be unchanged for this long before they are loaded. */
const DEBOUNCE_MS = 100;
/** Limits the wait for a file that is written continuously. */
const MAX_DEBOUNCE_COUNT = 20;

/** The loader reports what is wrong with a file, so an error here only has to change the fingerprint. */
function tryOrDefault<Value>(getValue: () => Value, defaultValue: Value): Value {
  try {
    return getValue();
  } catch {
    return defaultValue;
  }
}

const getFileFingerprint = (file: string): string =>
  tryOrDefault(() => {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return [file, ino, size, mtimeMs, ctimeMs].join();
  }, file);

/** Uses `stat`, because file system events miss replaced directories, symbolic links and some mounted volumes. */
function createProjectFingerprinter(configFile: string): () => string {
  const directory = getCasesDirectory(configFile);
  let configFingerprint = "";
  let knowledgeFiles: string[] = [];
  return () => {
    const previous = configFingerprint;
    configFingerprint = getFileFingerprint(configFile);
    if (configFingerprint !== previous) {
      const readConfig = (): ReturnType<typeof readYaml> =>
        readYaml(configFile, loadText(configFile), { typedBodies: true });
      knowledgeFiles = tryOrDefault(() => listKnowledgeFiles(readConfig(), configFile), []);
    }
    const caseFiles = tryOrDefault(() => listFilesRecursively(directory), []).map((name) => join(directory, name));
    const files = [getVariablesFile(configFile), ...knowledgeFiles, ...caseFiles];
    return [configFingerprint, ...files.map(getFileFingerprint)].join("\n");
  };
}

interface ReloadListeners<Value> {
  onReload(value: Value, previous: Value): void;
  onError(error: unknown): void;
}

/**
 * Calls `load`, and returns a function that returns its last good result, after calling it again if a file of the
 * project has changed. Only an error of the first call is thrown.
 */
export async function createReloader<Value>(
  configFile: string,
  load: () => Promise<Value>,
  { onReload, onError }: ReloadListeners<Value>,
): Promise<() => Promise<Value>> {
  const getFingerprint = createProjectFingerprinter(configFile);
  // Taken before loading, so that an edit during the load causes another one.
  let loadedFingerprint = getFingerprint();
  let latest: Promise<Value> = Promise.resolve(await load());

  async function reloadIfChanged(previous: Value): Promise<Value> {
    let fingerprint = getFingerprint();
    if (fingerprint === loadedFingerprint) return previous;
    for (let count = 0; fingerprint !== loadedFingerprint && count < MAX_DEBOUNCE_COUNT; count += 1) {
      loadedFingerprint = fingerprint;
      await sleep(DEBOUNCE_MS);
      fingerprint = getFingerprint();
    }
    try {
      const value = await load();
      onReload(value, previous);
      return value;
    } catch (error) {
      onError(error);
      return previous;
    }
  }
  return () => {
    latest = latest.then(reloadIfChanged);
    return latest;
  };
}
