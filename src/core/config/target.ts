import { isRecord, type Json } from "../json.ts";
import { getPreset, PATH_KEYS, type PathKey, type Preset } from "./presets.ts";
import {
  FIELDS,
  type Field,
  type Handoff,
  type RawTargetConfig,
  rawTargetSchema,
  type SetupConfig,
} from "./target-keys.ts";
import { listPlaceholders } from "./target-placeholders.ts";
import { validateTarget } from "./target-validation.ts";

type RawReply = RawTargetConfig["reply"];

export interface ReplyConfig extends Partial<Record<PathKey, string[]>> {
  format: NonNullable<RawReply["format"]>;
  assemble: NonNullable<RawReply["assemble"]>;
  join?: string;
  handoff?: Handoff;
  end?: string;
  save: Record<string, string>;
  optional: Field[];
  /** Whether common error response shapes are detected, in addition to the paths in `error`. */
  usualErrors: boolean;
  /** Whether conventional finish reasons are detected where `cutOff` has no path. */
  usualCutOff: boolean;
  /** Whether every reply carries all that the bot saw. A preset cannot know that; only the bot's owner can. */
  evidencePromised: boolean;
}

/** A target with its preset filled in. Plain JSON. */
export interface TargetConfig
  extends Omit<RawTargetConfig, "reply" | "history" | "setup" | "apiKey" | "model" | "api" | "stream"> {
  usualPath?: string;
  /** Whether an `apiKey` of the form USER:PASSWORD is sent as Basic authentication. */
  acceptsBasicAuth?: boolean;
  reply: ReplyConfig;
  setup: SetupConfig[];
  history: Pick<RawTargetConfig["history"], "roles" | "replay"> & { item: Json; resend?: string[] };
  /** Which side stores the conversation history. */
  memory: "mihenk" | "bot" | "none";
}

const resolveSwitch = <Value>(raw: Value | boolean | undefined, defaults?: Value, optIn?: Value): Value | undefined =>
  raw === true ? (defaults ?? optIn) : raw === false ? undefined : (raw ?? defaults);

/** Deep-merges `override` into the preset's body `base`. `null` removes a key of `base`. */
function mergeBody(base: Json | undefined, override: Json | undefined): Json | undefined {
  if (!isRecord(base) || !isRecord(override)) return override === undefined ? base : override;
  const keys = Object.keys({ ...base, ...override }).filter((key) => !(override[key] === null && key in base));
  return Object.fromEntries(keys.map((key) => [key, mergeBody(base[key], override[key]) ?? null]));
}

function resolveReplyConfig(raw: RawReply, { reply: defaults, offers = {}, required }: Preset): ReplyConfig {
  const isOptionalInPreset = (field: Field): boolean => typeof raw[field] !== "object" && !required?.includes(field);
  return {
    ...Object.fromEntries(PATH_KEYS.map((key) => [key, resolveSwitch(raw[key], defaults[key], offers[key])])),
    format: raw.format ?? "auto",
    assemble: raw.assemble ?? defaults.assemble ?? "none",
    join: raw.join ?? defaults.join,
    handoff: resolveSwitch<Handoff>(raw.handoff, undefined, { path: offers.handoff }),
    end: resolveSwitch(raw.end, defaults.end),
    save: resolveSwitch(raw.save, defaults.save) ?? {},
    // These services leave out what a turn did not have.
    optional: FIELDS.filter((field) => raw.optional.includes(field) || isOptionalInPreset(field)),
    usualCutOff: raw.cutOff !== false,
    usualErrors: raw.error !== false,
    evidencePromised: Boolean(raw.evidence),
  };
}

function detectMemoryMode({ url, path, headers, body, cookies }: Omit<TargetConfig, "memory">): TargetConfig["memory"] {
  const sent = listPlaceholders([url, path, headers, body]);
  if (sent.includes("history") || sent.includes("messages")) return "mihenk";
  return cookies || sent.some((name) => !["message", "run", "uuid"].includes(name)) ? "bot" : "none";
}

function resolveTarget(raw: RawTargetConfig, preset: Preset): TargetConfig {
  const { apiKey, model: _model, api: _api, stream: _stream, history, ...rest } = raw;
  const key = preset.keyHeader ? { [preset.keyHeader]: `${apiKey}` } : { authorization: `Bearer ${apiKey}` };
  const target = {
    ...rest,
    usualPath: raw.path?.startsWith("/") ? undefined : preset.usualPath,
    ...(apiKey && preset.acceptsBasicAuth && { acceptsBasicAuth: true }),
    path: raw.path ?? preset.path,
    headers: { ...(apiKey && key), ...raw.headers },
    body: mergeBody(preset.body, raw.body) ?? undefined,
    setup: resolveSwitch(raw.setup, preset.setup) ?? [],
    reply: resolveReplyConfig(raw.reply, preset),
    history: {
      ...history,
      item: history.item ?? preset.history?.item ?? { role: "{{role}}", content: "{{content}}" },
      resend: resolveSwitch(history.resend, history.item ? undefined : preset.history?.resend),
    },
  };
  return { ...target, memory: detectMemoryMode(target) };
}

export const targetSchema = rawTargetSchema.transform((raw, context): TargetConfig => {
  const preset = getPreset(raw);
  const target = resolveTarget(raw, preset);
  for (const { path, message } of validateTarget(raw, target, preset)) {
    context.addIssue({ code: "custom", path: [...path], message });
  }
  return target;
});

/** What checks and the judge may rely on in this target's replies. */
export interface TargetTraits {
  evidence: boolean;
  /** A preset reads passages where the server sends any. Never stored. */
  mayHaveEvidence?: boolean;
  tools: boolean;
  cards: boolean;
  handoff: boolean;
  /** Whether a reply has a price, so that asking must fit the budget. */
  paid: boolean;
  knowledge: string[];
}

/** Stored with each run, and hashed into what its labels cover: a new key here would void every stored label. */
export const getTargetTraits = ({ reply, price, knowledge }: TargetConfig): TargetTraits => ({
  evidence: reply.evidencePromised,
  tools: reply.tools !== undefined,
  cards: reply.cards !== undefined,
  handoff: reply.handoff !== undefined,
  paid: price !== undefined || reply.costUsd !== undefined,
  knowledge,
});

/** The traits for checking a new reply. */
export const getCheckTraits = (target: TargetConfig): TargetTraits => ({
  ...getTargetTraits(target),
  mayHaveEvidence: target.reply.evidence !== undefined,
});

/** Why this target cannot be given scripted history, if it cannot. */
export function validateScriptedHistory(
  { memory, history }: TargetConfig,
  scripted?: { role: string }[],
): string | undefined {
  if (memory === "mihenk") return undefined;
  if (memory === "none") {
    return 'its target would never receive it. Put "{{history}}" in the target\'s body or, if the bot keeps the conversation, "{{session}}"';
  }
  if (history.replay === false)
    return 'its target keeps the conversation itself and has "replay: false". Write the case as turns';
  return scripted?.every(({ role }) => role !== "user")
    ? "its target keeps the conversation itself, so only the user's messages can be replayed, and there are none. Write the case as turns"
    : undefined;
}
