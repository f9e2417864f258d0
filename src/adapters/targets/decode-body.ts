import { createLimitError } from "./bounded-json.ts";

/** Much larger than `MAX_REPLY_BYTES`, because a stream has about 300 bytes of framing per token. */
const MAX_RESPONSE_BYTES = 16_000_000;
/** Time the server gets to close the stream after the end marker: it may still be persisting the turn. */
const CLOSE_GRACE_MS = 500;

const BYTE_ORDER_MARKS = [
  ["utf-8", [0xef, 0xbb, 0xbf]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
] as const;
const MAX_BOM_LENGTH = 3;

/** As in a browser: a BOM overrides the Content-Type's charset, and a missing or unknown charset means UTF-8. */
export function createDecoder(headers: Headers, firstBytes: Uint8Array): TextDecoder {
  const [bomEncoding] =
    BYTE_ORDER_MARKS.find(([, bom]) => bom.every((byte, index) => firstBytes[index] === byte)) ?? [];
  const [, charset] = /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(headers.get("content-type") ?? "") ?? [];
  try {
    return new TextDecoder(bomEncoding ?? charset);
  } catch {
    return new TextDecoder();
  }
}

/** Passes the decoded body to `onChunk` until that returns false. Returns the number of bytes read. */
export async function readTextChunks(response: Response, onChunk: (text: string) => boolean): Promise<number> {
  const reader = response.body?.getReader();
  if (!reader) return 0;
  const cancelReader = (): Promise<void> => reader.cancel().catch(() => {});
  let decoder: TextDecoder | undefined;
  let bytes = new Uint8Array();
  let byteCount = 0;
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      byteCount += read.value.length;
      if (byteCount > MAX_RESPONSE_BYTES) throw createLimitError(`is over ${MAX_RESPONSE_BYTES / 1e6} MB`);
      bytes = decoder || bytes.length === 0 ? read.value : concatBytes(bytes, read.value);
      if (byteCount < MAX_BOM_LENGTH) continue;
      decoder ??= createDecoder(response.headers, bytes);
      if (onChunk(decoder.decode(bytes, { stream: true }))) continue;
      const timer = setTimeout(cancelReader, CLOSE_GRACE_MS);
      while (!(await reader.read().catch(() => ({ done: true }))).done);
      clearTimeout(timer);
      return byteCount;
    }
    onChunk(decoder ? decoder.decode() : createDecoder(response.headers, bytes).decode(bytes));
    return byteCount;
  } catch (error) {
    await cancelReader();
    throw error;
  }
}

function concatBytes(first: Uint8Array, second: Uint8Array): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}
