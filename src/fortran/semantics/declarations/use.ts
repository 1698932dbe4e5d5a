/** The `use`, `import` and `implicit` statements: where a scope's undeclared names come from. */
import type { Span } from "../../../source/text.ts";
import type * as ast from "../../syntax/nodes.ts";
import { genericName } from "../expressions/operators.ts";
import { once, type Names } from "../scope.ts";
import { readTypeSpec } from "./type-specs.ts";

const LETTERS = "abcdefghijklmnopqrstuvwxyz_";

function checkExported(module: Names, name: string, span: Span, scope: Names): void {
  // An operator may be bound to a type, and then no generic interface has its name.
  if (module.incomplete || name.includes("(") || module.exported(name)) return;
  const why = module.findLocal(name) ? `'${name}' is private to` : `there is no '${name}' in`;
  scope.fault(span, `${why} the module '${module.name}'`, "undeclared");
}

/** In a module file, a module used with `only` is not read until one of those names is looked up. */
export function readUse(node: ast.Use, scope: Names): void {
  const name = node.field("name");
  const module = once(() => scope.analysis.loadModule(name.text, node.field("nature")?.text, name, scope));
  const isWhole = !node.field("only");
  const loaded = isWhole || !scope.lazy ? module() : undefined;
  if (isWhole) scope.incomplete ||= loaded?.incomplete ?? true;
  if (isWhole && loaded) scope.used.add(loaded);
  for (const span of node.fields("item")) {
    const [local, remote] = (span.kind === "rename" ? span.children : [span, span]).map(genericName);
    scope.imports.set(local, [...(scope.imports.get(local) ?? []), { module, name: remote, span }]);
    if (local !== remote) scope.renamed.add(`${name.text} ${remote}`);
    if (loaded && !scope.lazy) checkExported(loaded, remote, span, scope);
  }
  scope.forgetLookups();
}

export function readImport(node: ast.Import, scope: Names): void {
  const [extent, items] = [node.field("extent")?.text, node.fields("item")];
  if (extent === "only" || extent === "none") scope.hostNames ??= new Set();
  else if (items.length === 0) scope.hostNames = undefined;
  for (const { text } of items) scope.hostNames?.add(text);
}

export function readImplicitNone(node: ast.ImplicitNone, scope: Names): void {
  const about = node.first?.children.map(({ text }) => text) ?? [];
  if (about.length === 0 || about.includes("type")) for (const letter of LETTERS) scope.implicit.set(letter, undefined);
}

export function readImplicit(node: ast.Implicit, scope: Names): void {
  for (const rule of node.children) {
    const [typeNode, list] = rule.children;
    const type = once(() => readTypeSpec(typeNode, scope, list !== undefined));
    for (const range of (list ?? typeNode.field("arguments"))?.children ?? [rule]) {
      const [, first, last = first] = /^([a-z])(?: *- *([a-z]))?$/.exec(range.text) ?? [];
      if (first === undefined) scope.fault(range, "expected a letter, or a range such as 'a-h'", "syntax");
      for (const letter of LETTERS) if (letter >= first && letter <= last) scope.implicit.set(letter, type);
    }
  }
}
