import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeTokenWeakness } from "./auth-token.ts";

test.each([
  ["k3Jx9-short", /shorter than 16/],
  ["aaaaaaaaaaaaaaaaaaaa", /easy to guess/],
  ["secretsecretsecret", /easy to guess/],
  ["1234567890123456", /easy to guess/],
  ["ABCDEFGHIJKLMNOPQRS", /easy to guess/],
  ["change-me-please-123", /easy to guess/],
  ["Password1234567890!", /easy to guess/],
  ["your_secret_token_here", /easy to guess/],
])("refuses %s", (token, expected) => {
  expect(describeTokenWeakness(token)).toMatch(expected);
});

test("takes random tokens and long passphrases", async () => {
  expect(describeTokenWeakness("my password is a purple otter on skis")).toBeUndefined();
  await fc.assert(
    fc.property(
      fc.noBias(fc.uint8Array({ minLength: 16, maxLength: 32 })),
      fc.constantFrom("hex", "base64url"),
      (bytes, encoding) => {
        expect(describeTokenWeakness(Buffer.from(bytes).toString(encoding))).toBeUndefined();
      },
    ),
    { seed: 1 },
  );
});
