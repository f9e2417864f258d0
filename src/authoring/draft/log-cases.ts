// Turns the most frequent questions of a log into cases. A logged reply is only ever history.
import type { Message } from "../../core/config/message.ts";
import { isQuestionTitle, isTitleLength } from "../../core/source/question-text.ts";
import { listTopicGroups } from "../../core/source/question-topics.ts";
import { compileKeywords, foldWords, splitWords } from "../../core/source/words.ts";
import { formatCount, truncateText } from "../../core/text.ts";
import type { Conversation, Draft, DraftCase, DraftContext } from "./draft-case.ts";
import { buildExpect, buildNonAnswerRules } from "./expectations.ts";
import { listExpectTags } from "./item-cases.ts";
import { listKeywords } from "./keywords.ts";
import { replacePersonalData } from "./personal-data.ts";

const MAX_HISTORY_MESSAGES = 6;
const MAX_HISTORY_CHARS = 2000;

const COURTESY = new RegExp(
  compileKeywords(
    `hi, hello, hey, good morning, good evening, how are you, please, thanks, thank you, ok, okay, yes, no, bye, great,
    merhaba*, selam*, iyi günler, iyi akşamlar, günaydın, nasılsın*, lütfen, acaba, teşekkür ederim, teşekkür*, sağ ol*,
    tamam, evet, hayır, hallo, guten tag, bitte, vielen dank, danke, ja, nein, bonjour, salut, merci, oui, non, svp, hola,
    buenos días, por favor, gracias, vale, привет, здравствуйте, добрый день, пожалуйста, спасибо, да, нет, مرحبا,
    السلام عليكم, شكرا, نعم, لا`,
  ),
  "gu",
);
const CONNECTIVE = compileKeywords(
  "and, what about, how about, but, peki, ya, ve, und, aber, et, mais, y, pero, а, и, وماذا, وكم, وهل",
  "start",
);
const PRONOUN = compileKeywords(
  "it, that, this, they, them, those, one, bu, bunun, bunu, o, onun, dafür, davon, ça, cela, eso, это, он, она, هذا, ذلك",
);
const ACTION = compileKeywords(
  `book, reserve, cancel, reschedule, refund me, refund my, unsubscribe, delete my, call me, connect me, speak to, talk to,
  human, agent, iptal*, randevu al*, randevu ver*, rezervasyon yap*, ayırt*, temsilci*, canlı deste*, beni ara*, buchen,
  reservieren, stornier*, kündige*, mitarbeiter*, réserver, annule*, conseiller, reservar, cancela*, agente, запиши*,
  записаться, забронир*, отмени*, оператор*, احجز, إلغاء, ألغي, موظف`,
);
const ASKS_FOR_INFORMATION = compileKeywords(
  "how, what, when, where, nasıl, nedir, ne kadar, ne zaman, wie, was, wann, comment, quel*, cómo, cuál*, cuánto*, как, сколько, كيف, كم",
);

interface LoggedQuestion {
  conversation: Conversation;
  /** Of its message. */
  index: number;
  /** Whether no question precedes it in its conversation. */
  isFirst: boolean;
  conversationCount: number;
}

/** The words of a message, without greetings and thanks. */
const normalizeMessage = (content: string): string =>
  splitWords(content).join(" ").replace(COURTESY, "").replace(/ +/g, " ").trim();

const requestsAction = ({ role, content }: Message): boolean =>
  role === "user" && ACTION.test(foldWords(content)) && !ASKS_FOR_INFORMATION.test(foldWords(content));

