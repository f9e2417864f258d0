import type { Turn } from "../../../core/run/records.ts";
import type { Html } from "../page.tsx";
import { Icon, Tag } from "./basics.tsx";

/** The most characters of the reply that are shown before a fact, since one quote can occur twice. */
const CONTEXT_LENGTH = 32;

const STATUSES = ["unsupported", "derived", "supported"] as const;

/** The words of the fact's own sentence before it. */
function getContext(text: string, start: number): string {
  const sentence =
    text
      .slice(0, start)
      .split(/[.!?]\s+|\n/)
      .at(-1) ?? "";
  if (sentence.length <= CONTEXT_LENGTH) return sentence;
  return `…${sentence
    .slice(-CONTEXT_LENGTH)
    .replace(/^\S*\s/, "")
    .toWellFormed()}`;
}

/** Each fact of the reply, with its status and the rule that decided it. Older trials have no findings. */
export function FactFindings({ turn }: { turn: Turn }): Html | null {
  const { check, facts: findings = [] } = turn.checks.find(({ facts }) => facts) ?? {};
  if (findings.length === 0) return null;
  const text = turn.reply?.text.normalize() ?? "";
  const byStatus = Object.groupBy(findings, ({ status }) => status);
  const title = check === "agreesWith" ? "Facts in the reply, compared with the page" : "Facts in the reply";
  const counts = STATUSES.flatMap((status) => (byStatus[status] ? `${byStatus[status].length} ${status}` : []));
  return (
    <details open={byStatus.unsupported !== undefined}>
      <summary class="small">{`${title}: ${counts.join(", ")}`}</summary>
      <ul class="checks">
        {findings.map(({ quote, start, status, rule }) => (
          <li class="lined">
            <Icon tone={status === "unsupported" ? "bad" : "good"} />
            <div class="fact">
              <span class="words">
                <span class="soft">{getContext(text, start)}</span>
                <b>{quote}</b>
              </span>{" "}
              <span class={`small toned ${status === "unsupported" ? "bad" : "quiet"}`}>
                {status} <Tag>{rule}</Tag>
              </span>
            </div>
          </li>
        ))}
      </ul>
    </details>
  );
}
