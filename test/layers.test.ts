import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

/** Lowest first. A directory may import only those before it; `core` stands for the files directly in it. */
const CORE_LAYERS = [
  "core",
  "core/stats",
  "core/values",
  "core/config",
  "core/cases",
  "core/budget",
  "core/model",
  "core/facts",
  "core/source",
  "core/checks",
  "core/judge",
  "core/user",
  "core/run",
  "core/diagnosis",
  "core/review",
  "core/deploy",
  "core/detector",
  "core/health",
  "core/compare",
  "core/report",
  "core/alerts",
  "core/probe",
  "core/monthly",
];

/** What each directory outside `core` may import, beside all of `core`. */
const OUTER_LAYERS = {
  authoring: [],
  adapters: [],
  app: ["adapters"],
  http: ["app", "adapters"],
  "worker.ts": ["http", "app"],
  demo: [],
  cli: ["authoring", "adapters", "app", "http", "demo"],
};

function getLayer(path) {
  const [, top, second, ...rest] = path.split("/");
  // `Runtime` holds the secrets, and they throw its errors, so they are one layer.
  return top === "core" && rest.length > 0 && second !== "secrets" ? `core/${second}` : top;
}

function isAllowed(from, to) {
  const [fromLayer, toLayer] = [getLayer(from), getLayer(to)];
  if (fromLayer === toLayer) return true;
  if (fromLayer === "http" && to.startsWith("src/adapters/d1/")) return false;
  if (!fromLayer.startsWith("core")) return CORE_LAYERS.includes(toLayer) || OUTER_LAYERS[fromLayer].includes(toLayer);
  return CORE_LAYERS.slice(0, Math.max(0, CORE_LAYERS.indexOf(fromLayer))).includes(toLayer);
}

const imports = globSync("src/**/*.{ts,tsx}", { exclude: ["**/*.test.ts"] }).flatMap((from) =>
  Array.from(readFileSync(from, "utf8").matchAll(/(?:from |import\()"(\.[^"]+\.tsx?)"/g), ([, path]) => [
    from,
    join(dirname(from), path),
  ]),
);

test("imports point one way", () => {
  expect(imports.length).toBeGreaterThan(1000);
  expect(imports.filter(([from, to]) => !isAllowed(from, to)).map((pair) => pair.join(" -> "))).toEqual([]);
});

test.each([
  ["src/core/config/case.ts", "src/core/run/records.ts"],
  ["src/core/alerts/alert.ts", "src/authoring/load/yaml.ts"],
  ["src/core/unlisted/file.ts", "src/core/text.ts"],
  ["src/adapters/d1/db.ts", "src/app/app.ts"],
  ["src/http/api/runs.ts", "src/adapters/d1/runs.ts"],
])("%s may not import %s", (from, to) => {
  expect(isAllowed(from, to)).toBe(false);
});

test("http never uses app.db or the DB binding", () => {
  const paths = globSync("src/http/**/*.{ts,tsx}");
  expect(paths.length).toBeGreaterThan(0);
  // Matches the bare identifier, so that destructuring is caught too.
  expect(paths.filter((path) => /\bdb\b/i.test(readFileSync(path, "utf8")))).toEqual([]);
});

test("pages read the config only through the queries, which apply the caller's scope", () => {
  const paths = globSync("src/http/dashboard/**/*.{ts,tsx}");
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((path) => /\.project\b|[{,] project\b/.test(readFileSync(path, "utf8")))).toEqual([]);
});
