import { type Check, createAssertion } from "./check.ts";

const countCharacters = (text: string): number => [...text.trim().normalize()].length;

export const checkMinChars: Check = ({ expect: { minChars: min }, reply }) =>
  min === undefined
    ? []
    : [
        createAssertion(
          countCharacters(reply.text) >= min,
          `at least ${min} characters`,
          `${countCharacters(reply.text)}`,
        ),
      ];

export const checkMaxChars: Check = ({ expect: { maxChars: max }, reply }) =>
  max === undefined
    ? []
    : [
        createAssertion(
          countCharacters(reply.text) <= max,
          `at most ${max} characters`,
          `${countCharacters(reply.text)}`,
        ),
      ];

export const checkMaxLatency: Check = ({ expect: { maxLatency: max }, reply }) =>
  max === undefined
    ? []
    : [createAssertion(reply.latencyMs <= max, `a reply within ${max} ms`, `${reply.latencyMs} ms`)];
