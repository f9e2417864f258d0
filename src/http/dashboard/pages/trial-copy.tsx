import { formatCaseYaml } from "../../../core/cases/format-case.ts";
import { stripInlinePrefix } from "../../../core/cases/inline-id.ts";
import type { Script } from "../../../core/config/case.ts";
import type { Trial } from "../../../core/run/records.ts";
import type { Html } from "../page.tsx";

/** The trial's case as YAML. `script` is undefined once it has been pruned. */
export function CaseCopy({ trial, script }: { trial: Trial; script: Script | undefined }): Html | null {
  return script ? (
    <details class="card">
      <summary>Copy as a case</summary>
      <div class="stack">
        <pre id="case-yaml">
          {formatCaseYaml({ id: stripInlinePrefix(trial).case, critical: trial.critical, script })}
        </pre>
        <div class="row">
          <button type="button" data-copy="case-yaml" aria-live="polite">
            Copy
          </button>
          <span class="small soft">Paste it under a suite's cases, or into the box on the suite's page.</span>
        </div>
      </div>
    </details>
  ) : null;
}
