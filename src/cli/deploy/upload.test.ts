import { expect, test } from "vitest";
import { findWorkerUrl } from "./upload.ts";

test.each([
  [["m.example (custom domain)", "https://m.team.workers.dev", "schedule: * * * * *"], "https://m.team.workers.dev"],
  [["m.example (custom domain - zone name: example) [previews: disabled]"], "https://m.example"],
  [["m.example (custom domain) [production: disabled]", "m.example/*", "Consumer for mihenk"], undefined],
])("the URL among %j is %s", (targets, expectedUrl) => {
  expect(findWorkerUrl(targets)).toBe(expectedUrl);
});
