import type { Reply } from "../checks/reply.ts";
import type { Message } from "../config/message.ts";
import type { TargetTraits } from "../config/target.ts";
import type { Json } from "../json.ts";

/** One session with a target. Its methods throw `TrialError`, and return nothing that holds a secret. */
export interface Conversation {
  /**
   * Sets the session up, and returns the history that the bot now has: the script's, or its own replay of it.
   * `between` follows each request. Where it throws, `state()` lets another `begin` go on from there.
   */
  begin(history: Message[], between?: () => void): Promise<Message[]>;
  /** The reply's `fields` holds what each of `fieldPaths` selects in the response. */
  ask(message: string, history: Message[], fieldPaths?: readonly string[]): Promise<Reply>;
  /** The state that another invocation resumes from. May hold credentials, so it is stored encrypted. */
  state(): Json;
  /** Sends the teardown request, if there is one. Returns a warning where that failed. */
  end(): Promise<string | undefined>;
}

export interface ConversationOptions {
  runId: string;
  /** From an earlier `state()`; without it the session is new. */
  state?: Json;
  /** Awaited before each question is sent, outside its latency. Enforces the target's rate limit and daily cap. */
  admit(): Promise<void>;
}

export interface Target {
  traits: TargetTraits;
  open(options: ConversationOptions): Conversation;
}
