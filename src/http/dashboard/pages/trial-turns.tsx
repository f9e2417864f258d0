import { findShownTurnIndex } from "../../../core/report/shown-turn.ts";
import type { Trial, Turn } from "../../../core/run/records.ts";
import { formatCount } from "../../../core/text.ts";
import { formatElapsedTime } from "../format.ts";
import type { Html } from "../page.tsx";
import { TurnText } from "../parts/transcript.tsx";

type RenderTurn = (turn: Turn, position: number) => Html;

const isUneventful = ({ reply, checks, judgement, history }: Turn): boolean =>
  reply !== undefined &&
  !reply.warnings?.length &&
  !history?.length &&
  !judgement?.error &&
  checks.every(({ outcome }) => outcome === "pass") &&
  (judgement?.verdicts ?? []).every(({ pass }) => pass);

function summarizeTurn({ reply, checks, judgement }: Turn, position: number): string {
  return [
    `Turn ${position + 1}`,
    `${formatCount(checks.length + (judgement?.verdicts.length ?? 0), "check")} passed`,
    ...(reply?.tools.length ? [formatCount(reply.tools.length, "tool call")] : []),
    formatElapsedTime(reply?.latencyMs ?? 0),
  ].join(" · ");
}

/** The style hides the messages while the details, which repeat them, are open. */
const CollapsedTurn = ({
  turn,
  position,
  renderTurn,
}: {
  turn: Turn;
  position: number;
  renderTurn: RenderTurn;
}): Html => (
  <div class="turn stack">
    <details>
      <summary class="soft small">{summarizeTurn(turn, position)}</summary>
      {renderTurn(turn, position)}
    </details>
    <TurnText turn={turn} />
  </div>
);

/** The turn that explains the outcome, and any with a problem, in full. The others read as one conversation. */
export function TrialTurns({ trial, renderTurn }: { trial: Trial; renderTurn: RenderTurn }): Html {
  const shownIndex = findShownTurnIndex(trial);
  const groups: (Html | Html[])[] = [];
  for (const [position, turn] of trial.turns.entries()) {
    const lastGroup = groups.at(-1);
    if (position === shownIndex || !isUneventful(turn)) groups.push(renderTurn(turn, position));
    else if (Array.isArray(lastGroup)) lastGroup.push(<CollapsedTurn {...{ turn, position, renderTurn }} />);
    else groups.push([<CollapsedTurn {...{ turn, position, renderTurn }} />]);
  }
  return <>{groups.map((group) => (Array.isArray(group) ? <div class="card flush list">{group}</div> : group))}</>;
}
