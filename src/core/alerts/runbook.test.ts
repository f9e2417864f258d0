import { expect, test } from "vitest";
import { ALERT_KINDS } from "./alert.ts";
import { RUNBOOK } from "./runbook.ts";

const INTRODUCTION = `# Runbook

What to do about each [alert](alerts.md). Messages link to the same entries at \`/runbook\` on your Worker.

<!-- Written from src/core/alerts/runbook.ts by: npx vitest run src/core/alerts/runbook.test.ts --update -->
`;

test("docs/runbook.md holds the entries that messages link to", async () => {
  const entries = ALERT_KINDS.map((kind) => {
    const { title, meaning, steps, resolves } = RUNBOOK[kind];
    const list = steps.map((step, index) => `${index + 1}. ${step}`).join("\n");
    return `## ${kind}\n\n**${title}.** ${meaning}\n\n${list}\n\n**Resolves:** ${resolves}\n`;
  });
  await expect([INTRODUCTION, ...entries].join("\n")).toMatchFileSnapshot("../../../docs/runbook.md");
});
