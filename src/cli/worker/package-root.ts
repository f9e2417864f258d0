import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** Finds Mihenk's package directory by searching upwards, because this code runs from both src/ and dist/. */
export function findPackageRoot(from: string = import.meta.dirname): string {
  return existsSync(join(from, "package.json")) || dirname(from) === from ? from : findPackageRoot(dirname(from));
}
