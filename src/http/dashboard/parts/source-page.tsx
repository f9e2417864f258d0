import type { SourcePage } from "../../../core/checks/source-page.ts";
import type { Turn } from "../../../core/run/records.ts";
import type { Html } from "../page.tsx";
import { Passage } from "./evidence.tsx";

/** The run's copy of the page that `agreesWith` checked a reply against. */
export function CheckedPage({ turn: { source }, page }: { turn: Turn; page: SourcePage | undefined }): Html | null {
  if (!source) return null;
  return (
    <div class="stack ruled">
      <h3>The page, as this run read it</h3>
      <p class="small words">
        <a href={source.url} rel="noreferrer">
          {source.url}
        </a>
      </p>
      {source.passages.map((passage) => (
        <Passage value={passage} />
      ))}
      {page && (
        <details>
          <summary class="small">Its whole text</summary>
          <Passage value={page.text} />
        </details>
      )}
    </div>
  );
}
