// Which turn of a trial a page or report shows, and the notes beside it.
import { findDecisiveTurnIndex } from "../run/failure.ts";
import type { Trial, Turn } from "../run/records.ts";

/** Not always the last turn: a trial continues after a judge error or a non-substantive failure. -1 if no turns. */
export function findShownTurnIndex({ outcome, turns }: Pick<Trial, "outcome" | "turns">): number {
  const index =
    outcome === "fail" ? findDecisiveTurnIndex(turns) : turns.findIndex(({ judgement }) => judgement?.error);
  return index === -1 ? turns.length - 1 : index;
}

export function describeSecondOpinion({ judgement }: Turn): string | undefined {
  if (!judgement?.secondOpinion) return undefined;
  return judgement.secondOpinion === "pass"
    ? "Judged again, the reply passed. The trial fails, but raises no alert."
    : "Judged again, the reply failed too.";
}

/** For a turn with `stale`. `hasPassed`: whether the case has passed with its current hash; undefined if unknown. */
export function describeMissingValue(hasPassed: boolean | undefined): string {
  if (hasPassed === undefined)
    return "The reply is grounded, and its evidence lacks the expected value. The case may be stale, or the bot's content may be.";
  return hasPassed
    ? "The case may be stale: the reply is grounded, and the expected value has left the evidence."
    : "The bot has never given the expected value, and its evidence lacks it. Check that the bot has the current content.";
}
