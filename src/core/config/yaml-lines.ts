// js-yaml returns values without source positions, so they are computed lazily from its parser events.
import { COLLECTION_STYLE, EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import type { Path } from "./problem.ts";

export interface SourceNode {
  offset: number;
  /** Character count and nesting depth with all aliases expanded. */
  size: number;
  depth: number;
  children?: Map<PropertyKey, { offset: number; node: SourceNode }>;
}

/** Size added per node, because validating even an empty node takes time. */
const NODE_SIZE = 8;

/** Builds the first document's tree. An alias resolves to its anchor's node. */
export function buildSourceTree(text: string, events: Event[]): SourceNode {
  const anchors = new Map<string, SourceNode>();
  let eventIndex = 1;
  function readNode(): SourceNode {
    const event = events[eventIndex++];
    if (!event || !("anchorStart" in event)) return { offset: 0, size: 0, depth: 0 };
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return anchors.get(anchor) ?? { offset: event.anchorStart, size: 0, depth: 0 };
    // `size` is Infinity until the node is closed, so that a self-referencing alias exceeds the limit.
    const node: SourceNode = { offset: "start" in event ? event.start : event.valueStart, size: Infinity, depth: 0 };
    if (anchor) anchors.set(anchor, node);
    if (event.type === EVENT_ID.SCALAR)
      return Object.assign(node, { size: NODE_SIZE + event.valueEnd - event.valueStart });
    node.children = new Map();
    let size = NODE_SIZE;
    while (events[eventIndex]?.type !== EVENT_ID.POP) {
      const first = events[eventIndex];
      const key = event.type === EVENT_ID.MAPPING ? readNode() : undefined;
      const name = key && first?.type === EVENT_ID.SCALAR ? getScalarValue(text, first) : node.children.size;
      const child = readNode();
      node.children.set(name, { offset: (key ?? child).offset, node: child });
      node.depth = Math.max(node.depth, child.depth + 1);
      size += (key?.size ?? 0) + child.size;
    }
    eventIndex += 1;
    return Object.assign(node, { size });
  }
  return readNode();
}

function findChild(node: SourceNode, step: PropertyKey): { offset: number; node: SourceNode } | undefined {
  const directChild = node.children?.get(step);
  const merged = directChild ? undefined : node.children?.get("<<")?.node;
  if (!merged) return directChild;
  const parents = merged.children?.has(0) ? Array.from(merged.children.values(), (entry) => entry.node) : [merged];
  return parents.map((parent) => findChild(parent, step)).find(Boolean);
}

export function findPathOffset(root: SourceNode, path: Path): number {
  let found = { offset: root.offset, node: root };
  for (const step of path) {
    const child = findChild(found.node, step);
    if (!child) break;
    // An empty value has no offset, so use its parent's.
    found = child.offset < 0 ? { ...child, offset: found.offset } : child;
  }
  return found.offset;
}

export function createLineLookup(text: string): (offset: number) => number {
  const starts = Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/** Yields each plain scalar with its key, and whether it is in a flow collection. */
export function* iterateUnquotedValues(
  text: string,
  events: Event[],
): Generator<{ value: ScalarEvent; key: string; inFlow: boolean }> {
  const stack: { isMapping: boolean; inFlow: boolean; seen: number; key: string }[] = [];
  for (const event of events) {
    const parent = stack.at(-1);
    if (event.type === EVENT_ID.POP) stack.pop();
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) continue;
    const isKey = parent?.isMapping && parent.seen++ % 2 === 0;
    if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) {
      const inFlow = event.style === COLLECTION_STYLE.FLOW;
      stack.push({ isMapping: event.type === EVENT_ID.MAPPING, inFlow, seen: 0, key: parent?.key ?? "" });
    } else if (event.type === EVENT_ID.SCALAR && parent) {
      if (isKey) parent.key = getScalarValue(text, event);
      else if (event.style === SCALAR_STYLE.PLAIN) yield { value: event, key: parent.key, inFlow: parent.inFlow };
    }
  }
}
