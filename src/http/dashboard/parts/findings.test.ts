import { expect, test } from "vitest";
import { FactFindings } from "./findings.tsx";

const createTurn = (facts) => ({ reply: { text: "A <b> costs $40." }, checks: [{ check: "facts", facts }] });

test("shows each fact with its escaped context, status and rule", () => {
  const html = String(
    FactFindings({ turn: createTurn([{ quote: "$40", start: 12, status: "derived", rule: "sum" }]) }),
  );
  expect(html.replace(/<[^>]*>/g, "")).toContain("A &lt;b&gt; costs $40 derived sum");
});

test("says when the findings come from the page, and not from the evidence", () => {
  const turn = createTurn([{ quote: "$40", start: 12, status: "unsupported", rule: "not-found" }]);
  expect(String(FactFindings({ turn }))).not.toContain("the page");
  turn.checks[0].check = "agreesWith";
  expect(String(FactFindings({ turn }))).toContain("compared with the page: 1 unsupported");
});

test("shows nothing for a stored trial with no findings", () => {
  expect(FactFindings({ turn: createTurn(undefined) })).toBeNull();
});
