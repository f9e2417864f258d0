import { ASPECTS, type Aspect, type Passage } from "./knowledge.ts";
import { countStems, hasStem, type Language, tokenizeWords } from "./language.ts";

const TOP_K = 3;
/** Maximum random addition to a score. Simulates sampling temperature by reordering near ties. */
const NOISE = 0.5;
const ASPECT_WEIGHT = 1;
/** A longer message with no known topic is about something else, not a follow-up. */
const MAX_FOLLOW_UP_WORDS = 6;

export function detectAspect(words: string[], language: Language): Aspect | undefined {
  // Duration first: "ne kadar" asks for a price, but "ne kadar sürer" does not.
  return (["duration", "price"] as const).find((aspect) => countStems(words, ASPECTS[aspect][language]) > 0);
}

const isShort = (words: string[]): boolean => words.length <= MAX_FOLLOW_UP_WORDS;

/** The sum of the inverse frequencies of the passage's stems that the words hold. */
function scoreTopic(words: string[], passage: Passage, index: Passage[]): number {
  return tokenizeWords(passage.topic)
    .filter((stem) => hasStem(words, stem))
    .map((stem) => index.filter((other) => countStems([stem], other.topic) > 0).length)
    .reduce((score, frequency) => score + Math.log(index.length / frequency), 0);
}

/** The best passages for the last question. A follow-up takes the topic or aspect that it lacks from earlier ones. */
export function searchPassages(
  questions: string[],
  index: Passage[],
  language: Language,
  random: () => number,
): Passage[] {
  const [words = [], ...earlier] = questions.map(tokenizeWords).reverse();
  const context = isShort(words) ? [words, ...earlier] : [words];
  const hasTopic = (messageWords: string[]): boolean =>
    index.some((passage) => countStems(messageWords, passage.topic) > 0);
  const topic = (detectAspect(words, language) ? context.find(hasTopic) : words) ?? [];
  const aspect = context.map((messageWords) => detectAspect(messageWords, language)).find(Boolean);
  return index
    .filter((passage) => countStems(topic, passage.topic) > 0)
    .map((passage) => {
      const matchesAspect = aspect !== undefined && passage.aspect === aspect;
      return {
        passage,
        score: scoreTopic(topic, passage, index) + (matchesAspect ? ASPECT_WEIGHT : 0) + NOISE * random(),
      };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, TOP_K)
    .map(({ passage }) => passage);
}
