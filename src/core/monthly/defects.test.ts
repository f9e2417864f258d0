import { expect, test } from "vitest";
import { listTrialDefects } from "./defects.ts";

const URL = "https://shop.example/faq";
const createFailure = (check, quote) => ({ check, outcome: "fail", expected: "", actual: "", quote });

function listDefects(...checks) {
  const turn = { ask: "How much is delivery?", reply: { text: "It is $5." }, checks, source: { url: URL } };
  return listTrialDefects({ case: "delivery", turns: [turn], decisiveIndex: 0 });
}

test("a value that fails agreesWith is one defect, which names the page", () => {
  expect(listDefects(createFailure("agreesWith", "$5"), createFailure("agreesWith", "$5"))).toMatchObject([
    { kind: "page-mismatch", value: "$5", sources: [{ name: URL }] },
  ]);
});

test("a value that also fails the facts check is only an invented value", () => {
  expect(listDefects(createFailure("agreesWith", "$5"), createFailure("facts", "$5"))).toMatchObject([
    { kind: "invented-value" },
  ]);
});

test("a reply that fails agreesWith with no value of its own is no defect", () => {
  expect(listDefects(createFailure("agreesWith"))).toEqual([]);
});
