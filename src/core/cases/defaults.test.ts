import { expect, test } from "vitest";
import { getLoadError, loadTestCases } from "../../../test/support/suites.ts";

const DEFAULTS = `defaults:
  maxTurns: 6
  expect: { notContains: sorry }
  user: { name: Jane, time: "10:00", answers: [{ when: [age, born], say: "1990" }, { when: allerg, say: None }] }
`;
const loadScript = async (keys) =>
  (await loadTestCases(`${DEFAULTS}cases: [{ id: a, ask: Hello, ${keys} }]`))[0].script;

test("a case extends the default user, and its answer replaces a default one with the same phrase", async () => {
  const { adaptive } = await loadScript(
    'until: { tools: book }, user: { time: any, answers: { when: born, say: "2001" } }',
  );
  expect(adaptive).toMatchObject({ maxTurns: 6, expect: { notContains: ["sorry"] } });
  expect(adaptive.user).toEqual({
    name: "Jane",
    time: "any",
    answers: [
      { when: ["born"], say: "2001" },
      { when: ["allerg"], say: "None" },
    ],
  });
});

test("a default user leaves a scripted case as it is", async () => {
  const [withoutUser] = await loadTestCases("cases: [{ id: a, ask: Hello, expect: { notContains: sorry } }]");
  expect(await loadScript("tags: x")).toEqual(withoutUser.script);
});

test("a case that opts out of the defaults needs its own user", async () => {
  const suite = `${DEFAULTS}cases: [{ id: a, ask: Hello, defaults: false, until: { tools: book } }]`;
  expect(await getLoadError(suite)).toContain('needs "user"');
});

test("a shared file's user and a CSV cell's each extend the suite's", async () => {
  const cases = await loadTestCases({
    "main.yaml": `${DEFAULTS}cases: [{ include: shared/a.yaml }, { include: shared/b.csv }]`,
    "shared/a.yaml": "defaults: { user: { name: Ada } }\ncases: [{ id: a, ask: Hello, until: { tools: book } }]",
    "shared/b.csv": 'id,ask,user,until\nb,Hello,"name: Bo\nnights: 2",tools: book\n',
  });
  expect(cases.map(({ script }) => script.adaptive.user)).toMatchObject([
    { name: "Ada", time: "10:00" },
    { name: "Bo", nights: "2", time: "10:00" },
  ]);
});
