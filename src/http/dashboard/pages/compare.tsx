import type { Queries } from "../../../app/queries/index.ts";
import type { CaseChange, Comparison } from "../../../core/compare/compare.ts";
import { UsageError } from "../../../core/errors.ts";
import type { Run, Turn } from "../../../core/run/records.ts";
import { formatPercent, formatUsd, truncateText } from "../../../core/text.ts";
import type { BadgeSpec } from "../badges.ts";
import { createTimeFormatter, formatElapsedTime, formatInteger, sliceList, type TimeFormatter } from "../format.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { EmptyState, Figure, Icon, Notice, Pager, Section, Tag, Title, type Tone } from "../parts/basics.tsx";
import { Options } from "../parts/forms.tsx";
import { BadgeList, MAX_TAG_CHARS } from "../parts/runs.tsx";
import { TurnText } from "../parts/transcript.tsx";

const DISPLAY_LIMITS = { runs: 60, changes: 15 };

const VERDICTS: Record<Comparison["verdict"], Tone> = {
  worse: "bad",
  unknown: "warn",
  better: "good",
  same: "quiet",
};
const CHANGES: Record<CaseChange["change"], BadgeSpec> = {
  broke: ["bad", "Broke"],
  worse: ["warn", "Worse, may be noise"],
  unknown: ["warn", "Hidden by errors"],
  fixed: ["good", "Fixed"],
  better: ["quiet", "Better, may be noise"],
};

function Side({ name, tally, turn }: { name: string; tally: CaseChange["a"]; turn: Turn | undefined }): Html {
  return (
    <div class="stack ruled">
      <a class="small" href={`/trials/${tally.trial}`}>
        <b>{name}</b>
        {`: ${tally.pass} of ${tally.pass + tally.fail + tally.error} passed`}
      </a>
      {turn && <TurnText turn={turn} max={400} />}
      {tally.reason && <p class="soft small">{truncateText(tally.reason, 300)}</p>}
    </div>
  );
}

