/** Lower case, upper case or camel case; then at most a short number, as in "whitening2026". */
const WORD = /^(?:[A-Z]+|[A-Z]?[a-z]*(?:[A-Z][a-z]{2,})*)\d{0,4}[!?]?$/;
/** Removed before WORD is tested, because Unicode property classes take milliseconds to compile. */
const NON_ASCII = /[\u0080-\uffff]/g;
const CONSONANT_RUN = /[b-df-hj-np-tv-xz]{5}|[B-DF-HJ-NP-TV-XZ]{5}/;
/** The text between the separators of prose, identifiers and paths. */
export const TOKEN = /[^\s_./:@,'-]+/g;

/** Whether `token` reads as a word or a short number, as opposed to random characters. */
export const isPlainWord = (token: string): boolean =>
  WORD.test(token.replace(NON_ASCII, "")) && !CONSONANT_RUN.test(token.replace(/ght|ngth|tch|sch/gi, "t"));

export const isPlainText = (text: string): boolean => (text.match(TOKEN) ?? []).every(isPlainWord);
