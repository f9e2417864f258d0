import { createNoVerdict } from "./judge-server.ts";

/** A calibration file in which every second example is labelled fail. */
export const createExamplesFile = (count) => ({
  "cases/calibration/set.yaml": {
    labelledBy: "model-labelled",
    date: "2027-03-01",
    examples: Array.from({ length: count }, (_, index) => ({
      id: `e${index}`,
      label: index % 2 ? "fail" : "pass",
      ask: `example ${index}`,
      reply: index % 2 ? "Bad." : "Good.",
    })),
  },
});

export const FAILING_VERDICT = { answered: createNoVerdict("omission") };

/** For `startJudge`: agrees with every label of `createExamplesFile`. */
export const judgeByLabel = ({ reply }) => (reply.text === "Bad." ? FAILING_VERDICT : {});
