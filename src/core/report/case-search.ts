import { foldSpelling } from "../text.ts";

const foldForSearch = (text: string): string => foldSpelling(text).normalize("NFD").replace(/\p{M}/gu, "");

/** A substring search that ignores letter case and diacritics: `cok` and `ÇOK` both match `çok`. */
export function createSearchMatcher(search = ""): (text: string) => boolean {
  const needle = foldForSearch(search);
  return (text) => needle === "" || foldForSearch(text).includes(needle);
}
