import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildSectionBlock, escapeSlackText } from "../../adapters/notifiers/slack-blocks.ts";
import { createInboxRoutes } from "./routes.tsx";

async function renderInbox(text) {
  const routes = createInboxRoutes({ messages: [], faults: new Set() });
  const body = JSON.stringify({ text: "", blocks: [buildSectionBlock(text)] });
  await routes.request("/slack", { method: "POST", headers: { "content-type": "application/json" }, body });
  return (await routes.request("/messages")).text();
}

test("Slack's markup is shown as Slack shows it", async () => {
  const html = await renderInbox(
    "<!here> *<https://mihenk.example/?a=1&amp;b=2|run>* `id` snake_case_name <javascript:x|bad>",
  );
  expect(html).toContain("<mark>@here</mark>");
  expect(html).toMatch(/<b><a href="https:\/\/mihenk.example\/\?a=1&amp;b=2"[^>]*>run<\/a><\/b>/);
  expect(html).toContain("<code>id</code> snake_case_name <span>bad</span>");
});

test("a bot's text never becomes a tag, link or mention", async () => {
  const pieces = fc.constantFrom(..."<>&*_`|", "<script>", "<!here>", "<https://x.example|y>", "&lt;", "img ", "\n");
  await fc.assert(
    fc.asyncProperty(fc.array(pieces), async (parts) => {
      expect(await renderInbox(escapeSlackText(parts.join(""), 400))).not.toMatch(/<(script|img|a |mark)/);
    }),
    { seed: 1 },
  );
});

test("another site cannot switch a fault on", async () => {
  const faults = new Set();
  const response = await createInboxRoutes({ messages: [], faults }).request("/faults", {
    method: "POST",
    headers: { origin: "https://other.example" },
    body: new URLSearchParams({ down: "on" }),
  });
  expect([response.status, faults.size]).toEqual([403, 0]);
});
