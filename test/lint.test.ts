import { expect, test } from "vitest";
import { runCli } from "./support/project.ts";
import { writeCases } from "./support/suites.ts";

test("the shipped suites pass lint with no secret set", async () => {
  const { status, stdout } = await runCli(process.cwd(), ["lint"]);
  expect(stdout).toMatch(/Next runs: .*Likely monthly cost: .*0 errors/s);
  expect(status).toBe(0);
});

test.each([
  ["advice", "expect: { contains: 850 TL }", [], 0],
  ["advice under --strict", "expect: { contains: 850 TL }", ["--strict"], 1],
  ["an error", "expect: { contains: price }", ["--format", "json"], 1],
  ["a suite that does not load", "expect: { contians: 850 TL }", [], 2],
  ["a suite that does not exist", "expect: { contains: 850 TL }", ["mian"], 2],
])("lint's exit status reports %s", async (_, rules, args, status) => {
  const directory = writeCases(`cases: [{ id: a, ask: What is the price?, ${rules} }]`);
  expect((await runCli(directory, ["lint", ...args])).status).toBe(status);
});
