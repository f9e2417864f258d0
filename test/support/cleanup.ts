import { onTestFinished, TestRunner } from "vitest";

const fileCleanups = [];

export async function closeFileResources() {
  for (const close of fileCleanups.splice(0).reverse()) await close();
}

/** Calls `close` at the end of the running test or, when called outside one, at the end of the file. */
export function cleanUp(close) {
  if (TestRunner.getCurrentTest()) onTestFinished(close);
  else fileCleanups.push(close);
}