async function renderComparison(queries: Queries, comparison: Comparison, from: string | undefined): Promise<Html> {
  const { verdict, headline, compared, p, caveats, changes } = comparison;
  const [title, ...details] = headline.split(/(?<=[.…]) (?=\p{Lu})/u);
  const listSlice = sliceList(changes, from, DISPLAY_LIMITS.changes);
  const turns = await queries.getShownTurns(listSlice.items.flatMap(({ a, b }) => [a.trial, b.trial]));
  return (
    <>
      <section class={`card conclusion ${VERDICTS[verdict]}`}>
        <header class="stack tight">
          <h2 class="lined">
            <Icon tone={VERDICTS[verdict]} />
            <span>{title}</span>
          </h2>
          {details.length > 0 && <p>{details.join(" ")}</p>}
        </header>
        <dl class="figures">
          {Object.entries({ A: comparison.a, B: comparison.b }).map(([name, side]) => (
            <Figure name={`${name} passed`} value={`${formatInteger(side.pass)} of ${formatInteger(compared)}`}>
              <a href={`/runs/${side.id}`}>{side.suite}</a>
              {` · ${formatUsd(side.costUsd)}`}
              {side.latencyMs !== null && ` · median ${formatElapsedTime(side.latencyMs)}`}
            </Figure>
          ))}
          <Figure name="Cases that changed" value={formatInteger(changes.length)} />
          <Figure name="Paired test" value={p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`}>
            under 0.05 is beyond chance
          </Figure>
        </dl>
      </section>
      {caveats.map((caveat) => (
        <Notice tone="quiet">{caveat}</Notice>
      ))}
      {changes.length > 0 && (
        <Section title="What changed">
          {listSlice.items.map((caseChange) => (
            <article class="card stack">
              <div class="row">
                <h3>{caseChange.case}</h3>
                <BadgeList badges={[CHANGES[caseChange.change]]} />
                {caseChange.critical && <Tag>critical</Tag>}
              </div>
              <div class="columns apart">
                <Side name="A" tally={caseChange.a} turn={turns.get(caseChange.a.trial)} />
                <Side name="B" tally={caseChange.b} turn={turns.get(caseChange.b.trial)} />
              </div>
            </article>
          ))}
          <Pager listSlice={listSlice} noun="cases" />
        </Section>
      )}
    </>
  );
}

/** The latest finished run that has an earlier one of its suite and kind, or else of its suite. */
function chooseDefaultPair(runs: Run[]): { a?: string; b?: string } {
  const done = runs.filter(({ status }) => status === "done");
  for (const later of done) {
    const earlier = done.filter(({ id, suite }) => suite === later.suite && id < later.id);
    const match = earlier.find(({ monitor }) => monitor === later.monitor) ?? earlier[0];
    if (match) return { a: match.id, b: later.id };
  }
  return { a: done[1]?.id, b: done[0]?.id };
}

/** `runs` is newest first. */
function Picker({ runs, a, b }: { runs: Run[]; a?: string; b?: string }): Html {
  const formatters = new Map<string, TimeFormatter>();
  const toChoice = (run: Run): [string, string] => [
    run.id,
    [
      run.suite,
      formatters.getOrInsertComputed(run.anchor.timezone, createTimeFormatter)(run.createdAt),
      run.status === "cancelled" ? "cancelled" : formatPercent(run.passRate),
      run.label ? truncateText(run.label, MAX_TAG_CHARS) : !run.monitor && "ad hoc",
    ]
      .filter(Boolean)
      .join(" · "),
  ];
  const groups = Array.from(
    Map.groupBy(runs, (run) => run.suite),
    ([suite, suiteRuns]) => ({ suite, choices: suiteRuns.map(toChoice) }),
  );
  const defaults = chooseDefaultPair(runs);
  const fields = [
    ["A, before", "a", a ?? defaults.a],
    ["B, after", "b", b ?? defaults.b],
  ];
  return (
    <form method="get" class="card row picker">
      {fields.map(([label, name, chosen]) => (
        <label>
          {label}
          <select name={name}>
            {groups.map(({ suite, choices }) => (
              <optgroup label={suite}>
                <Options choices={choices} chosen={chosen} />
              </optgroup>
            ))}
          </select>
        </label>
      ))}
      <button type="submit" class="primary">
        Compare
      </button>
    </form>
  );
}

export async function renderComparePage(c: PageContext): Promise<Response> {
  const { queries } = c.var;
  const { a, b, from } = c.req.query();
  const chosen = await Promise.all([b, a].map((id) => (id ? queries.findRun(id) : undefined)));
  // The latest runs of all suites, and a longer history of the suites that are being compared.
  const suites = new Set([undefined, ...chosen.map((run) => run?.suite)]);
  const pages = await Promise.all([...suites].map((suite) => queries.listRuns({ suite, limit: DISPLAY_LIMITS.runs })));
  const ended = [...pages.flatMap(({ items }) => items), ...chosen].flatMap((run) =>
    run?.finishedAt ? [[run.id, run] as const] : [],
  );
  const runs = [...new Map(ended).values()].sort((left, right) => (left.id < right.id ? 1 : -1));
  const result =
    a && b ? (
      await queries.compareRuns(a, b).then(
        (comparison) => renderComparison(queries, comparison, from),
        (error) => (error instanceof UsageError ? <Notice tone="warn">{error.message}</Notice> : Promise.reject(error)),
      )
    ) : (
      <EmptyState title={runs.length > 1 ? "Choose two runs" : "Two finished runs are needed"}>
        Run a suite before and after a change to see which cases broke and which were fixed.
      </EmptyState>
    );
  return renderPage(
    c,
    { title: "Compare", section: "Compare" },
    <>
      <Title title="Compare" about="Two runs, case by case." />
      {runs.length > 1 && <Picker runs={runs} a={a} b={b} />}
      {result}
    </>,
  );
}
