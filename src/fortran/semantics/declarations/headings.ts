/** The first statement of a subprogram, an interface body or an entry, and the signature that it begins. */
import type { ExplicitProcedure, Procedure, Signature } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf, type SubprogramSyntax, type UnitSyntax } from "../../syntax/units.ts";
import type { Names } from "../scope.ts";
import { readAttribute } from "./drafts.ts";

export interface HeadingParts {
  readonly node: ast.Subprogram | ast.Entry;
  /** The prefixes of the subprogram, such as `pure`, which its entries share. */
  readonly prefixes: readonly string[];
  readonly dummies: readonly ast.Name[];
  readonly result?: ast.AnyNode;
  readonly bind?: ast.AnyNode;
}

const headings = new WeakMap<Signature, HeadingParts>();

/** The names of a signature's dummy arguments, which are known before the arguments themselves are resolved. */
export function dummyNames(signature: Signature): string[] {
  return headings.get(signature)?.dummies.map(({ text }) => text) ?? signature.dummies.map(({ name }) => name);
}

function readDummies(list: ast.Arguments | undefined, scope: Names): ast.Name[] {
  const names: ast.Name[] = [];
  for (const dummy of list?.children ?? []) {
    if (dummy.kind === "star") continue;
    if (dummy.kind !== "name") scope.fault(dummy, "expected a dummy argument's name", "syntax");
    else if (names.some(({ text }) => text === dummy.text))
      scope.fault(dummy, `'${dummy.text}' is already a dummy argument`, "redeclared");
    else names.push(dummy);
  }
  return names;
}

/** Reads the first statement of a subprogram, and then each of its `entry` statements. */
export function readHeadings(first: ast.Subprogram, syntax: SubprogramSyntax, scope: Names): HeadingParts[] {
  const isFunction = keywordOf(first) === "function";
  const prefixes = prefixesOf(first);
  return [first, ...entriesOf(syntax)].map((node) => {
    const suffixes = new Map(node.fields("suffix").map(readAttribute));
    for (const [name, suffix] of suffixes) {
      if (name !== "bind" && (name !== "result" || !isFunction))
        scope.fault(suffix, `'${name}' cannot stand here`, "syntax");
    }
    const dummies = readDummies(node.field("dummies"), scope);
    const result = isFunction ? (suffixes.get("result")?.first ?? node.field("name")) : undefined;
    return { node, prefixes, dummies, result, bind: suffixes.get("bind") };
  });
}

export function newProcedure(heading: HeadingParts, linkage: Procedure["linkage"], scope: Names): ExplicitProcedure {
  const { node, prefixes, bind } = heading;
  const elemental = prefixes.includes("elemental");
  const signature: Signature = {
    scope,
    dummies: [],
    alternateReturns: node.field("dummies")?.children.some(({ kind }) => kind === "star") ?? false,
    elemental,
    pure: prefixes.includes("pure") || (elemental && !prefixes.includes("impure")),
    recursive: prefixes.includes("recursive"),
    bindC: bind !== undefined,
  };
  headings.set(signature, heading);
  const span = node.field("name");
  return {
    kind: "procedure",
    name: span.text,
    span,
    scope: scope.host,
    linkage,
    type: { category: "procedure", signature },
    routines: [],
  };
}

const prefixesOf = (node: ast.Subprogram): string[] => node.fields("prefix").map(({ text }) => text);

/** Whether a subprogram is a separate module procedure, or the interface of one. */
export function isSeparate({ heading }: UnitSyntax): boolean {
  return (
    heading?.kind === "module_procedure" ||
    (heading?.kind === "subprogram" && prefixesOf(heading.node).includes("module"))
  );
}

export function entriesOf({ items }: UnitSyntax): ast.Entry[] {
  return items.filter((item) => item.kind === "entry").map(({ node }) => node);
}
