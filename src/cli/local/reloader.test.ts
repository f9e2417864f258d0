import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeProject } from "../../../test/support/project.ts";
import { CONFIG } from "../../../test/support/suites.ts";
import { loadDeployable } from "../project/examples.ts";
import { createReloader } from "./reloader.ts";

async function startReloader() {
  const directory = writeProject({
    config: `${CONFIG}    knowledge: { file: texts/faq.md }\n`,
    suites: { main: "cases: shared/common.csv" },
    files: { "cases/shared/common.csv": "id,ask\na,Open?", "texts/faq.md": "Open daily." },
  });
  const getPath = (name: string): string => join(directory, name);
  const events: string[] = [];
  const getProject = await createReloader(getPath("mihenk.yaml"), () => loadDeployable(getPath("mihenk.yaml")), {
    onReload: () => events.push("reloaded"),
    onError: (error) => events.push(String(error)),
  });
  return { getPath, getProject, events, first: await getProject() };
}

test.each([
  ["mihenk.yaml", `${CONFIG}    knowledge: Changed.\n`],
  ["cases/main.yaml", "cases: [{ id: b, ask: Changed. }]"],
  ["cases/added.yaml", "cases: [{ id: b, ask: Changed. }]"],
  ["cases/shared/common.csv", "id,ask\na,Changed."],
  ["texts/faq.md", "Changed."],
])("replacing %s causes one reload, which concurrent callers wait for", async (name, text) => {
  const { getPath, getProject, events } = await startReloader();
  writeFileSync(getPath("saved.tmp"), text);
  renameSync(getPath("saved.tmp"), getPath(name));
  for (const project of await Promise.all([getProject(), getProject()]))
    expect(JSON.stringify(project)).toContain("Changed.");
  expect(events).toEqual(["reloaded"]);
});

test("an editor's lock file and an unrelated file cause no reload", async () => {
  const { getPath, getProject, events, first } = await startReloader();
  for (const name of ["cases/.main.yaml.swp", "cases/~$book.xlsx", "notes.txt"]) writeFileSync(getPath(name), "x");
  expect(await getProject()).toBe(first);
  expect(events).toEqual([]);
});

test("an error is reported once and keeps the last good project, until the missing file exists", async () => {
  const { getPath, getProject, events, first } = await startReloader();
  writeFileSync(getPath("mihenk.yaml"), `${CONFIG}    knowledge: { file: new.md }\n`);
  expect([await getProject(), await getProject()]).toEqual([first, first]);
  writeFileSync(getPath("new.md"), "Closed on Sundays.");
  const second = await getProject();
  expect(JSON.stringify(second)).toContain("Closed on Sundays.");
  rmSync(getPath("cases"), { recursive: true });
  expect(await getProject()).toBe(second);
  expect(events).toEqual([
    expect.stringContaining("new.md is not a file"),
    "reloaded",
    expect.stringContaining("Zero cases"),
  ]);
});
