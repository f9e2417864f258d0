import { expect, test } from "vitest";
import { EvidenceChanges } from "./evidence-diff.tsx";

const createReply = (content) => ({ evidence: [{ title: "Prices", content }] });
const renderChange = (before, after) =>
  String(EvidenceChanges({ before: createReply(before), after: createReply(after) }));

test("adjacent changed words are one change", () => {
  expect(
    renderChange("An implant costs about 900 TL at our clinic.", "An implant costs exactly 950 TL at our clinic."),
  ).toContain("An implant costs <del>about 900 </del><ins>exactly 950 </ins>TL at our clinic.");
});

test("a rewritten passage is shown as replaced", () => {
  expect(renderChange("If it is bleeding, call us.", "A visit is free on Mondays.")).toContain(
    "<del>If it is bleeding, call us.</del> <ins>A visit is free on Mondays.</ins>",
  );
});
