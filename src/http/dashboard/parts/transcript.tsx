// Text from a user, bot or judge reaches a page only as a JSX child, which is escaped.

import type { Child, PropsWithChildren } from "hono/jsx";
import type { Outcome } from "../../../core/checks/reply.ts";
import { describeMissingValue, describeSecondOpinion } from "../../../core/report/shown-turn.ts";
import { classifyFailure } from "../../../core/run/failure.ts";
import type { Turn } from "../../../core/run/records.ts";
import { truncateText } from "../../../core/text.ts";
import { highlightQuotes, type Quote } from "../highlight.ts";
import type { Html } from "../page.tsx";
import { Icon, Notice, OUTCOME_TONES, Tag } from "./basics.tsx";

export const ChatMessage = ({ by, children }: PropsWithChildren<{ by: "User" | "Bot" }>): Html => (
  <div class={`said ${by.toLowerCase()}`}>
    <span>{by}</span>
    <div class="words">{children}</div>
  </div>
);

/** The facts check knows where its quotes are. Other checks and the judge give only their text. */
export const listFailureQuotes = ({ checks, judgement }: Turn): Quote[] => [
  ...checks
    .filter((check) => check.outcome === "fail")
    .flatMap(({ facts, quote }): Quote[] => {
      const unsupported = facts?.filter(({ status }) => status === "unsupported") ?? [];
      return unsupported.length > 0 || !quote ? unsupported : [quote];
    }),
  ...(judgement?.verdicts ?? []).flatMap(({ pass, quote }) => (pass ? [] : (quote ?? []))),
];

const LEAD_IN_CHARS = 120;

/** Truncates to `max` characters, starting near the first highlight so that it is always visible. */
export function HighlightedText({
  text,
  quotes,
  max = Infinity,
}: {
  text: string;
  quotes: Quote[];
  max?: number;
}): Html {
  if (text === "") return <i class="soft">No text</i>;
  const segments = highlightQuotes(text, quotes);
  const [lead] = segments;
  if (text.length > max && segments.length > 1 && lead && !lead.marked && lead.text.length > LEAD_IN_CHARS) {
    lead.text = `…${lead.text.slice(-LEAD_IN_CHARS).toWellFormed()}`;
  }
  let remainingChars = max;
  const shown: Child[] = [];
  for (const segment of segments) {
    if (remainingChars <= 0) break;
    shown.push(
      segment.marked ? (
        <mark>{truncateText(segment.text, remainingChars)}</mark>
      ) : (
        truncateText(segment.text, remainingChars)
      ),
    );
    remainingChars -= segment.text.length;
  }
  return <>{shown}</>;
}

export const TurnText = ({ turn, max = Infinity }: { turn: Turn; max?: number }): Html => (
  <>
    <ChatMessage by="User">{truncateText(turn.ask, max)}</ChatMessage>
    {turn.reply && (
      <ChatMessage by="Bot">
        <HighlightedText text={turn.reply.text} quotes={listFailureQuotes(turn)} max={max} />{" "}
        {turn.reply.handoff && <Tag>hand-off</Tag>}
      </ChatMessage>
    )}
  </>
);

interface CheckLine {
  outcome: Outcome;
  name: string;
  text: string;
  errorType?: string;
}

function listCheckLines({ checks, judgement }: Turn): CheckLine[] {
  const lines: CheckLine[] = [
    ...checks.map(({ check, outcome, expected, actual }) => ({
      outcome,
      name: check,
      text: outcome === "pass" ? expected : `Expected ${expected}; ${actual}`,
    })),
    ...(judgement?.verdicts ?? []).map(
      ({ question, pass, reason, errorType }): CheckLine => ({
        outcome: pass ? "pass" : "fail",
        name: `Judge: ${question}`,
        text: reason,
        errorType,
      }),
    ),
  ];
  if (judgement?.error) lines.push({ outcome: "error", name: "Judge", text: judgement.error.message });
  return lines.sort((a, b) => Number(a.outcome === "pass") - Number(b.outcome === "pass"));
}

const BRIEF = { lines: 4, chars: 400 };

/** Each check and verdict of a turn; `brief` keeps the first few non-passing. `hasPassed`: with its current hash. */
export function CheckLines({ turn, hasPassed, brief }: { turn: Turn; hasPassed: boolean; brief?: boolean }): Html {
  const secondOpinion = describeSecondOpinion(turn);
  const all = listCheckLines(turn).filter((line) => !brief || line.outcome !== "pass");
  const shown = brief ? all.slice(0, BRIEF.lines) : all;
  return (
    <>
      <ul class="checks">
        {shown.map(({ outcome, name, text, errorType }) => (
          <li class="lined">
            <Icon tone={OUTCOME_TONES[outcome]} />
            <span class={outcome === "pass" ? "soft" : undefined}>
              <span class="unseen">{`${outcome}: `}</span>
              <b>{name}</b> {errorType && <Tag>{errorType}</Tag>} {brief ? truncateText(text, BRIEF.chars) : text}
            </span>
          </li>
        ))}
        {all.length > shown.length && <li class="soft">{`and ${all.length - shown.length} more`}</li>}
      </ul>
      {secondOpinion && (
        <Notice tone="quiet">
          <b>Second opinion.</b> {secondOpinion}
        </Notice>
      )}
      {classifyFailure(turn)?.type === "style" && (
        <Notice tone="quiet">A failure on style alone fails the trial, but never pages.</Notice>
      )}
      {turn.stale && <Notice tone="warn">{describeMissingValue(hasPassed)}</Notice>}
    </>
  );
}
