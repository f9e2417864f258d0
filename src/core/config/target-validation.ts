import { suggestName } from "../suggest.ts";
import type { Preset } from "./presets.ts";
import type { Path, Problem } from "./problem.ts";
import type { TargetConfig } from "./target.ts";
import type { RawTargetConfig, RequestConfig } from "./target-keys.ts";
import {
  ITEM_PLACEHOLDERS,
  listPlaceholders,
  QUESTION_PLACEHOLDERS,
  SESSION_PLACEHOLDERS,
} from "./target-placeholders.ts";

type Rule = [broken: unknown, path: Path, message: string];

const buildPlaceholderRules = (template: unknown, knownNames: string[], path: Path): Rule[] =>
  listPlaceholders(template).map((name) => [
    !knownNames.includes(name),
    path,
    `has the unknown placeholder {{${name}}}. ${suggestName(name, knownNames)}`,
  ]);

export const isValidHeaderValue = (value: string): boolean => /^[\t -ÿ]*$/.test(value.trim());

function buildHeaderRules(name: string, value: string, parentPath: Path): Rule[] {
  // Shell syntax, which is not expanded: $TOKEN, or ${TOKEN:-default}.
  const [, shellSyntax, bare, braced] = /(?:^|\s)(\$([A-Z][A-Z\d_]+)$|\$\{ *(\w+)[^\w}][^}]*\})/.exec(value) ?? [];
  return [
    [!/^[\w!#$%&'*+.^`|~-]+$/.test(name), parentPath, "is not a header's name"],
    [shellSyntax, parentPath, `would send the text ${shellSyntax}. A secret is written \${${bare ?? braced}}`],
    [!isValidHeaderValue(value), parentPath, "holds a character that a header cannot carry: percent-encode it"],
  ];
}

function buildRequestRules(request: RequestConfig, knownNames: string[], parentPath: Path): Rule[] {
  const { url = "", method, headers, body } = request;
  return [
    ...(["url", "path", "headers", "body"] as const).flatMap((key) =>
      buildPlaceholderRules(request[key], knownNames, [...parentPath, key]),
    ),
    [
      method === "GET" && body !== undefined,
      [...parentPath, "body"],
      "cannot be sent with GET: put the values in the URL",
    ],
    [/^https?:\/\/[^/?]*@/i.test(url), [...parentPath, "url"], "holds a password: send it in an Authorization header"],
    [/^https?:\/\/[^/?]*\{\{/i.test(url), [...parentPath, "url"], "cannot have a placeholder in its host"],
    [
      typeof body === "string" && /^\s*(\[|\{(?!\{))/.test(body),
      [...parentPath, "body"],
      'is not valid JSON. Write it as YAML, with each placeholder in quotes: { message: "{{message}}" }',
    ],
    ...Object.entries(headers).flatMap(([name, value]) =>
      buildHeaderRules(name, value, [...parentPath, "headers", name]),
    ),
  ];
}

function buildTemplateRules(target: TargetConfig): Rule[] {
  const { setup, teardown, reply, history } = target;
  const listSetupVariables = (count: number): string[] =>
    setup.slice(0, count).flatMap(({ save }) => Object.keys(save));
  const saved = [...listSetupVariables(setup.length), ...Object.keys(reply.save)];
  const builtIn = [...QUESTION_PLACEHOLDERS, ...SESSION_PLACEHOLDERS];
  const sent = listPlaceholders([target.url, target.path, target.headers, target.body]);
  const reservedName = saved.find((name) => builtIn.includes(name));
  const unsent = Object.keys(reply.save).find((name) => ![...sent, ...listPlaceholders(teardown)].includes(name));
  return [
    ...buildRequestRules(target, [...builtIn, ...saved], []),
    ...setup.flatMap((step, index) =>
      buildRequestRules(
        step,
        [...SESSION_PLACEHOLDERS, ...listSetupVariables(index)],
        setup.length > 1 ? ["setup", index] : ["setup"],
      ),
    ),
    ...(teardown ? buildRequestRules(teardown, [...SESSION_PLACEHOLDERS, ...saved], ["teardown"]) : []),
    ...buildPlaceholderRules(history.item, ITEM_PLACEHOLDERS, ["history", "item"]),
    [!listPlaceholders(history.item).includes("content"), ["history", "item"], 'must hold "{{content}}"'],
    [
      !sent.includes("message") && !sent.includes("messages"),
      ["body"],
      'never sends the question: put "{{message}}" in the body, in quotes',
    ],
    [
      reservedName,
      [],
      `cannot save "${reservedName}", which Mihenk fills in itself: choose another name, such as "conversation"`,
    ],
    [unsent, ["reply", "save"], `keeps "${unsent}", but no request sends it: put "{{${unsent}}}" in the body or URL`],
    [
      history.replay && target.memory === "none",
      ["history", "replay"],
      'needs a bot that keeps the conversation: send "{{session}}" or a saved id, or set "cookies: true"',
    ],
  ];
}

function buildReplyRules(rawTarget: RawTargetConfig, { reply, price }: TargetConfig, preset: Preset): Rule[] {
  const { handoff } = reply;
  const inPreset: Record<string, unknown> = { cutOff: true, ...preset.reply, ...preset.offers };
  return [
    [
      !reply.text,
      ["reply", "text"],
      "is missing: give the JSONPath of the answer, such as $.answer. If that is wrong, mihenk ask suggests others",
    ],
    ...Object.entries(rawTarget.reply).map(
      ([key, value]): Rule => [
        value === true && !inPreset[key],
        ["reply", key],
        rawTarget.type === "dify" && key === "tools"
          ? 'cannot be true: only a Dify stream shows tool calls. Set "stream: true"'
          : `cannot be true: the type "${rawTarget.type}" has no path for it. Give a JSONPath`,
      ],
    ),
    [
      handoff && !(handoff.path || handoff.tools || handoff.phrases),
      ["reply", "handoff"],
      "needs a path, tools or phrases",
    ],
    [handoff?.equals && !handoff.path, ["reply", "handoff", "equals"], 'needs a "path" whose value it can compare'],
    [
      handoff?.tools && !reply.tools,
      ["reply", "handoff", "tools"],
      "needs reply.tools, to see which tools were called",
    ],
    [
      rawTarget.reply.end && (reply.format === "json" || reply.format === "text"),
      ["reply", "end"],
      `marks the end of a stream of events, but the format is ${reply.format}`,
    ],
    [
      price && !(reply.inputTokens || reply.outputTokens),
      ["price"],
      "has no tokens to count: map reply.inputTokens and reply.outputTokens",
    ],
  ];
}

/** Cross-field validation of a target whose keys are individually valid. */
export function validateTarget(rawTarget: RawTargetConfig, target: TargetConfig, preset: Preset): Problem[] {
  const { type, stream, model, api } = rawTarget;
  const rules: Rule[] = [
    [!target.url && !target.service, ["url"], 'is missing: a target needs "url" or "service"'],
    [api && type !== "openai", ["api"], 'only applies to "type: openai"'],
    [
      model && type !== "openai" && type !== "langgraph",
      ["model"],
      `is not sent by the type "${type}": put it in the body`,
    ],
    [stream !== undefined && type === "http", ["stream"], "only applies to a preset: ask for a stream in the body"],
    [stream === false && type === "ai-sdk", ["stream"], "cannot be false: an AI SDK chat route always streams"],
    [rawTarget.setup === true, ["setup"], "must be a request, or false for none"],
    ...buildTemplateRules(target),
    ...buildReplyRules(rawTarget, target, preset),
  ];
  return rules.filter(([isViolated]) => isViolated).map(([, path, message]) => ({ path, message }));
}
