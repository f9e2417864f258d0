import { sumUsage } from "../../core/budget/usage.ts";
import type { Reply } from "../../core/checks/reply.ts";
import type { Message } from "../../core/config/message.ts";
import { type TargetConfig, validateScriptedHistory } from "../../core/config/target.ts";
import { listPlaceholders, SESSION_PLACEHOLDERS } from "../../core/config/target-placeholders.ts";
import { getErrorMessage, TrialError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import type { Conversation, ConversationOptions } from "../../core/run/target.ts";
import { findCredentials } from "../../core/secrets/credentials.ts";
import { buildReplyDocument, createTargetError } from "./document.ts";
import { formatBodyExcerpt } from "./excerpt.ts";
import { queryFirstMatchingPath } from "./json-path.ts";
import { assertWithinSizeLimit, MAX_REPLY_BYTES, mapReply } from "./map-reply.ts";
import type { RequestTemplate } from "./request.ts";
import { requireSuccess } from "./send.ts";
import { openSession, type SessionSetup, type SessionState, STEP_LABELS } from "./session.ts";
import { fillJson, type PlaceholderResolver } from "./template.ts";

export interface Templates {
  question: RequestTemplate;
  setup: (RequestTemplate & { save: Record<string, string> })[];
  teardown?: RequestTemplate;
}

const HISTORY_REPLAYED_WARNING =
  "The bot keeps its own history, so the user's messages were replayed and its real replies replace the scripted ones.";
const HISTORY_NOT_SENT_WARNING =
  'The bot was not given the earlier turns. Put "{{history}}" or "{{session}}" in the target\'s body.';

function createQuestionResolver(
  { history: shape }: TargetConfig,
  state: SessionState,
  message: string,
  history: Message[],
): PlaceholderResolver {
  const toHistoryItem = ({ role, content }: Message, index: number): Json => {
    const values: Record<string, string> = { role: shape.roles?.[role] ?? role, content, id: `${state.id}-${index}` };
    return state.resent[index] ?? fillJson(shape.item, (name) => values[name]) ?? null;
  };
  return (name) => {
    if (name === "history") return history.map(toHistoryItem);
    if (name === "messages") return [...history, { role: "user" as const, content: message }].map(toHistoryItem);
    return name === "message" ? message : undefined;
  };
}

export function openConversation(
  setup: SessionSetup,
  getTemplates: () => Templates,
  { runId, state: savedState, admit }: ConversationOptions,
): Conversation {
  const { runtime, config } = setup;
  const { state, call, save } = openSession(setup, runId, savedState);

  async function setUp(beforeNextCall?: () => void): Promise<void> {
    for (const template of getTemplates().setup.slice(state.setUp)) {
      const response = await call("setup", template);
      // Also redact credentials that `save` does not list, such as a refresh token.
      for (const [name, value] of findCredentials(response.value, () => undefined)) runtime.secrets.add(name, value);
      // A login form answers with a cookie and a redirect, which there is no need to follow.
      const isLoginRedirect = [302, 303].includes(response.status) && response.headers.has("set-cookie");
      if (!isLoginRedirect) requireSuccess(runtime, response, STEP_LABELS.setup);
      const missingName = save(template.save, response, response.value ?? null);
      // No excerpt: the token is likely in the body, under another name.
      if (missingName)
        throw createTargetError(
          `The set-up reply has nothing at ${template.save[missingName]} (setup.save.${missingName}).`,
        );
      state.setUp += 1;
      beforeNextCall?.();
    }
  }

  async function askQuestion(message: string, history: Message[], fieldPaths: readonly string[] = []): Promise<Reply> {
    const { question } = getTemplates();
    await admit();
    const response = await call("question", question, createQuestionResolver(config, state, message, history));
    requireSuccess(runtime, response, STEP_LABELS.question);
    // Save before validating, so that teardown has its values even if this turn fails.
    if (config.reply.assemble === "none") save(config.reply.save, response, response.value ?? null);
    const document = buildReplyDocument(response, config.reply, runtime.secrets, message);
    const missingName = save(config.reply.save, response, document);
    const reply = mapReply(response, document, config, runtime.secrets, fieldPaths);
    if (missingName) {
      const location = `${config.reply.save[missingName]} (reply.save.${missingName})`;
      throw createTargetError(`The reply has nothing at ${location}: ${formatBodyExcerpt(response, runtime.secrets)}`);
    }
    const [botMessage] = queryFirstMatchingPath(document, config.history.resend);
    if (botMessage) state.resent[history.length + 1] = botMessage;
    assertWithinSizeLimit(state, "The session state");
    return reply;
  }

  return {
    state: () => structuredClone(state),
    async begin(scripted, beforeNextCall) {
      const problem = scripted.length > 0 && validateScriptedHistory(config, scripted);
      if (problem) throw new TrialError("config", `The case has history, but ${problem}.`);
      await setUp(beforeNextCall);
      if (config.memory === "mihenk") return scripted;
      const { history, usages } = state.replay;
      for (const message of scripted.filter(({ role }) => role === "user").slice(usages.length)) {
        const { text, usage } = await askQuestion(message.content, history);
        usages.push(usage ?? null);
        history.push(message, { role: "assistant", content: text });
        assertWithinSizeLimit(history, "The replayed history", MAX_REPLY_BYTES / 2);
        beforeNextCall?.();
      }
      return history.splice(0);
    },
    async ask(message, history, fieldPaths) {
      const isHistoryDropped = history.length > 0 && config.memory === "none" && state.cookies.length === 0;
      const reply = await askQuestion(message, history, fieldPaths);
      const replayed = state.replay.usages.splice(0);
      if (isHistoryDropped || replayed.length > 0)
        reply.warnings = [
          ...(reply.warnings ?? []),
          isHistoryDropped ? HISTORY_NOT_SENT_WARNING : HISTORY_REPLAYED_WARNING,
        ];
      if (replayed.some(Boolean)) reply.usage = sumUsage([...replayed, reply.usage]);
      return reply;
    },
    async end() {
      if (!config.teardown || !state.used) return undefined;
      const { teardown } = getTemplates();
      const requiredNames = listPlaceholders(config.teardown).filter((name) => !SESSION_PLACEHOLDERS.includes(name));
      // Without its id, DELETE /bookings/{{id}} would go to /bookings/.
      const missingPlaceholder = requiredNames.find((name) => !Object.hasOwn(state.saved, name));
      if (missingPlaceholder || !teardown)
        return `The teardown request was not sent: the bot never issued {{${missingPlaceholder}}}.`;
      try {
        requireSuccess(runtime, await call("teardown", teardown), STEP_LABELS.teardown);
        return undefined;
      } catch (error) {
        return getErrorMessage(error);
      }
    },
  };
}
