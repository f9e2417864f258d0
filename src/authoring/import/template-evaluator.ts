// Evaluates a Nunjucks syntax tree. It has no function calls and reads only own properties, so it cannot run code.
import filters from "nunjucks/src/filters.js";
import type { TemplateNode } from "nunjucks/src/parser.js";
import { isRecord } from "../../core/json.ts";
import { UnsupportedError } from "./notes.ts";

export interface RenderOptions {
  /** Set for a request, where an unset variable is empty and a variable may hold one of Mihenk's placeholders. */
  request?: { onSkippedFilter(name: string): void };
}

type Scope = Record<string, unknown>;

const MAX_CHARS = 200_000;
const MAX_STEPS = 200_000;
const PLACEHOLDER = /\{\{(?:messages?|history|session)\}\}/;

const LIST_PLACEHOLDERS: unknown[] = ["{{history}}", "{{messages}}"];

const PURE_FILTERS = `abs capitalize d default dump e escape first float int join last length list lower replace
  reverse round safe string striptags title trim truncate upper urlencode wordcount`.split(/\s+/);
/** These give the same result before and after a placeholder is filled. */
const PLACEHOLDER_FILTERS = ["d", "default", "dump", "safe", "string"];

/** Operands are typed as numbers, but have JavaScript's semantics for any type, as in Nunjucks. */
const OPERATORS: Record<string, (left: number, right: number) => unknown> = {
  Add: (left, right) => left + right,
  Sub: (left, right) => left - right,
  Mul: (left, right) => left * right,
  Div: (left, right) => left / right,
  Mod: (left, right) => left % right,
  Concat: (left, right) => `${left}${right}`,
  In: (left, right) => (isRecord(right) ? Object.hasOwn(right, left) : Object(right).includes(left)),
  // biome-ignore lint/suspicious/noDoubleEquals: Nunjucks compares loosely.
  "==": (left, right) => left == right,
  // biome-ignore lint/suspicious/noDoubleEquals: Nunjucks compares loosely.
  "!=": (left, right) => left != right,
  "===": (left, right) => left === right,
  "!==": (left, right) => left !== right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

const TESTS = new Map<unknown, (value: unknown) => boolean>([
  ["defined", (value) => value !== undefined],
  ["undefined", (value) => value === undefined],
  ["string", (value) => typeof value === "string"],
]);

const getOwnProperty = (parent: unknown, key: unknown): unknown =>
  parent !== undefined && parent !== null && Object.hasOwn(Object(parent), String(key))
    ? Object(parent)[String(key)]
    : undefined;

/** The variable or property path that an expression reads first, for a message. */
function describePath(node: TemplateNode): string {
  if (node.typename === "LookupVal") return [describePath(node.target), node.val.value].filter(Boolean).join(".");
  if (node.typename === "Filter") return describePath(node.args.children[0] ?? node.name);
  return node.typename === "Symbol" ? String(node.value) : "";
}

export function evaluateTemplate(root: TemplateNode, vars: Scope, { request }: RenderOptions): string {
  let stepCount = 0;
  const isPlaceholder = (value: unknown): boolean =>
    Boolean(request) && typeof value === "string" && PLACEHOLDER.test(value);

  /** Evaluates an operand whose content matters, which a placeholder does not have yet. */
  function evaluateOperand(node: TemplateNode, scope: Scope): unknown {
    const value = evaluateNode(node, scope);
    if (isPlaceholder(value))
      throw new UnsupportedError(`its request depends on the content of "${describePath(node)}"`);
    return value;
  }

  function applyOperator(name: string, left: TemplateNode, right: TemplateNode, scope: Scope): unknown {
    const evaluate = name === "Concat" || name === "Add" ? evaluateNode : evaluateOperand;
    return OPERATORS[name]?.(evaluate(left, scope) as number, evaluate(right, scope) as number);
  }

  function applyFilter({ name: nameNode, args }: TemplateNode, scope: Scope): unknown {
    const name = String(nameNode.value);
    const [input, ...rest] = args.children.map((node) => evaluateNode(node, scope));
    if (name !== "load" && !PURE_FILTERS.includes(name))
      throw new UnsupportedError(`its template has the filter "${name}"`);
    // The list that fills this placeholder is sent as JSON anyway.
    if (isPlaceholder(input) && (name === "load" || (name === "dump" && LIST_PLACEHOLDERS.includes(input))))
      return input;
    if (isPlaceholder(input) && !PLACEHOLDER_FILTERS.includes(name)) {
      request?.onSkippedFilter(name);
      return input;
    }
    if (input === undefined && !["d", "default", "length"].includes(name)) return undefined;
    const result = name === "load" ? JSON.parse(String(input)) : filters[name]?.(input, ...rest);
    return result instanceof String ? String(result) : result;
  }

  function renderOutput(node: TemplateNode, scope: Scope): string {
    const value = evaluateNode(node, scope);
    const path = describePath(node);
    if (value === undefined && /^env\b/.test(path)) throw new UnsupportedError("a case cannot read the environment");
    if (value === undefined && !request)
      throw new UnsupportedError(`its template needs the variable "${path}", which is not set`);
    if ([value].flat().some(isRecord)) throw new UnsupportedError(`the variable "${path}" is not text`);
    return String(value ?? "");
  }

  function renderLoop({ arr, name, body, else_ }: TemplateNode, scope: Scope): unknown {
    const source = evaluateOperand(arr, scope);
    const isUnpacked = name.typename === "Array";
    const items: unknown[] = isUnpacked && isRecord(source) ? Object.entries(source) : Array.from(Object(source));
    if (items.length === 0) return else_ ? evaluateNode(else_, scope) : "";
    const { length } = items;
    const loopScope: Scope = Object.create(scope);
    return items
      .map((item, index) => {
        loopScope.loop = { index: index + 1, index0: index, first: index === 0, last: index === length - 1, length };
        for (const [position, { value: key }] of (isUnpacked ? name.children : [name]).entries())
          loopScope[String(key)] = isUnpacked ? getOwnProperty(item, position) : item;
        return evaluateNode(body, loopScope);
      })
      .join("");
  }

  function assignVariables({ targets, value, body }: TemplateNode, scope: Scope): string {
    const assigned = evaluateNode((value ?? body) as TemplateNode, scope);
    for (const key of targets.map((target) => String(target.value))) {
      // As in Nunjucks, a loop assigns to an outer variable that exists.
      let owner = scope;
      while (key in owner && !Object.hasOwn(owner, key)) owner = Object.getPrototypeOf(owner);
      owner[key] = assigned;
    }
    return "";
  }

  function evaluateByType(node: TemplateNode, scope: Scope): unknown {
    const evaluate = (child: TemplateNode): unknown => evaluateNode(child, scope);
    const { typename, children, left, right } = node;
    switch (typename) {
      case "Root":
      case "NodeList":
        return children.map(evaluate).join("");
      case "Output":
        return children.map((child) => renderOutput(child, scope)).join("");
      case "TemplateData":
      case "Literal":
        return node.value;
      case "Symbol":
        return scope[String(node.value)];
      case "LookupVal":
        return getOwnProperty(evaluateOperand(node.target, scope), evaluate(node.val));
      case "Filter":
        return applyFilter(node, scope);
      case "If":
      case "InlineIf":
        return evaluate(node.cond) ? evaluate(node.body) : node.else_ ? evaluate(node.else_) : "";
      case "For":
        return renderLoop(node, scope);
      case "Set":
        return assignVariables(node, scope);
      case "Capture":
        return evaluate(node.body);
      case "Group":
        return children.map(evaluate).at(-1);
      case "Array":
        return children.map(evaluate);
      case "Dict":
        return Object.fromEntries(children.map(({ key, value }) => [key.value, evaluate(value as TemplateNode)]));
      case "And":
        return evaluate(left) && evaluate(right);
      case "Or":
        return evaluate(left) || evaluate(right);
      case "Not":
        return !evaluate(node.target);
      case "Neg":
        return -Number(evaluateOperand(node.target, scope));
    }
    const [comparison, ...chained] = typename === "Compare" ? node.ops : [];
    if (comparison && chained.length === 0) return applyOperator(comparison.type, node.expr, comparison.expr, scope);
    if (Object.hasOwn(OPERATORS, typename)) return applyOperator(typename, left, right, scope);
    const test = typename === "Is" && TESTS.get(right.value);
    if (test) return test(evaluate(left));
    throw new UnsupportedError("its template has a call, a macro, an include or another tag that is not read");
  }

  function evaluateNode(node: TemplateNode, scope: Scope): unknown {
    if (++stepCount > MAX_STEPS) throw new UnsupportedError(`its template takes over ${MAX_STEPS} steps`);
    const value = evaluateByType(node, scope);
    if (typeof value === "string" && value.length > MAX_CHARS)
      throw new UnsupportedError(`it is over ${MAX_CHARS} characters`);
    return value;
  }

  try {
    return String(evaluateNode(root, Object.assign(Object.create(null), vars)));
  } catch (error) {
    // Another error's message could quote a value, which could be a credential.
    throw error instanceof UnsupportedError
      ? error
      : new UnsupportedError("its template applies a filter or an operator to a value of the wrong type");
  }
}
