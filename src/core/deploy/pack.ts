// JSON in which each distinct value is stored once, such as a case that 200 suites include. Where a suite's variables
// or defaults change that case, only the objects on the path to the change are stored again.
import type { Json } from "../json.ts";

/** A reference is the index of an earlier container or, if negative, the complement (`~`) of a primitive's index. */
export interface PackedJson {
  primitives: Json[];
  /** The distinct lists of an object's keys, in their order, on which content hashes depend. */
  keyLists: string[][];
  /**
   * Each array and object, as a header and then a reference to each child. The header is the index of an object's key
   * list, or the complement of an array's length. The list is flat, so that parsing it allocates little at start-up.
   */
  containers: number[];
  root: number;
}

/** Returns a function that gives each distinct value an index, and calls `onInsert` the first time. */
function createInterner<Value>(onInsert: (value: Value) => void): (value: Value) => number {
  const indexesByJson = new Map<string, number>();
  return (value) =>
    indexesByJson.getOrInsertComputed(JSON.stringify(value), () => {
      onInsert(value);
      return indexesByJson.size;
    });
}

/** Like `JSON.stringify`, omits undefined properties. */
export function packJson(root: unknown): PackedJson {
  const packed: PackedJson = { primitives: [], keyLists: [], containers: [], root: 0 };
  const internPrimitive = createInterner((value: Json) => packed.primitives.push(value));
  const internKeyList = createInterner((keys: string[]) => packed.keyLists.push(keys));
  const internContainer = createInterner((numbers: number[]) => {
    for (const number of numbers) packed.containers.push(number);
  });
  function packValue(value: unknown): number {
    if (typeof value !== "object" || value === null) return ~internPrimitive((value ?? null) as Json);
    if (Array.isArray(value)) return internContainer([~value.length, ...value.map(packValue)]);
    const entries = Object.entries(value).filter(([, child]) => child !== undefined);
    return internContainer([
      internKeyList(entries.map(([key]) => key)),
      ...entries.map(([, child]) => packValue(child)),
    ]);
  }
  packed.root = packValue(root);
  return packed;
}

/** Equal values become one object, so the result must not be mutated. */
export function unpackJson({ primitives, keyLists, containers, root }: PackedJson): Json {
  // Copying a template allocates each object once, at its final size.
  const templates = keyLists.map((keys) => Object.fromEntries(keys.map((key) => [key, null])));
  const values: Json[] = [];
  const resolveReference = (reference = 0): Json =>
    (reference < 0 ? primitives[~reference] : values[reference]) as Json;
  for (let offset = 0; offset < containers.length;) {
    const header = containers[offset++] as number;
    if (header < 0) {
      values.push(containers.slice(offset, offset + ~header).map(resolveReference));
      offset += ~header;
    } else {
      const object: Record<string, Json> = { ...templates[header] };
      for (const key of keyLists[header] as string[]) object[key] = resolveReference(containers[offset++]);
      values.push(object);
    }
  }
  return resolveReference(root);
}
