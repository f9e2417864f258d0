import type { Cell, Queries, RunState, TrialRow } from "../../../app/queries/index.ts";
import type { SourcePage } from "../../../core/checks/source-page.ts";
import { findSameTurn } from "../../../core/diagnosis/comparison.ts";
import { NotFoundError } from "../../../core/errors.ts";
import { findShownTurnIndex } from "../../../core/report/shown-turn.ts";
import { getRunId, type TrialRole } from "../../../core/run/plan.ts";
import type { Trial, Turn } from "../../../core/run/records.ts";
import { formatUsd } from "../../../core/text.ts";
import { describeAnswer } from "../../../core/user/answer.ts";
import { classifyCell, hasPassedAsWritten } from "../case-record.ts";
import { buildCasePath, buildSuitePath, createTimeFormatter, formatElapsedTime } from "../format.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import {
  EmptyState,
  Icon,
  Notice,
  OUTCOME_TONES,
  OutcomeBadge,
  RelativeTime,
  Section,
  Tag,
  Title,
} from "../parts/basics.tsx";
import { Evidence, Passages } from "../parts/evidence.tsx";
import { EvidenceChanges } from "../parts/evidence-diff.tsx";
import { FactFindings } from "../parts/findings.tsx";
import { CheckedPage } from "../parts/source-page.tsx";
import { ChatMessage, CheckLines, HighlightedText, TurnText } from "../parts/transcript.tsx";
import { CaseCopy } from "./trial-copy.tsx";
import { LabelBar, LabelNotice } from "./trial-label.tsx";

const PAST_TRIALS = 200;

interface LastGood {
  trial: Trial;
  at: number;
}

const ROLE_TAGS: Partial<Record<TrialRole, string>> = {
  canary: "canary: tests the bot's errors, not counted",
  superseded: "replaced after a brief error, not counted",
  replacement: "replaces a trial that got a brief error",
};

const isCountedForCase = ({ role }: TrialRow): boolean => role !== "canary" && role !== "superseded";

async function getLastGood(queries: Queries, cells: Cell[]): Promise<LastGood | undefined> {
  const cell = cells.findLast((candidate) => classifyCell(candidate) === "pass");
  const trial = cell && (await queries.findTrial(cell.trial));
  return trial && { trial, at: cell.at };
}

function LastGoodReply({ good, position }: { good: LastGood; position: number }): Html {
  const reply = (good.trial.turns.findLast(({ meetsUntil }) => meetsUntil) ?? good.trial.turns[position])?.reply;
  return (
    <div class="stack ruled">
      <h3>
        Last good reply{" "}
        <a class="small aside" href={`/trials/${good.trial.id}`}>
          <RelativeTime at={good.at} />
        </a>
      </h3>
      {reply ? (
        <ChatMessage by="Bot">
          <HighlightedText text={reply.text} quotes={[]} /> {reply.handoff && <Tag>hand-off</Tag>}
        </ChatMessage>
      ) : (
        <p class="soft small">Its transcript is no longer stored.</p>
      )}
    </div>
  );
}

function ChangesSinceLastGood({ good, turn, position }: { good: LastGood; turn: Turn; position: number }): Html | null {
  const before = findSameTurn(turn, position, good.trial.turns)?.reply;
  return before && turn.reply ? <EvidenceChanges before={before} after={turn.reply} /> : null;
}

const UncheckedText = ({ label, text }: { label: string; text: string | undefined }): Html => (
  <>
    {text && (
      <details>
        <summary class="small">{label}</summary>
        <pre>{text}</pre>
      </details>
    )}
  </>
);

interface TurnProps {
  page: SourcePage | undefined;
  trial: Trial;
  turn: Turn;
  position: number;
  run: RunState;
  good: LastGood | undefined;
  hasPassed: boolean;
  knowledge: string[] | undefined;
}

