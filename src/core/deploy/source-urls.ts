import { removeFragment } from "../checks/source-page.ts";
import type { Suite } from "../config/suite.ts";

/** Maps each distinct `agreesWith` URL, without its fragment, to the first case that has it, as SUITE/CASE. */
export function listSourceUrls(suites: readonly Suite[]): Map<string, string> {
  const caseNamesByUrl = new Map<string, string>();
  for (const { name, cases } of suites) {
    for (const { id, script } of cases) {
      const { turns, adaptive } = script;
      for (const expect of [...turns.map((turn) => turn.expect), adaptive?.until, adaptive?.expect]) {
        if (expect?.agreesWith) caseNamesByUrl.getOrInsert(removeFragment(expect.agreesWith.url), `${name}/${id}`);
      }
    }
  }
  return caseNamesByUrl;
}