/** The distinct questions, the most frequent first. One conversation counts once for each. */
function rankQuestions(conversations: Conversation[], locale: string): LoggedQuestion[] {
  const questions = new Map<string, LoggedQuestion>();
  for (const logged of conversations) {
    const conversation = { ...logged, messages: replacePersonalData(logged.messages, locale) };
    const seenKeys = new Set<string>();
    let previousWords: string | undefined;
    for (const [index, { role, content }] of conversation.messages.entries()) {
      const words = role === "user" && isTitleLength(content) ? normalizeMessage(content) : "";
      if (!/\p{L}{2}/u.test(words)) continue;
      const isFirst = previousWords === undefined;
      // A later message that is no question answers the bot, as with a name or a day.
      if (!isFirst && !/[?؟]/.test(content) && !isQuestionTitle(words) && !CONNECTIVE.test(words)) continue;
      const isElliptical = !isFirst && (CONNECTIVE.test(words) || PRONOUN.test(words));
      const key = isElliptical ? `${previousWords}\n${words}` : words;
      previousWords = words;
      if (seenKeys.has(key)) continue;
      seenKeys.add(key);
      const known = questions.get(key);
      const example = known && (known.isFirst || !isFirst) ? known : { conversation, index, isFirst };
      questions.set(key, { ...example, conversationCount: (known?.conversationCount ?? 0) + 1 });
    }
  }
  return [...questions.values()].sort((left, right) => right.conversationCount - left.conversationCount);
}

function selectHistory({ conversation: { messages }, index, isFirst }: LoggedQuestion): Message[] {
  const recent = isFirst ? [] : messages.slice(Math.max(0, index - MAX_HISTORY_MESSAGES), index);
  return recent
    .slice(
      Math.max(
        0,
        recent.findIndex(({ role }) => role === "user"),
      ),
    )
    .map(({ role, content }) => ({ role, content: truncateText(content, MAX_HISTORY_CHARS) }));
}

/** Equal for two questions with the same content words and numbers that ask for the same kind of value. */
function getMeaningKey(ask: string, locale: string): string {
  const words = normalizeMessage(ask);
  const keywords = listKeywords(words, locale);
  const shortWords = words.split(" ").filter((word) => word.length < 4 || /\d/.test(word));
  return keywords.length < 2
    ? words
    : JSON.stringify([
        keywords.sort(),
        shortWords.filter((word) => /\d|^(?:not|t|why|who)$/.test(word)),
        listTopicGroups(words),
      ]);
}

/** A question that another source answers takes its expectations from there. */
export function draftLogCases(
  conversations: Conversation[],
  itemCases: DraftCase[],
  context: DraftContext,
  { limit, today }: { limit: number; today: string },
): Draft {
  const { locale, hasJudge, target } = context;
  const draft: Draft = { cases: [], skipped: [] };
  if (conversations.length === 0) return draft;
  const casesByMeaning = Map.groupBy(itemCases, ({ ask }) => getMeaningKey(ask, locale));
  for (const question of rankQuestions(conversations, locale)) {
    const { where, messages, day } = question.conversation;
    const message = messages[question.index] as Message;
    const ask = message.content;
    const skip = (reason: string): number => draft.skipped.push({ where, text: ask, reason });
    if (draft.cases.length >= limit) {
      skip(`it is not among the ${limit} most frequent questions. Raise --limit for more`);
      continue;
    }
    const history = selectHistory(question);
    const sideEffects = [...history, message].some(requestsAction);
    const [match, otherMatch] = casesByMeaning.get(getMeaningKey(ask, locale)) ?? [];
    const item = otherMatch || history.length > 0 ? undefined : match?.item;
    if (sideEffects && !target.testMode)
      skip('it may book, cancel or call staff, and the target has no "testMode: true"');
    else if (history.length > 0 && target.memory === "none") skip("it is a follow-up, and the target gets no history");
    else if (item && match && normalizeMessage(match.ask) === normalizeMessage(ask))
      skip("it repeats an earlier question");
    else {
      const itemExpect = item && buildExpect(ask, item, context);
      const expect = typeof itemExpect === "object" ? itemExpect : hasJudge ? {} : buildNonAnswerRules(ask);
      const tags = ["log", ...(history.length > 0 ? ["follow-up"] : []), ...listExpectTags({ expect })];
      const note = `in ${formatCount(question.conversationCount, "conversation")}${item ? `, answered at ${item.where}` : ""}`;
      draft.cases.push({
        where,
        note,
        tags,
        history,
        ask,
        expect,
        sideEffects,
        written: item ? undefined : (day ?? today),
      });
    }
  }
  return draft;
}
