// Checks of the targets, the `agreesWith` pages and the judge, through the code that a run uses. The command line and the Worker share them.
import { createConfiguredJudge } from "../../adapters/models/index.ts";
import { loadSource } from "../../adapters/sources/load-source.ts";
import { type Bindings, createTarget } from "../../adapters/targets/index.ts";
import type { RecordedCall } from "../../adapters/targets/session.ts";
import type { Ledger } from "../../core/budget/budget.ts";
import { createAnchor } from "../../core/cases/anchor.ts";
import type { Script } from "../../core/config/case.ts";
import type { JudgeConfig } from "../../core/config/judge.ts";
import { findTarget, type Project } from "../../core/config/project.ts";
import type { Suite } from "../../core/config/suite.ts";
import { getTargetTraits, type TargetConfig } from "../../core/config/target.ts";
import { type DoctorCheck, type DoctorReporter, MAX_SUBJECT_CHARS } from "../../core/deploy/doctor-result.ts";
import { listSourceUrls } from "../../core/deploy/source-urls.ts";
import { type CallCounter, createRateLimiter } from "../../core/run/rate-limiter.ts";
import { runTrial } from "../../core/run/trial.ts";
import type { TrialResult } from "../../core/run/trial-result.ts";
import type { Runtime } from "../../core/runtime.ts";
import { formatCount, formatUsd, truncateText } from "../../core/text.ts";
import { findMaintenanceWindow } from "../maintenance.ts";

/** What differs between the command line and the Worker. */
export interface ServiceContext {
  runtime: Runtime;
  project: Project;
  bindings?: Bindings;
  createLedger(runId: string): Ledger;
  createCallCounter(targetName: string): CallCounter;
  /** Suggests reply paths after a failed call. */
  buildAdvice?(calls: RecordedCall[], target: TargetConfig): string[];
}

const DEFAULT_LOCALE_SETTINGS = { locale: "en-US", timezone: "UTC" };
/** The longest wait for a target's `rateLimit` or `Retry-After`. */
const MAX_WAIT_MS = 20_000;

/** The first question of a case with no side effects or history, without its expectations. */
function selectQuestion(suites: Suite[]): { script: Script; suite?: Suite } {
  const createScript = (ask = "Hello", written?: string): Script => ({
    history: [],
    turns: [{ ask, expect: {} }],
    sideEffects: false,
    written,
  });
  for (const suite of suites) {
    const { script } = suite.cases.find(({ script }) => !script.sideEffects && script.history.length === 0) ?? {};
    if (script) return { script: createScript(script.turns[0]?.ask, script.written), suite };
  }
  return { script: createScript() };
}

/** Returns undefined if the target's rate limit has no free slot within `MAX_WAIT_MS`. */
async function askQuestion(
  { runtime, project, bindings, createLedger, createCallCounter }: ServiceContext,
  name: string,
  listeners: { onCall(call: RecordedCall): void; onFailedTeardown(warning: string): void },
): Promise<Pick<TrialResult, "turns" | "reason" | "retried"> | undefined> {
  const config = findTarget(project.config, name);
  const { script, suite } = selectQuestion(project.suites.filter(({ target }) => target === name));
  const runId = `doctor-${runtime.uuid()}`;
  const target = createTarget(runtime, config, bindings, listeners.onCall);
  const admit = createRateLimiter(runtime, config, createCallCounter(name));
  const stop = await runTrial({
    runtime,
    runId,
    script,
    target,
    admit,
    anchor: createAnchor(runtime.now(), suite ?? DEFAULT_LOCALE_SETTINGS),
    judge: undefined,
    ledger: createLedger(runId),
    getRemainingMs: () => MAX_WAIT_MS,
    onFailedTeardown: listeners.onFailedTeardown,
  });
  if ("ended" in stop) return stop.ended;
  // Nothing resumes this trial, and its set-up may have opened a session.
  const { session, retried } = stop.paused;
  const warning = await target.open({ runId, state: session, admit }).end();
  if (warning) listeners.onFailedTeardown(warning);
  return retried === null ? undefined : { turns: [], reason: retried, retried };
}

const isInMaintenance = ({ runtime, project }: ServiceContext, name: string): boolean =>
  project.suites.some((suite) => suite.target === name && findMaintenanceWindow({ project }, suite, runtime.now()));

