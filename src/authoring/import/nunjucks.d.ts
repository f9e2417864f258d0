// Only the parser and the filters are imported: Nunjucks' own renderer compiles a template to JavaScript and runs it.

declare module "nunjucks/src/parser.js" {
  /** The fields of all node types. `typename` decides which are set. */
  export interface TemplateNode {
    typename: string;
    value: unknown;
    type: string;
    children: TemplateNode[];
    targets: TemplateNode[];
    ops: TemplateNode[];
    args: TemplateNode;
    arr: TemplateNode;
    body: TemplateNode;
    cond: TemplateNode;
    else_?: TemplateNode;
    expr: TemplateNode;
    key: TemplateNode;
    left: TemplateNode;
    name: TemplateNode;
    right: TemplateNode;
    target: TemplateNode;
    val: TemplateNode;
  }
  const parser: { parse(template: string): TemplateNode };
  export default parser;
}

declare module "nunjucks/src/filters.js" {
  const filters: Record<string, (...args: unknown[]) => unknown>;
  export default filters;
}
