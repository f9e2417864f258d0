import { join } from "node:path";
import { expect, test } from "vitest";
import { writeCases } from "../../../test/support/suites.ts";
import { locateProject } from "../../cli/project/load.ts";
import { lintSuite } from "./lint-suite.ts";

const expectInput = (input) => `until: { tools: { name: book, input: { ${input} } } }`;

test.each([
  [`user: { date: "{{date +3d}}" }, ${expectInput('day: "{{date +3d | iso}}"')}`, []],
  [`user: { date: "{{date +3d}}" }, ${expectInput('day: "{{date +4d | iso}}"')}`, [["error", "the user's date"]]],
  [`user: { phone: 0532 000 00 00 }, ${expectInput('phone: "+905320000000"')}`, []],
  [`user: { phone: 0532 000 00 00 }, ${expectInput('phone: "+905320000001"')}`, [["error", "the user's phone"]]],
  [`user: { time: any }, ${expectInput('time: "14:30"')}`, [["error", 'time is "any"']]],
  [`user: { time: any, answers: { when: slot, say: "14:30" } }, ${expectInput('time: "14:30"')}`, []],
  [`user: { date: tomorrow }, ${expectInput('day: "{{date +1d | iso}}"')}`, []],
  [`user: { name: any }, ${expectInput("room: 1")}`, [["advice", "name: any"]]],
  [`user: { name: A, nights: 2 }, maxTurns: 3, ${expectInput("room: 1")}`, [["advice", "takes 4 turns"]]],
  ["user: { name: A }, until: { tools: book }", [["advice", "a call with any input"]]],
])("lint reads %s", async (keys, expectedNotes) => {
  const directory = writeCases(`cases: [{ id: a, ask: Hello, ${keys} }]`);
  const { suites, config } = await locateProject(join(directory, "mihenk.yaml"));
  const notes = lintSuite(suites[0], config, Date.parse("2027-03-01")).filter(({ rule }) => rule === "user");
  expect(notes).toMatchObject(
    expectedNotes.map(([level, text]) => ({ level, message: expect.stringContaining(text) })),
  );
});
