import * as z from "zod";
import { suggestName } from "../suggest.ts";
import { HOUR_MS } from "../time.ts";
import { createDurationSchema, createListSchema, createStrictSchema, flag, text, url } from "./fields.ts";
import type { Problem } from "./problem.ts";
import { suiteSchema } from "./suite.ts";

const routing = {
  /** Shown in errors. It also keeps the notifier's identity when its address changes. */
  name: text.max(60).optional(),
  suites: createListSchema(text)
    .refine((suites) => suites.length > 0, "is empty: name a suite, or remove it to take all")
    .optional(),
  /** True takes only the alerts that mention on-call, false only the others, and "any" both. */
  onCall: z.union([flag, z.literal("any")], { error: "must be true, false or any" }).optional(),
  /** False leaves questions, replies and whatever quotes them out of its messages. */
  transcripts: flag.optional(),
};

const webhookSecret = text.regex(
  /\$\{|^(whsec_)?([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
  'must be a ${SECRET}, or "whsec_" and then base64',
);

const notifierSchema = z.discriminatedUnion("type", [
  createStrictSchema({
    type: z.literal("slack"),
    url,
    mention: text.max(500).optional(),
    signingSecret: text.optional(),
    ...routing,
  }),
  createStrictSchema({ type: z.literal("webhook"), url, secret: webhookSecret.optional(), ...routing }),
  createStrictSchema({ type: z.literal("pagerduty"), routingKey: text, url: url.optional(), ...routing }),
]);

export type NotifierConfig = z.output<typeof notifierSchema>;

const hasUniqueNames = (notifiers: NotifierConfig[]): boolean => {
  const names = notifiers.flatMap((notifier) => notifier.name ?? []);
  return new Set(names).size === names.length;
};

/** The top-level keys of mihenk.yaml that concern alerts. */
export const alertingKeys = {
  notify: z.array(notifierSchema).max(250).refine(hasUniqueNames, "has two notifiers with the same name").default([]),
  remindEvery: createDurationSchema(30 * 24 * HOUR_MS).default(4 * HOUR_MS),
  digest: createStrictSchema({
    at: text.regex(/^([01]?\d|2[0-3])[:.][0-5]\d$/, "must be a time of day, such as 09:00"),
    timezone: suiteSchema.shape.timezone,
  }).optional(),
  /** Requested after each successful tick, for an external service that alerts when the requests stop. */
  heartbeat: url.optional(),
  runbookUrl: url.optional(),
};

/** A mistyped suite would send that suite's alerts nowhere, or hide it from its customer. */
export const validateSuiteNames = (
  config: Record<"notify" | "access", { suites?: string[] }[]>,
  suites: string[],
): Problem[] =>
  (["notify", "access"] as const).flatMap((key) =>
    config[key].flatMap((entry, index) =>
      (entry.suites ?? [])
        .filter((name) => !suites.includes(name))
        .map((name) => ({
          path: [key, index, "suites"],
          message: `there is no suite "${name}". ${suggestName(name, suites)}`,
        })),
    ),
  );
