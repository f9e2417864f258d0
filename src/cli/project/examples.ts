import { dirname, join } from "node:path";
import { MAX_FILE_EXAMPLES, parseExamples } from "../../authoring/load/parse-examples.ts";
import { readYaml } from "../../core/config/yaml.ts";
import type { Deployable } from "../../core/deploy/bundle.ts";
import { UsageError } from "../../core/errors.ts";
import type { Example } from "../../core/review/example.ts";
import { loadProject } from "./load.ts";
import { listFilesRecursively } from "./load-files.ts";
import { loadText } from "./load-text.ts";

const YAML = /\.ya?ml$/i;

export const getExamplesDirectory = (configFile: string): string => join(dirname(configFile), "cases", "calibration");

export function loadExamples(configFile: string): Example[] {
  const directory = getExamplesDirectory(configFile);
  const examples = listFilesRecursively(directory).flatMap((name) => {
    const file = join(directory, name);
    if (!YAML.test(name)) throw new UsageError(`${file}: Examples are read from .yaml files. Rename it, or move it.`);
    return parseExamples(name.replace(YAML, ""), readYaml(file, loadText(file)));
  });
  if (examples.length > MAX_FILE_EXAMPLES) {
    throw new UsageError(
      `${directory} has ${examples.length} examples, and a calibration takes ${MAX_FILE_EXAMPLES}. Keep the hardest.`,
    );
  }
  if (new Set(examples.map(({ id }) => id)).size < examples.length) {
    throw new UsageError(`Two files in ${directory} differ only in their extension. Rename one.`);
  }
  return examples;
}

/** Loads everything bundled into a Worker. `loadProject` omits the examples, which a run does not use. */
export const loadDeployable = async (configFile: string): Promise<Required<Deployable>> => ({
  ...(await loadProject(configFile)),
  examples: loadExamples(configFile),
});
