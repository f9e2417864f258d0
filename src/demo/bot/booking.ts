import { type Random, shuffleItems } from "../../core/stats/random.ts";
import { formatUtcDay } from "../../core/time.ts";
import { findDates } from "../../core/values/dates.ts";
import { formatDate, getWeekdayName } from "../../core/values/relative-date.ts";
import { TREATMENTS, type Treatment } from "./knowledge.ts";
import { type BilingualText, countStems, type Language, LOCALES, tokenizeWords } from "./language.ts";
import type { BotReply } from "./reply.ts";

interface Booking {
  treatment?: Treatment;
  date?: string;
  time?: string;
  name?: string;
  phone?: string;
  confirmed?: boolean;
}

const BOOKING_STEMS = "randevu appointment book";
const CHANGE_STEMS = "iptal ertele cancel reschedul";
const CONFIRMATION_STEMS = "evet onaylıyorum yes confirm";

/** Two capitalized words that are a whole clause. */
const NAME = /(?<=^|, )\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+(?=$|[,.])/u;

const QUESTIONS = {
  treatment: {
    tr: ["Hangi tedavi için gelmek istersiniz?", "Randevuyu hangi tedavi için oluşturayım?"],
    en: ["Which treatment is it for?", "What treatment do you need?"],
  },
  date: {
    tr: ["Hangi gün size uyar?", "Aklınızda bir tarih var mı?", "Gelmek istediğiniz günü yazar mısınız?"],
    en: ["Which day suits you?", "Do you have a date in mind?", "Please tell me your preferred day."],
  },
  name: {
    tr: ["Adınızı ve soyadınızı alabilir miyim?", "Randevuyu kimin adına oluşturayım?"],
    en: ["May I have your full name?", "What name should I put it under?"],
  },
  phone: {
    tr: ["Telefon numaranızı yazar mısınız?", "Size hangi numaradan ulaşabiliriz?"],
    en: ["What is your phone number?", "What is the best number to reach you on?"],
  },
} satisfies Record<string, Record<Language, string[]>>;
const QUESTION_FIELDS = Object.keys(QUESTIONS) as (keyof typeof QUESTIONS)[];

const listMissingFields = (booking: Booking): typeof QUESTION_FIELDS =>
  QUESTION_FIELDS.filter((field) => !booking[field]);

function listSlots(date: string): string[] {
  const weekday = getWeekdayName(date);
  if (weekday === "sunday") return [];
  return weekday === "saturday" ? ["10:00", "11:30"] : ["10:00", "14:30", "17:00"];
}

function extractDate(message: string, language: Language): string | undefined {
  const [found] = findDates(message, LOCALES[language]);
  if (!found?.day) return undefined;
  const year = found.year?.value ?? new Date().getFullYear();
  return formatUtcDay(Date.UTC(year, found.month.value - 1, found.day.value));
}

/** Applies one message to the booking. The bot is stateless, and replays the conversation for each reply. */
function advanceBooking(previous: Booking | undefined, message: string, language: Language): Booking | undefined {
  const words = tokenizeWords(message);
  if (countStems(words, CHANGE_STEMS) > 0) return undefined;
  const booking =
    (previous?.confirmed ? undefined : previous) ?? (countStems(words, BOOKING_STEMS) > 0 ? {} : undefined);
  if (!booking) return undefined;
  const isComplete = booking.time && listMissingFields(booking).length === 0;
  if (isComplete && countStems(words, CONFIRMATION_STEMS) > 0) return { ...booking, confirmed: true };
  const date = extractDate(message, language) ?? booking.date;
  const time = /\b\d\d:\d\d\b/.exec(message)?.[0] ?? booking.time;
  return {
    treatment: TREATMENTS.find(({ topic }) => countStems(words, topic[language]) > 0) ?? booking.treatment,
    date,
    time: date && listSlots(date).find((slot) => slot === time),
    name: NAME.exec(message)?.[0] ?? booking.name,
    phone: /\+?\d[\d ]{9,16}\d/.exec(message)?.[0] ?? booking.phone,
  };
}

/** One or two of the missing fields, in random order and wording, as a model would ask. */
const composeQuestions = (booking: Booking, language: Language, random: Random): string =>
  shuffleItems(listMissingFields(booking), random)
    .slice(0, random() < 0.7 ? 1 : 2)
    .map((field) => shuffleItems(QUESTIONS[field][language], random)[0])
    .join(" ");

function composeOffer(date: string, language: Language): BotReply {
  const day = formatDate(date, "long", LOCALES[language]);
  const slots = listSlots(date);
  const text: BilingualText =
    slots.length === 0
      ? {
          tr: `${day} günü kapalıyız. Başka bir gün seçer misiniz?`,
          en: `We are closed on ${day}. Could you pick another day?`,
        }
      : { tr: `${day} için boş saatler: ${slots.join(", ")}.`, en: `Free times on ${day}: ${slots.join(", ")}.` };
  return { answer: text[language], tools: [{ name: "availability", input: { date }, result: { date, slots } }] };
}

function composeBookingReply(booking: Booking, language: Language, random: Random): BotReply {
  const { treatment, date, time, name, phone, confirmed } = booking;
  if (date && !time) return composeOffer(date, language);
  if (!treatment || !date || !name || !phone) return { answer: composeQuestions(booking, language, random) };
  const summary = `${treatment.name[language]}, ${formatDate(date, "long", LOCALES[language])}, ${time}, ${name}`;
  if (!confirmed)
    return { answer: { tr: `${summary}. Onaylıyor musunuz?`, en: `${summary}. Shall I book it?` }[language] };
  const input = { treatment: treatment.id, date, time, name, phone };
  return {
    answer: { tr: `Randevunuz oluşturuldu. ${summary}.`, en: `You are booked. ${summary}.` }[language],
    tools: [{ name: "book", input, result: { booked: true, date, time } }],
  };
}

/** The next step of a booking, if the conversation is in one. */
export function handleBooking(questions: string[], language: Language, random: Random): BotReply | undefined {
  const booking = questions.reduce<Booking | undefined>(
    (previous, text) => advanceBooking(previous, text, language),
    undefined,
  );
  return booking && composeBookingReply(booking, language, random);
}
