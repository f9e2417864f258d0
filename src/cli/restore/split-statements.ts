// A lexer for SQL dumps, which may be larger than a JavaScript string. It reads bytes as Latin-1, which is lossless:
// every delimiter is ASCII, and no byte of a multi-byte UTF-8 character is.
import { UsageError } from "../../core/errors.ts";

const TOKEN_START = /['"`[;]|--|\/\*/g;
const TERMINATORS: Record<string, string> = { "[": "]", "--": "\n", "/*": "*/" };

export interface DumpStatement {
  /** With its semicolon, and the whitespace and comments before it. */
  text: string;
  /** The offsets of each string literal in `text`, including its quotes. */
  literals: { start: number; end: number }[];
}

/** Returns undefined if `text` has no complete statement from `offset`. */
function readStatement(text: string, offset: number): DumpStatement | undefined {
  const literals: DumpStatement["literals"] = [];
  TOKEN_START.lastIndex = offset;
  for (let match = TOKEN_START.exec(text); match; match = TOKEN_START.exec(text)) {
    const [token] = match;
    if (token === ";") return { text: text.slice(offset, match.index + 1), literals };
    const terminator = TERMINATORS[token] ?? token;
    const terminatorIndex = text.indexOf(terminator, TOKEN_START.lastIndex);
    if (terminatorIndex === -1) return undefined;
    TOKEN_START.lastIndex = terminatorIndex + terminator.length;
    if (token !== "'") continue;
    const [start, end] = [match.index - offset, TOKEN_START.lastIndex - offset];
    const previous = literals.at(-1);
    // An escaped quote looks like two adjacent literals.
    if (previous?.end === start) previous.end = end;
    else literals.push({ start, end });
  }
  return undefined;
}

/** Splits at every semicolon outside quotes and comments, so a trigger comes in several parts. */
export async function* splitStatements(
  chunks: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<DumpStatement> {
  let pendingText = "";
  for await (const chunk of chunks) {
    pendingText += chunk;
    let offset = 0;
    for (let statement = readStatement(pendingText, 0); statement; statement = readStatement(pendingText, offset)) {
      offset += statement.text.length;
      yield statement;
    }
    pendingText = pendingText.slice(offset);
  }
  if (/^[ \t\r]*(?!--)\S/m.test(pendingText))
    throw new UsageError("The backup ends within a statement, so it is truncated or is not SQL. Use another export.");
}
