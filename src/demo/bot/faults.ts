/** The faults that can be injected into the demo bot, with their effects. */
export const FAULTS = {
  "invented-prices": "Makes up prices that are in none of its sources",
  "no-handoff": "Gives home advice in an emergency, and calls no dentist",
  "old-price-list": "Retrieves last year's prices",
  "no-memory": "Forgets the conversation, so follow-ups and bookings fail",
  down: "Answers HTTP 503",
} as const;

export type Fault = keyof typeof FAULTS;

export const isFault = (name: string): name is Fault => Object.hasOwn(FAULTS, name);
