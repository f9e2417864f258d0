// States a JSON schema in the prompt, for servers that ignore or refuse the schema parameter.
import { isRecord } from "../json.ts";

/** Describes `schema` in TypeScript notation. Each nested object type is named and written once, to save tokens. */
export function describeOutputShape(schema: Record<string, unknown>): string {
  const typeNames = new Map<string, string>();

  function formatType(node: unknown, isRoot = false): string {
    if (!isRecord(node)) return "any";
    if (Array.isArray(node.enum)) return node.enum.map((value) => JSON.stringify(value)).join(" | ");
    if (node.type === "array") return `Array<${formatType(node.items)}>`;
    if (!isRecord(node.properties)) return [node.type ?? "any"].flat().join(" | ");
    const members = Object.entries(node.properties).map(([key, type]) => `${JSON.stringify(key)}: ${formatType(type)}`);
    const objectType = `{${members.join(", ")}}`;
    if (isRoot) return objectType;
    const typeName = typeNames.get(objectType) ?? `T${typeNames.size + 1}`;
    typeNames.set(objectType, typeName);
    return typeName;
  }

  return [
    "Output exactly one JSON object and no other text. It has all of these keys, in this order:",
    formatType(schema, true),
    ...Array.from(typeNames, ([objectType, typeName]) => `where ${typeName} is ${objectType}`),
  ].join("\n");
}
