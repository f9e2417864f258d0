import type { Anchor } from "../cases/anchor.ts";
import type { Expect } from "../config/expect.ts";
import type { Message } from "../config/message.ts";
import type { TargetTraits } from "../config/target.ts";
import type { selectAskedValues } from "../source/asked-values.ts";
import type { PhraseFinder } from "./phrase-finder.ts";
import type { CheckResult, Reply } from "./reply.ts";
import type { LoadedSource } from "./source-page.ts";

/** One answered turn with all of the bot's inputs. The input of both the checks and the judge. */
export interface Exchange {
  anchor: Anchor;
  traits: TargetTraits;
  history: Message[];
  /** The bot's real replies to this conversation's earlier turns. */
  earlier: Reply[];
  ask: string;
  expect: Expect;
  reply: Reply;
  /** The case has a `user`, which can pick a card, so cards with no text are a reply. */
  hasUser?: boolean;
  /** The page of `expect.agreesWith`. The judge does not see it. */
  source?: LoadedSource;
  /** Set with `source`, by `prepareSource`. */
  selectAskedValues?: typeof selectAskedValues;
}

export type Assertion = Omit<CheckResult, "check">;

/** Returns no assertions if the case does not use this check. `finder` searches the reply's text. */
export type Check = (exchange: Exchange, finder: PhraseFinder) => Assertion[];

export const createAssertion = (isSatisfied: boolean, expected: string, actual: string): Assertion => ({
  outcome: isSatisfied ? "pass" : "fail",
  expected,
  actual,
});

export const createUnmappedError = (field: string, expected: string): Assertion => ({
  outcome: "error",
  expected,
  actual: `the target does not map reply.${field}, so this cannot be checked`,
});

export const formatQuotedList = (texts: readonly string[]): string => texts.map((text) => `"${text}"`).join(", ");
