import type { Links } from "../../core/alerts/links.ts";
import type { AlertMessage } from "../../core/alerts/message.ts";

/** The input of a notifier for one delivery. */
export interface Notification {
  /** The same in every retry. */
  id: string;
  createdAt: number;
  message: AlertMessage;
  links: Links;
}

/** A JSON POST. */
export interface PostRequest {
  url: string;
  body: string;
  headers?: Record<string, string>;
}
