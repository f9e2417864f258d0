import type { Anchor } from "../cases/anchor.ts";
import { renderScript } from "../cases/render.ts";
import { getTurnExpect } from "../cases/script.ts";
import type { Exchange } from "../checks/check.ts";
import type { Reply } from "../checks/reply.ts";
import type { Script } from "../config/case.ts";
import type { Expect } from "../config/expect.ts";
import type { TargetTraits } from "../config/target.ts";
import type { Turn } from "../run/records.ts";
import { buildExchange } from "../run/turn.ts";

/** A conversation's answered turns, with the context that is needed to judge them again. */
export interface Transcript {
  anchor: Anchor;
  traits: TargetTraits;
  turns: (Turn & { reply: Reply; expect: Expect })[];
}

export function buildTranscript(turns: Turn[], script: Script, anchor: Anchor, traits: TargetTraits): Transcript {
  const rendered = renderScript(script, anchor);
  return {
    anchor,
    traits,
    turns: turns.flatMap(({ reply, ...turn }, index) =>
      reply ? [{ ...turn, reply, expect: getTurnExpect(rendered, index, turn.meetsUntil) }] : [],
    ),
  };
}

export const listTranscriptExchanges = ({ anchor, traits, turns }: Transcript): Exchange[] =>
  turns.map((turn, index) => buildExchange(turns.slice(0, index), turn, { anchor, traits, expect: turn.expect }));
