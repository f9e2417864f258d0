import { expect, test } from "vitest";
import { BLEEDING, startAlerting } from "./support/alerting.ts";

/** A pattern that is anchored at both ends and has no `*`, `+` or `{n,}`. */
const BOUNDED_PATTERN = /^\^((?!,\})[^*+])*\$$/;

/** Returns the paths of the strings, arrays and maps in the JSON Schema `schema` that have no maximum size. */
function listUnboundedPaths(schema, path, components) {
  if (schema.$ref) return listUnboundedPaths(components[schema.$ref.split("/").at(-1)], path, components);
  const types = [schema.type].flat();
  const isStringBounded = schema.maxLength || schema.enum || schema.format || BOUNDED_PATTERN.test(schema.pattern);
  const isUnbounded =
    (types.includes("string") && !isStringBounded) ||
    (types.includes("array") && !schema.maxItems) ||
    (Boolean(schema.additionalProperties) && !schema.maxProperties);
  const children = [
    ...Object.entries(schema.properties ?? {}),
    ...[schema.items, schema.anyOf, schema.oneOf, schema.allOf].flatMap((child) => child ?? []).entries(),
  ];
  return [
    ...(isUnbounded ? [path] : []),
    ...children.flatMap(([key, child]) => listUnboundedPaths(child, `${path}.${key}`, components)),
  ];
}

test("every string and list that a route accepts has a maximum size", async () => {
  const { monitor } = await startAlerting();
  const { paths, components } = await monitor.api("/openapi.json");
  const inputs = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, { parameters = [], requestBody }]) => [
      ...parameters.map(({ name, schema }) => [`${method} ${path} ${name}`, schema]),
      ...Object.values(requestBody?.content ?? {}).map(({ schema }) => [`${method} ${path} body`, schema]),
    ]),
  );
  expect(inputs.length).toBeGreaterThan(50);
  expect(inputs.flatMap(([name, schema]) => listUnboundedPaths(schema, name, components.schemas))).toEqual([]);
});

test("an oversized input gets a 400 with a short message that names it", async () => {
  const { monitor } = await startAlerting();
  const silence = { author: "ops", reason: "deploy", duration: "1h" };
  const unknownKeys = Object.fromEntries(Array.from({ length: 80_000 }, (_, index) => [`k${index}`, 1]));
  for (const [path, body, expectedMessage] of [
    ["/api/runs", { suite: "clinic", cases: Array(400_000).fill(1) }, /^cases.*10000/],
    ["/api/runs", { suite: "clinic", cases: Array(10_000).fill(1) }, /^cases\.0: .*and 9995 more/],
    ["/api/runs", { suite: "clinic", tags: Array(200_000).fill("a") }, /^tags.*1000/],
    ["/api/runs", { suite: "clinic", cases: ["x".repeat(900_000)] }, /^cases\.0/],
    ["/api/runs", { suite: "x".repeat(900_000) }, /^suite/],
    ["/api/runs", { suite: "clinic", ...unknownKeys }, /k0/],
    ["/api/silences", { ...silence, suite: "clinic", case: "x".repeat(900_000) }, /^case/],
    ["/api/silences", { ...silence, duration: `${"0".repeat(900_000)}1h` }, /^duration/],
    [`/api/alerts?suite=${"x".repeat(10_000)}`, undefined, /^suite/],
  ]) {
    const response = await monitor.request(path, body);
    const { error } = await response.json();
    expect([response.status, error.slice(0, 1000)]).toEqual([400, expect.stringMatching(expectedMessage)]);
    expect(error.length).toBeLessThan(1500);
  }
});

test("a list of the maximum length is accepted", async () => {
  const { monitor } = await startAlerting();
  const run = await monitor.run({ suite: "clinic", cases: Array(10_000).fill(BLEEDING.id) });
  expect(run.results).toHaveLength(1);
});