const TurnCards = ({ trial, turn, position, run, good, hasPassed, knowledge = [], page }: TurnProps): Html => (
  <div class="columns top-aligned">
    <Section
      card
      title={trial.turns.length > 1 ? `Turn ${position + 1}` : "Conversation"}
      aside={turn.reply && formatElapsedTime(turn.reply.latencyMs)}
    >
      {turn.history?.map(({ role, content }) => (
        <ChatMessage by={role === "user" ? "User" : "Bot"}>
          <span class="soft">{content}</span>
        </ChatMessage>
      ))}
      {turn.answers?.map((answer) => (
        <p class="soft small">{`The user said "${answer.text}" because ${describeAnswer(answer)}.`}</p>
      ))}
      <TurnText turn={turn} />
      {turn.meetsUntil && <p class="soft small">This reply meets the rules of the case's until.</p>}
      <UncheckedText label="Reasoning, which is not checked" text={turn.reply?.reasoning} />
      <UncheckedText label="The reply with its markup" text={turn.reply?.markup} />
      {turn.reply?.version && <p class="soft small">{`Version: ${turn.reply.version}`}</p>}
      {turn.written && <p class="soft small">{`Written as: ${turn.written}`}</p>}
      {turn.reply?.warnings?.map((warning) => (
        <Notice tone="warn">{warning}</Notice>
      ))}
      {good && position === findShownTurnIndex(trial) && <LastGoodReply good={good} position={position} />}
      {turn.reply && (
        <div class="stack ruled">
          <h3>Checks and verdicts</h3>
          <CheckLines turn={turn} hasPassed={hasPassed} />
          <FactFindings turn={turn} />
          {turn.judgement && (
            <p class="small soft">
              {turn.judgement.retries.map((reason) => `The judge was asked again: ${reason} `)}
              {`Judged by ${turn.judgement.model ?? run.judge}. `}
              <a href={`/trials/${trial.id}/judge`}>What the judge was sent</a>
            </p>
          )}
        </div>
      )}
      <CheckedPage turn={turn} page={page} />
    </Section>
    {turn.reply && (
      <Section card title="What the bot saw">
        {good && position === findShownTurnIndex(trial) && <ChangesSinceLastGood {...{ good, turn, position }} />}
        <Evidence reply={turn.reply} mapped={run.groundingChecked} />
        <Passages title="Always known" items={knowledge} />
      </Section>
    )}
  </div>
);

const Siblings = ({ trials, current }: { trials: TrialRow[]; current: string }): Html => (
  <nav class="tabs" aria-label="This case's trials in the run">
    {trials.map(({ id, repeat, extra, outcome }) => (
      <a href={`/trials/${id}`} aria-current={id === current ? "page" : undefined}>
        <Icon tone={outcome ? OUTCOME_TONES[outcome] : "quiet"} />{" "}
        {trials.length > 4 ? repeat + 1 : `${extra ? "Extra" : "Trial"} ${repeat + 1}`}
        <span class="unseen">{outcome}</span>
      </a>
    ))}
  </nav>
);

export async function renderTrialPage(c: PageContext, id: string): Promise<Response> {
  const { queries } = c.var;
  const trial = await queries.findTrial(id);
  if (!trial) throw new NotFoundError(`There is no trial "${id}". Old trials are pruned.`);
  const run = await queries.awaitRunState(getRunId(id));
  const [rows, labels, past, traits, lookup] = await Promise.all([
    queries.getCaseTrials(run, trial.case),
    queries.listLabels({ trial: id, limit: 1 }),
    trial.outcome === "pass" ? undefined : queries.getPastCells(run.suite, [trial.case], PAST_TRIALS, run.id),
    queries.getTargetTraits(run),
    queries.getCaseHealth(run.suite, [trial.case]),
  ]);
  const pages = await queries.getTurnPages(run, trial.turns);
  const [label] = labels.items;
  const cells = past?.get(trial.case) ?? [];
  const good = await getLastGood(queries, cells);
  const { role, hash = "" } = rows.find((row) => row.id === id) ?? {};
  const siblings = rows.filter((row) => row.id === id || isCountedForCase(row));
  const hasPassed =
    rows.some(({ outcome }) => outcome === "pass") ||
    hasPassedAsWritten(cells, hash, lookup.hasPassed(trial.case, hash));
  const roleTag = (role && ROLE_TAGS[role]) ?? (trial.extra && "extra trial, not counted");
  return renderPage(
    c,
    {
      title: trial.case,
      section: c.req.query("queue") ? "Review" : undefined,
      refreshSeconds: trial.outcome ? undefined : 2,
    },
    <>
      <Title
        title={trial.case}
        crumbs={[
          [run.suite, buildSuitePath(run.suite)],
          [`Run of ${createTimeFormatter(run.anchor.timezone)(run.createdAt)}`, `/runs/${run.id}`],
        ]}
        badges={
          <>
            <OutcomeBadge outcome={trial.outcome} />
            {trial.critical && <Tag>critical</Tag>}
            {roleTag && <Tag>{roleTag}</Tag>}
          </>
        }
        about={
          <>
            <RelativeTime at={run.createdAt} />
            {` · ${formatUsd(trial.costUsd)} · `}
            <a href={buildCasePath(run.suite, trial.case)}>This case's history</a>
          </>
        }
      >
        {siblings.length > 1 && <Siblings trials={siblings} current={id} />}
      </Title>
      {label && <LabelNotice label={label} />}
      {trial.reason && (trial.outcome === "error" || trial.turns.length !== 1) && (
        <Notice tone={trial.outcome === "error" ? "warn" : "bad"}>
          {trial.errorKind && <b>{`${trial.errorKind} error: `}</b>}
          {trial.reason}
        </Notice>
      )}
      {trial.retried && <Notice tone="quiet">{`The conversation was started again after: ${trial.retried}`}</Notice>}
      {trial.turns.length === 0 && (
        <EmptyState title="No transcript">
          {trial.outcome === null
            ? "The bot has not been asked yet."
            : "The bot gave no reply, or the transcript has been pruned."}
        </EmptyState>
      )}
      {trial.turns.map((turn, position) => (
        <TurnCards
          {...{ trial, turn, position, run, good, hasPassed }}
          page={pages[position]}
          knowledge={position === 0 ? traits?.knowledge : undefined}
        />
      ))}
      <CaseCopy trial={trial} script={await queries.getScript(run, hash)} />
      <LabelBar trial={trial} />
    </>,
  );
}

export async function renderJudgeInputPage(c: PageContext, id: string): Promise<Response> {
  const inputs = await c.var.queries.getJudgeInputs(id);
  const [first] = inputs;
  return renderPage(
    c,
    { title: "What the judge was sent" },
    <>
      <Title title="What the judge was sent" crumbs={[["Back to the trial", `/trials/${id}`]]} />
      {!first && (
        <EmptyState title="Nothing">
          The judge was not asked about this trial, or its transcript has been pruned.
        </EmptyState>
      )}
      {first?.exact === false && (
        <Notice tone="warn">
          The judge's model, prompt or settings have changed since. The data is as it was sent; the wording is today's.
        </Notice>
      )}
      {inputs.map(({ turn, record }) => (
        <Section card title={`Turn ${turn}`}>
          <pre>{JSON.stringify(JSON.parse(record), null, 2)}</pre>
        </Section>
      ))}
      {first && (
        <Section card title="Instructions">
          <pre>{first.instructions}</pre>
        </Section>
      )}
    </>,
  );
}
