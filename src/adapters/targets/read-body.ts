import { createParser } from "eventsource-parser";
import { query } from "jsonpath-rfc9535";
import type { ReplyConfig } from "../../core/config/target.ts";
import { isRecord, type Json } from "../../core/json.ts";
import { type BoundedParser, createBoundedParser, createLimitError } from "./bounded-json.ts";
import { DATA_STREAM_PREFIX, parseDataStreamLine } from "./data-stream.ts";
import { readTextChunks } from "./decode-body.ts";

const MAX_EVENT_COUNT = 100_000;

export type Framing = Pick<ReplyConfig, "format" | "end">;

export interface ParsedBody {
  /** A JSON reply, or the events of a stream. Undefined if the body is neither. */
  value?: Json;
  /** Set for a stream. */
  stream?: { events: Json[]; times: number[]; sawEnd: boolean };
  /** The text that could not be read as JSON. */
  unreadable?: string;
  byteCount: number;
  endedAt: number;
}

interface Splitter {
  feed(text: string): void;
  close(): void;
}

interface Sink {
  event(event: Json): void;
  unreadable(text: string): void;
}

function createSseSplitter(sink: Sink, jsonParser: BoundedParser): Splitter {
  let tail = "";
  const parser = createParser({
    onEvent({ event, data }) {
      // A bare token such as 1.50 or [1] is text, although JSON would read it.
      const parsed = /^\s*(\{|"|\[\s*["{\]])/.test(data) ? jsonParser.parse(data) : undefined;
      if (parsed === undefined && /^\s*\{\s*"/.test(data)) return sink.unreadable(data);
      sink.event(event && event !== "message" ? { event, data: parsed ?? data } : (parsed ?? data));
    },
  });
  return {
    feed(text) {
      tail = (tail + text).slice(-200);
      parser.feed(text);
    },
    close() {
      // The standard drops a last event that has no data or no blank line after it; servers end streams with both.
      const [lastLine = "", lineBefore = ""] = tail
        .trimEnd()
        .split(/\r\n?|\n/)
        .reverse();
      const lacksData = lastLine.startsWith("event:") && !lineBefore.startsWith("data");
      parser.feed(lacksData ? `\n\n${lastLine}\ndata:\n\n` : "\n\n");
    },
  };
}

/** Splits NDJSON. From the first line that is not JSON, buffers the rest as one multi-line JSON document. */
function createLineSplitter(sink: Sink, parse: BoundedParser["parse"], isSingleDocument = false): Splitter {
  let pending = "";
  const parseLine = (line: string): Json | undefined => {
    const text = line.trim();
    return text === "" ? undefined : text === "[DONE]" ? text : parse(text);
  };
  return {
    feed(text) {
      if (isSingleDocument || !text.includes("\n")) {
        pending += text;
        return;
      }
      const lines = (pending + text).split("\n");
      pending = lines.pop() ?? "";
      for (const [index, line] of lines.entries()) {
        const event = parseLine(line);
        isSingleDocument = event === undefined && line.trim() !== "";
        if (event !== undefined) sink.event(event);
        if (!isSingleDocument) continue;
        pending = [...lines.slice(index), pending].join("\n");
        return;
      }
    },
    close() {
      const event = parseLine(pending);
      if (event !== undefined) sink.event(event);
      else if (pending.trim() !== "") sink.unreadable(pending);
    },
  };
}

/** Whether the data of `event`, named or unnamed, equals `text`. */
export const hasData = (event: Json | undefined, text: string): boolean =>
  (isRecord(event) ? event.data : event) === text;

/** The marker is a JSONPath over the events, an event's name or type, or its whole data. */
function hasEndMarker(events: Json[], end: string): boolean {
  if (end.startsWith("$")) return query(events, end).some((found) => found !== null && found !== false);
  // A word such as "end" can be an answer token ("week", "end"), so as data it matches only in the last event.
  const isWord = /^[a-z]+$/.test(end);
  return events.some(
    (event) => (isRecord(event) && [event.event, event.type].includes(end)) || (!isWord && hasData(event, end)),
  );
}

/** Detects JSON, SSE, NDJSON or a data stream from the first two characters, because Content-Type is unreliable. */
export async function readBody(response: Response, { format, end }: Framing, now: () => number): Promise<ParsedBody> {
  const hasStreamContentType = /event-stream|nd-?json|jsonl/i.test(response.headers.get("content-type") ?? "");
  const stream = { events: [] as Json[], times: [] as number[], sawEnd: false };
  const { events, times } = stream;
  let unreadable: string | undefined;
  const parser = createBoundedParser();
  const sink: Sink = {
    event(event) {
      if (unreadable !== undefined) return;
      if (events.length >= MAX_EVENT_COUNT)
        throw createLimitError(`has more than ${MAX_EVENT_COUNT.toLocaleString("en")} events`);
      events.push(event);
      times.push(now());
    },
    unreadable(text) {
      unreadable ??= text;
    },
  };
  let checkedCount = 0;
  const shouldKeepReading = (): boolean => {
    const newEvents = events.slice(checkedCount);
    if (end !== undefined && newEvents.length > 0 && hasEndMarker(newEvents, end)) {
      events.length =
        checkedCount + (newEvents.findIndex((event) => hasEndMarker([event], end)) + 1 || newEvents.length);
      stream.sawEnd = true;
    }
    checkedCount = events.length;
    return !stream.sawEnd;
  };

  let text = "";
  let prefix = "";
  let isEventStream = format === "sse";
  let splitter: Splitter | undefined;
  const startSplitter = (): Splitter => {
    const isDataStream = format === "auto" && DATA_STREAM_PREFIX.test(prefix);
    isEventStream ||= isDataStream || (format === "auto" && /^[a-z:]/.test(prefix));
    const created = isDataStream
      ? createLineSplitter(sink, (line) => parseDataStreamLine(line, parser))
      : isEventStream
        ? createSseSplitter(sink, parser)
        : createLineSplitter(sink, parser.parse, format === "json");
    created.feed(text);
    return created;
  };
  const byteCount = await readTextChunks(response, (chunk) => {
    if (!splitter) {
      text += chunk;
      prefix = (prefix + chunk).trimStart().slice(0, 2);
      if (format === "text" || prefix.length < 2) return true;
      splitter = startSplitter();
    } else {
      if (isEventStream && events.length === 0) text += chunk;
      splitter.feed(chunk);
    }
    return shouldKeepReading();
  });
  if (format === "text") return { value: text, byteCount, endedAt: now() };
  if (!stream.sawEnd) (splitter ?? startSplitter()).close();
  if (!stream.sawEnd && shouldKeepReading()) stream.sawEnd = end !== undefined && hasData(events.at(-1), end);
  if (stream.sawEnd) return { value: events, stream, byteCount, endedAt: times[events.length - 1] ?? now() };
  const isStream =
    isEventStream || events.length > 1 || format === "ndjson" || (format === "auto" && hasStreamContentType);
  if (events.length === 0) return { unreadable: unreadable ?? text, byteCount, endedAt: now() };
  return {
    value: isStream ? events : events[0],
    stream: isStream ? stream : undefined,
    unreadable,
    byteCount,
    endedAt: now(),
  };
}
