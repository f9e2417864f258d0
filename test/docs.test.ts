import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadExamples } from "../src/cli/project/examples.ts";
import { loadConfig, loadProject } from "../src/cli/project/load.ts";
import { createRoutes } from "../src/http/routes.ts";
import { listSchemaIssues } from "./support/json-schema.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget } from "./support/server.ts";

const FENCED = /^```(\w*)\n(.*?)^```/gms;
const readPage = (page) => readFileSync(page, "utf8");
const readProse = (page) => readPage(page).replace(FENCED, "");
const listCaptures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);
const listCodeBlocks = (page, language) =>
  [...readPage(page).matchAll(FENCED)].filter((match) => match[1] === language).map((match) => match[2]);

const listAnchors = (page) =>
  listCaptures(readProse(page), /^#+ (.*)/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const helpByCommand = new Map();
function getHelp(command) {
  if (!helpByCommand.has(command)) helpByCommand.set(command, runCli(".", ["help", command]));
  return helpByCommand.get(command);
}

describe.each(["README.md", ...globSync("docs/*.md")])("%s", (page) => {
  test("its YAML examples load, and an editor flags nothing in them", async () => {
    const target = createBotTarget({ url: "https://bot.example" });
    const namedBlocks = listCodeBlocks(page, "yaml").map((text) => [/^# (\S+)/.exec(text)?.[1], text]);
    const shared = Object.fromEntries(namedBlocks.filter(([name]) => name?.startsWith("cases/shared/")));
    for (const [name, text] of namedBlocks) {
      if (name === undefined || name === "mihenk.yaml") {
        const config = /^targets:/m.test(text) ? text : `${text}targets: { bot: ${JSON.stringify(target)} }\n`;
        await loadConfig(join(writeProject({ config }), "mihenk.yaml"));
        expect(listSchemaIssues("config", config)).toEqual([]);
      } else if (name.startsWith("cases/")) {
        const config = { targets: { [/^target: (\S+)/m.exec(text)?.[1] ?? "bot"]: target } };
        const file = join(writeProject({ config, files: { ...shared, [name]: text } }), "mihenk.yaml");
        if (name.startsWith("cases/calibration/")) expect(loadExamples(file)).not.toEqual([]);
        else expect(listSchemaIssues("suite", text)).toEqual([]);
        // A shared file is loaded by the suite that includes it.
        if (dirname(name) === "cases") await loadProject(file);
      }
    }
  });

  test("its command lines use commands and options that exist", async () => {
    const code = [
      ...listCodeBlocks(page, "sh"),
      ...listCodeBlocks(page, "yaml"),
      ...listCaptures(readProse(page), /`([^`]+)`/g),
    ].join("\n");
    for (const line of listCaptures(code, /(?:^|npx )mihenk ([a-z][^#|&\n]*)/gm)) {
      const [command] = line.split(" ");
      const { stdout } = await getHelp(command);
      expect(stdout, line).toContain(`Usage: mihenk ${command}`);
      expect(listCaptures(stdout, /(--[\w-]+)/g), line).toEqual(
        expect.arrayContaining(listCaptures(line, / (--[\w-]+)/g)),
      );
    }
  });

  test("its API routes exist", () => {
    const routes = createRoutes().routes.map(({ path }) => path.split("/"));
    const hasRoute = (segments) =>
      routes.some(
        (route) =>
          route.length === segments.length &&
          route.every((segment, index) => segment[0] === ":" || segment === segments[index]),
      );
    // The presets' table names other services' routes.
    const apiPaths = listCaptures(readPage(page), /(\/api\/[\w/{}:$-]*[\w}])/g).filter(
      (path) => !/^\/api\/(chat|v1\/)/.test(path),
    );
    expect(apiPaths.filter((path) => !hasRoute(path.split("/")))).toEqual([]);
  });

  test("its links and anchors resolve", () => {
    const broken = listCaptures(readProse(page), /\]\((?!\w+:)([^)\s]+)\)/g).filter((link) => {
      const [path, anchor] = link.split("#");
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !listAnchors(file).includes(anchor));
    });
    expect(broken).toEqual([]);
  });
});
