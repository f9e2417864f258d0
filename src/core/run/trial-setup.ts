import type { Ledger } from "../budget/budget.ts";
import type { Anchor } from "../cases/anchor.ts";
import type { LoadedSource } from "../checks/source-page.ts";
import type { Script } from "../config/case.ts";
import type { Json } from "../json.ts";
import type { JudgeAttempts } from "../judge/attempts.ts";
import type { Judge } from "../judge/judge.ts";
import type { ReviewedReply } from "../judge/prompt.ts";
import type { Runtime } from "../runtime.ts";
import type { ControlProgress } from "./control.ts";
import type { RateLimiter } from "./rate-limiter.ts";
import type { Turn } from "./records.ts";
import type { Conversation, Target } from "./target.ts";

/** A suspended trial's state besides its turns. It may hold credentials, so it is stored encrypted. */
export interface TrialCheckpoint {
  session?: Json;
  /** Interrupted by a crash: the bot may have received more turns than are stored, so only teardown may use the session. */
  cut?: boolean;
  /** Of the turn that is being judged. */
  attempts?: JudgeAttempts;
  errorAt?: number;
  control?: ControlProgress;
}

/** The state from which a trial resumes. */
export interface TrialProgress extends TrialCheckpoint {
  turns: Turn[];
  retried: string | null;
}

/** A case's labels. Only a monitor run has them, and only there does a "no" get a second opinion. */
export interface CaseReview {
  /** Whether a label passes the reply that failed in the last of `turns`. */
  isOverruled(turns: Turn[]): Promise<boolean>;
  getReviewedReplies(): Promise<ReviewedReply[]>;
}

export interface TrialSetup {
  runtime: Runtime;
  runId: string;
  anchor: Anchor;
  script: Script;
  target: Target;
  judge: Judge | undefined;
  ledger: Ledger;
  admit: RateLimiter;
  /** Null: a target error is not retried. */
  retryDelayMs?: number | null;
  review?: CaseReview;
  /** The run's one copy of a page that `agreesWith` names. */
  loadSource?(url: string): Promise<LoadedSource>;
  /** Stores the last of these turns, and deletes any later one. */
  save?(turns: Turn[], conversation: Conversation): Promise<void>;
  /** Remaining time slice in milliseconds; at 0 the trial is suspended, and another invocation resumes it. */
  getRemainingMs?(): number;
  /** Called for every failed teardown, also where no stored reply can carry the warning. */
  onFailedTeardown?(warning: string): void;
}
