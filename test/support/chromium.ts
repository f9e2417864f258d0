import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((directory) => join(directory, "chromium"))
  .find((file) => existsSync(file));

/** CI installs Chromium, so there a missing one is a failure. */
export const shouldSkipBrowser = !executablePath && !process.env.CI;
