// A Turkish suffix follows the last vowel and sound of the word before it, and a number counts as it is spoken.
const ONES = ["", "bir", "iki", "üç", "dört", "beş", "altı", "yedi", "sekiz", "dokuz"];
const TENS = ["", "on", "yirmi", "otuz", "kırk", "elli", "altmış", "yetmiş", "seksen", "doksan"];
const HIGH_VOWELS: Record<string, string> = { a: "ı", ı: "ı", e: "i", i: "i", o: "u", u: "u", ö: "ü", ü: "ü" };

/** How a suffix may start, and how it then starts after a vowel and after a consonant. "D" is d or t. */
const SUFFIX_ONSETS: [written: RegExp, afterVowel: string, afterConsonant: string][] = [
  [/^[dt](?=[ae]|[ıiuü]r)/, "D", "D"],
  [/^y?[dt](?=[ıiuü])/, "yd", "D"],
  [/^s(?=[ıiuü])|^(?=[ıiuü]n(d?[ae]|[ıiuü]))/, "s", ""],
  [/^n?(?=[ıiuü]n)/, "n", ""],
  [/^y?(?=[aeıiuü]|l[ae]$|m[ıiuü]ş|s[ae]|ken)/, "y", ""],
  [/^(?=l[aeıiuü]|ki)/, "", ""],
];

function toSpokenForm(word: string): string {
  const [digits] = /\d+$/.exec(word) ?? [];
  if (!digits) return word.toLocaleLowerCase("tr");
  const number = Number(digits);
  return ONES[number % 10] || TENS[(number % 100) / 10] || (number % 1000 ? "yüz" : "bin");
}

function applyVowelHarmony(stem: string, letters: string): string {
  let last = stem.match(/[aeıioöuü]/g)?.at(-1) ?? "e";
  return letters.replace(/ki|ken|[aeıiuü]/g, (part) => {
    if (part.length > 1) last = "i";
    else last = "ae".includes(part) ? ("aıou".includes(last) ? "a" : "e") : (HIGH_VOWELS[last] ?? part);
    return part.length > 1 ? part : last;
  });
}

function attachSuffix(stem: string, suffix: string, isDayOfMonth: boolean): string | undefined {
  // In "Kasım'ın 5'i" the vowel is a possessive, and in "5 Kasım'ı" an accusative.
  const normalizedSuffix = isDayOfMonth && /^[ıiuü]$/.test(suffix) ? `s${suffix}` : suffix;
  const [pattern, afterVowel, afterConsonant] = SUFFIX_ONSETS.find(([start]) => start.test(normalizedSuffix)) ?? [];
  if (!pattern) return undefined;
  const onset = (/[aeıioöuü]$/.test(stem) ? afterVowel : afterConsonant) ?? "";
  return applyVowelHarmony(
    stem,
    normalizedSuffix.replace(pattern, onset.replace("D", /[çfhkpsşt]$/.test(stem) ? "t" : "d")),
  );
}

const matchLetterCase = (original: string, text: string): string =>
  /\p{Ll}/u.test(original) ? text : text.toLocaleUpperCase("tr");

const SUFFIX = /^(['’`´]?)(\p{L}{1,20})/u;
/** "mı" and "da" are separate words, but follow vowel harmony too. */
const PARTICLE = /^( )(m[ıiuüİ](?:yd[ıiuüİ]|d[ıiuüİ]r)?|d[ae])(?!\p{L})/iu;

/**
 * Joins `word` and `following`, adjusting the leading suffix and particle of `following` to Turkish vowel and consonant
 * harmony.
 */
export function applySuffixHarmony(
  word: string,
  following: string,
  context: { turkish: boolean; isDayOfMonth?: boolean },
): string {
  let stem = toSpokenForm(word);
  let result = word;
  let rest = following;
  const [whole, apostrophe = "", suffix = ""] = SUFFIX.exec(rest) ?? [];
  if (whole) {
    const isSuffix = apostrophe !== "" || context.turkish;
    const harmonized = isSuffix && attachSuffix(stem, suffix.toLocaleLowerCase("tr"), context.isDayOfMonth === true);
    if (!harmonized) return word + following;
    // "Ocak'a", but "Ocağa".
    if (!apostrophe && /^[aeıiuü]/.test(harmonized)) result = word.replace(/k$/, "ğ").replace(/K$/, "Ğ");
    result += apostrophe + matchLetterCase(suffix, harmonized);
    stem += harmonized;
    rest = rest.slice(whole.length);
  }
  if (!context.turkish && !whole) return word + following;
  const adjustParticle = (_: string, space: string, particle: string): string =>
    space + matchLetterCase(particle, applyVowelHarmony(stem, particle.toLocaleLowerCase("tr")));
  return result + rest.replace(PARTICLE, adjustParticle);
}
