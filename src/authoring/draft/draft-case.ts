import type { Message } from "../../core/config/message.ts";
import type { TargetConfig } from "../../core/config/target.ts";
import type { SourceItem } from "../../core/source/source-item.ts";

/** The keys of `expect` that a draft uses, as they are written. */
export interface DraftExpect {
  action?: "decline";
  contains?: string[];
  containsAny?: string[];
  notMatches?: string[];
  agreesWith?: string | { url: string; item: string };
  reference?: string;
}

/** An item with the name of its file, or with its URL. */
export interface LocatedItem extends SourceItem {
  where: string;
  url?: string;
}

export interface DraftCase {
  where: string;
  /** Written as a comment above the case, after `where`. */
  note?: string;
  tags: string[];
  history: Message[];
  ask: string;
  expect: DraftExpect;
  /** The source of its expectations. */
  item?: LocatedItem;
  sideEffects?: boolean;
  /** The ISO day from which its dates are shifted. Unset if they stay. */
  written?: string;
}

export interface Skipped {
  where: string;
  text: string;
  reason: string;
}

export interface Draft {
  cases: DraftCase[];
  skipped: Skipped[];
}

export interface DraftContext {
  locale: string;
  hasJudge: boolean;
  target: TargetConfig;
  commonKeywords: Set<string>;
}

export interface Conversation {
  where: string;
  messages: Message[];
  /** The ISO day on which it took place, if the log says. */
  day?: string;
}
