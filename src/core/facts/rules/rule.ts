import type { CalendarDate, Fact, QuantityInterpretation, Quoted } from "../../values/fact.ts";
import type { Role } from "../../values/languages/language.ts";
import type { Passage } from "../../values/passage.ts";
import { getTokensAround, hasRole, type Span, type Token } from "../../values/tokens.ts";
import type { EvidenceIndex } from "../evidence-index.ts";
import type { OpeningHours } from "../hours.ts";

/** A `code` is a coupon, model or booking code, such as "YAZ25". */
export type Claim = Quoted<Fact | OpeningHours | (Span & { kind: "code" })>;

/** `ignored` means that the text is no claim, and gets no finding. */
export type Status = "ignored" | "supported" | "derived" | "unsupported";

/** One interpretation of a claim. The `value` of a time is in minutes, and that of a date is its epoch day. */
export interface RuleContext<Kind = Claim["kind"]> extends QuantityInterpretation {
  claim: Claim & { kind: Kind };
  date?: CalendarDate;
  reply: Passage;
  /** The tokens of the sentence, list item or table row that holds the claim. */
  sentence: Token[];
  /** The reply's other facts around the claim, in the order written. */
  neighbours: Quoted[];
  /** The reply's facts that a rule has accepted so far. */
  accepted: Map<Claim, Status>;
  evidence: EvidenceIndex;
}

export interface Rule {
  name: string;
  status: Status;
  test(context: RuleContext): unknown;
}

/** Builds one rule for each entry of `tests`, for claims of these `kinds`. */
export const defineRules = <Kind extends Claim["kind"]>(
  kinds: Kind[],
  status: Status,
  tests: Record<string, (context: RuleContext<Kind>) => unknown>,
): Rule[] =>
  Object.entries(tests).map(([name, test]) => ({
    name,
    status,
    test: (context) => kinds.includes(context.claim.kind as Kind) && test(context as RuleContext<Kind>),
  }));

/** Whether a word with `role` is within `before` tokens before the claim or `after` tokens after it. */
export const hasCue = ({ reply, claim }: RuleContext, role: Role, before: number, after = before): boolean =>
  getTokensAround(reply, claim, before, after).some((token) => hasRole(token, role));

export const listSentenceFacts = ({ neighbours, sentence }: RuleContext): Quoted[] =>
  neighbours.filter(({ start }) => start >= (sentence[0]?.start ?? 0) && start <= (sentence.at(-1)?.start ?? 0));
