import { join } from "node:path";
import { loadProject } from "../../src/cli/project/load.ts";
import { writeProject } from "./project.ts";

export const CONFIG = `targets:
  clinic:
    url: http://127.0.0.1:9/chat
    body: { message: "{{message}}", history: "{{history}}" }
    reply: { text: $.answer, handoff: $.handoff, tools: "$.tools[*]", cards: "$.cards[*]" }
    testMode: true
`;

/** Writes files by their paths under cases/. Text alone is cases/main.yaml. */
export function writeCases(files, config = CONFIG) {
  const named = Object.entries(typeof files === "string" ? { "main.yaml": files } : files);
  return writeProject({ config, files: Object.fromEntries(named.map(([name, text]) => [`cases/${name}`, text])) });
}

export const loadTestSuites = async (files, config) =>
  (await loadProject(join(writeCases(files, config), "mihenk.yaml"))).suites;

export const loadTestCases = async (files, config) => (await loadTestSuites(files, config))[0].cases;

/** The error message from loading the files, or "loaded", with paths relative to the project directory. */
export function getLoadError(files, config) {
  const directory = writeCases(files, config);
  return loadProject(join(directory, "mihenk.yaml")).then(
    () => "loaded",
    (error) => error.message.replaceAll(`${directory}/`, ""),
  );
}
