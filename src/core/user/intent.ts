// What a bot's reply wants from the customer.
import type { UserField } from "../config/user.ts";

/**
 * `information`: asks for values. `confirmation`: asks whether a summary or a proposal is right, or whether to go on.
 * `choice`: asks to pick an offer, without naming a field. `closing`: "anything else?". `opening`: "how can I help?".
 */
export type RequestType = "information" | "confirmation" | "choice" | "closing" | "opening";

export interface BotRequest {
  type: RequestType;
  /** The sentence, with the list that it introduces. */
  text: string;
  /** In the order asked. */
  fields: UserField[];
  /** It also, or only, asks for something that is no `UserField`. */
  hasUnknown: boolean;
}

export interface Intent {
  language: "en" | "tr";
  requests: BotRequest[];
  /** The sentence which says that the task is done, such as "Your booking is confirmed". */
  completionClaim?: string;
  /** The customer's name, where the reply states it back. */
  statedName?: string;
}
