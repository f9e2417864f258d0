// Structured calls to the configured model: within the budget, with retries and a circuit breaker.
import { type Ledger, runWithReservation } from "../budget/budget.ts";
import type { Wait } from "../budget/pause.ts";
import { computeUsage, sumUsage, type Usage } from "../budget/usage.ts";
import { TrialError } from "../errors.ts";
import type { Runtime } from "../runtime.ts";
import { truncateText } from "../text.ts";
import { type Completion, type Model, ModelError, type ModelPrompt, ModelTimeout } from "./model.ts";
import { computeReservationUsd } from "./reservation.ts";
import { getOutputTokenLimit, planRetry, type RetryState } from "./retry-policy.ts";

export interface ModelRequest<Output extends object> {
  prompt: ModelPrompt;
  /** Sent after an unusable output, since the same prompt would mostly give it again. */
  retryPrompt: ModelPrompt;
  /** The output, or the reason why it is unusable. */
  parseOutput(text: string): Output | string;
}

/** The client updates `retryState` and `log`. A caller that works in slices stores both when `wait` throws. */
export interface RequestContext {
  ledger: Ledger;
  wait: Wait;
  retryState: RetryState;
  /** What all attempts cost, why each earlier one was not used, and the version that the service reported. */
  log: { usage: Usage; retries: string[]; model?: string };
}

/** Throws `TrialError` where the model, its service or the budget gives no usable output. */
export type ModelClient = <Output extends object>(
  request: ModelRequest<Output>,
  context: RequestContext,
) => Promise<Output>;

/** Users configure the model under `judge`, so messages name it that way. */
const OUTAGE_MESSAGES = {
  unavailable: "The judge is unavailable",
  refused: "The judge refused the call. Check its key, quota, model, region and baseUrl",
};
/** Consecutive failures that open the circuit. Refusals open it sooner, since waiting cannot help. */
const CIRCUIT_THRESHOLDS = { outages: 12, refusals: 3 };

/** Whether a trial's `reason` blames the model's service, and so concerns every suite. */
export const isJudgeOutageReason = (reason: string): boolean =>
  Object.values(OUTAGE_MESSAGES).some((message) => reason.includes(message));

const formatRejectionMessage = (status: "blocked" | "too-long", detail: string): string =>
  status === "blocked"
    ? `The judge blocked this conversation (${detail}). Use another judge model for such cases.`
    : `This conversation is too long for the judge (${detail}). Map less evidence, lower judge.maxOutputTokens or use a model with a larger context window.`;

function callModel(
  runtime: Runtime,
  model: Model,
  { prompt, tokenLimit }: { prompt: ModelPrompt; tokenLimit: number },
  { ledger, log }: RequestContext,
): Promise<Completion> {
  const reservedUsd = computeReservationUsd(prompt, tokenLimit, model.price);
  return runWithReservation(runtime, ledger, reservedUsd, async (charge) => {
    let usage = { inputTokens: 0, outputTokens: 0, costUsd: reservedUsd };
    const signal = AbortSignal.timeout(model.timeoutMs);
    try {
      const completion = await model.complete(prompt, tokenLimit, signal);
      if (completion.tokens) usage = computeUsage(completion.tokens, model.price);
      return completion;
    } catch (error) {
      if (signal.aborted) throw new ModelTimeout(`no answer within ${model.timeoutMs / 1000}s (judge.timeout)`);
      // A request that got an error status is not billed.
      if (error instanceof ModelError && error.status !== undefined) usage.costUsd = 0;
      if (error instanceof ModelError && error.tokens) usage = computeUsage(error.tokens, model.price);
      throw error;
    } finally {
      charge(usage.costUsd);
      log.usage = sumUsage([log.usage, usage]);
    }
  });
}

/** Allows one retry for each kind of unusable output, and throws at the second. */
function recordUnusableOutput(
  { retryState, log }: RequestContext,
  kind: "cutOff" | "unreadable",
  reason: string,
  message: string,
): void {
  if (retryState[kind]) throw new TrialError("judge", message);
  retryState[kind] = true;
  log.retries.push(reason);
}

/** One client serves one slice or command, and stops calling a service that keeps failing. */
export function createModelClient(runtime: Runtime, loadModel: () => Promise<Model>): ModelClient {
  const failureCounts = { outages: 0, refusals: 0 };
  let openCircuitError: TrialError | undefined;
  let modelPromise: Promise<Model> | undefined;

  function recordFailure(error: ModelError, detail: string, { waitedLong }: RetryState): TrialError {
    const failure = new TrialError(
      "judge",
      `${OUTAGE_MESSAGES[error.retryable ? "unavailable" : "refused"]}: ${detail}`,
    );
    const kind = error.retryable && !waitedLong ? "outages" : "refusals";
    failureCounts[kind] += 1;
    if (failureCounts[kind] >= CIRCUIT_THRESHOLDS[kind]) openCircuitError = failure;
    return failure;
  }

  async function callWithRetries(
    sendCall: () => Promise<Completion>,
    { retryState, log, wait }: RequestContext,
  ): Promise<Completion> {
    for (;;) {
      if (openCircuitError) throw openCircuitError;
      try {
        const completion = await sendCall();
        failureCounts.outages = failureCounts.refusals = retryState.failures = 0;
        retryState.waitedLong = false;
        return completion;
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        const detail = truncateText(runtime.secrets.redact(error.message), 300);
        const delayMs = planRetry(retryState, error);
        if (delayMs === undefined) throw recordFailure(error, detail, retryState);
        log.retries.push(detail);
        await wait(delayMs);
      }
    }
  }

  return async (request, context) => {
    modelPromise ??= loadModel();
    const model = await modelPromise;
    for (;;) {
      const tokenLimit = getOutputTokenLimit(context.retryState, model.maxOutputTokens);
      const prompt = context.retryState.unreadable ? request.retryPrompt : request.prompt;
      const completion = await callWithRetries(
        () => callModel(runtime, model, { prompt, tokenLimit }, context),
        context,
      );
      context.log.model = completion.model ?? context.log.model;
      if (completion.status === "blocked" || completion.status === "too-long") {
        const detail = truncateText(runtime.secrets.redact(completion.text), 300);
        throw new TrialError("judge", formatRejectionMessage(completion.status, detail));
      }
      if (completion.status === "cut-off") {
        const sentLimit = completion.maxOutputTokens ?? tokenLimit;
        const message = `The judge used up ${sentLimit} output tokens before its verdict. Raise judge.maxOutputTokens or lower judge.thinking.`;
        recordUnusableOutput(context, "cutOff", `cut off at ${sentLimit} output tokens`, message);
      } else {
        const output = request.parseOutput(completion.text);
        if (typeof output !== "string") return output;
        const problem = runtime.secrets.redact(output);
        recordUnusableOutput(context, "unreadable", problem, `The judge's output cannot be used: ${problem}.`);
      }
      await context.wait(0);
    }
  };
}