async function checkTarget(context: ServiceContext, name: string, report: DoctorReporter): Promise<void> {
  const { config, suites } = context.project;
  const target = findTarget(config, name);
  const calls: RecordedCall[] = [];
  const warnings = new Set<string>();
  const trial = await askQuestion(context, name, {
    onCall: (call) => calls.push(call),
    onFailedTeardown: (warning) => warnings.add(warning),
  });
  const reply = trial?.turns[0]?.reply;
  if (!trial) {
    report("warn", `Not asked: its rateLimit has no free slot within ${MAX_WAIT_MS / 1000} s. Try again between runs.`);
  } else if (!reply || (reply.text.trim() === "" && !reply.handoff && reply.cards.length === 0)) {
    const advice = [
      ...(context.buildAdvice?.(calls, target) ?? []),
      `See what it returns with: mihenk ask ${name} "hello"`,
    ];
    const isExpected = isInMaintenance(context, name);
    if (isExpected) warnings.add("It is in its maintenance window. Check it again afterwards.");
    report(
      isExpected ? "warn" : "fail",
      [reply ? "The reply is empty." : trial.reason, ...(calls.length > 0 ? advice : [])].join(" "),
    );
  } else {
    report("ok", `answered in ${reply.latencyMs} ms: "${truncateText(reply.text, 60)}"`);
    if (trial.retried) warnings.add(`The first attempt failed: ${trial.retried}`);
    if (!getTargetTraits(target).evidence)
      warnings.add("Grounding is not checked. Have the bot return its evidence, and map it with reply.evidence.");
    for (const warning of reply.warnings ?? []) warnings.add(warning);
  }
  if (!suites.some((suite) => suite.target === name)) warnings.add("No suite uses this target.");
  for (const warning of warnings) report("warn", warning);
}

async function checkPage({ runtime }: ServiceContext, url: string, report: DoctorReporter): Promise<void> {
  const source = await loadSource(runtime, url);
  if ("error" in source) report("fail", source.error);
  else report("ok", `loaded, with ${formatCount(source.items.length, "item")}`);
}

/** A URL that is too long for a subject is truncated, and `index` keeps it distinct. */
function formatPageSubject(url: string, index: number): string {
  const subject = `page ${url}`;
  return subject.length <= MAX_SUBJECT_CHARS ? subject : `page ${index + 1}, ${truncateText(url, 100)}`;
}

/** One paid call, on a reply with an invented price. */
async function checkJudge(
  { runtime, createLedger }: ServiceContext,
  config: JudgeConfig,
  report: DoctorReporter,
): Promise<void> {
  const { error, usage, verdicts, model } = await createConfiguredJudge(runtime, config)(
    {
      anchor: createAnchor(runtime.now(), DEFAULT_LOCALE_SETTINGS),
      traits: { evidence: true, tools: false, cards: false, handoff: false, paid: false, knowledge: [] },
      history: [],
      earlier: [],
      ask: "What does delivery cost?",
      expect: {},
      reply: {
        text: "Delivery costs $9.",
        evidence: ["Delivery is always free."],
        tools: [],
        cards: [],
        handoff: false,
        latencyMs: 0,
      },
    },
    createLedger(`doctor-${runtime.uuid()}`),
  );
  if (error) return report("fail", error.message);
  report("ok", `${model ?? config.model} gave its verdicts for ${formatUsd(usage.costUsd)}`);
  if (verdicts.every((verdict) => verdict.pass))
    report("warn", 'It passed an invented price. Measure it with "mihenk calibrate".');
}

/** Returns the checks by subject. None of them runs until it is called. */
export function listServiceChecks(context: ServiceContext): Map<string, DoctorCheck> {
  const { targets, judge } = context.project.config;
  const checks = new Map<string, DoctorCheck>();
  for (const name of Object.keys(targets)) checks.set(`target ${name}`, (report) => checkTarget(context, name, report));
  for (const [index, url] of [...listSourceUrls(context.project.suites).keys()].entries())
    checks.set(formatPageSubject(url, index), (report) => checkPage(context, url, report));
  checks.set("judge", (report) =>
    judge
      ? checkJudge(context, judge, report)
      : report("warn", "There is none, so runs are rules-only. Add judge: to the config."),
  );
  return checks;
}
