/** The first statements of subprograms, interface bodies and entries, and the signatures that they give. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Procedure, Signature, Variable } from "../../model/index.ts";
import { keywordOf, unitName, type Item, type UnitSyntax } from "../../syntax/units.ts";
import { readAttribute } from "./drafts.ts";
import { bindingLabel } from "./entities.ts";
import { checkElemental } from "../restrictions.ts";
import { Names, once } from "../scope.ts";
import { Specification } from "./specification.ts";
import { readTypeSpec } from "./type-specs.ts";

/** A subprogram or interface body whose symbols exist, though its specification part may not have been read. */
export interface Subprogram {
  readonly syntax: UnitSyntax;
  readonly scope: Names;
  /** Its own, then those of its entries. */
  readonly procedures: readonly Procedure[];
  /** Reads the specification part, once. */
  specify(): Specification;
}

interface Heading {
  readonly node: SyntaxNode;
  readonly dummies: readonly SyntaxNode[];
  readonly result?: SyntaxNode;
  readonly bind?: SyntaxNode;
}

const headings = new WeakMap<Signature, Heading>();
/** The interface bodies of separate module procedures, which `module procedure` reads again. */
const separateInterfaces = new WeakMap<Procedure, UnitSyntax>();

/** They are known before the dummy arguments themselves are. */
export function dummyNames(signature: Signature): string[] {
  return headings.get(signature)?.dummies.map(({ text }) => text) ?? signature.dummies.map(({ name }) => name);
}

function readHeading(node: SyntaxNode, isFunction: boolean, scope: Names): Heading {
  const suffixes = new Map(node.fields("suffix").map(readAttribute));
  for (const [name, suffix] of suffixes) {
    if (name !== "bind" && (name !== "result" || !isFunction))
      scope.fault(suffix, `'${name}' cannot stand here`, "syntax");
  }
  const dummies = (node.field("dummies")?.children ?? []).filter((dummy, position, all) => {
    if (dummy.kind !== "name")
      return dummy.kind !== "star" && !scope.fault(dummy, "expected a dummy argument's name", "syntax");
    const repeated = all.findIndex(({ text }) => text === dummy.text) < position;
    return !repeated || !scope.fault(dummy, `'${dummy.text}' is already a dummy argument`, "redeclared");
  });
  const result = isFunction ? (suffixes.get("result")?.first ?? node.field("name")) : undefined;
  return { node, dummies, result, bind: suffixes.get("bind") };
}

function newProcedure(
  heading: Heading,
  prefixes: readonly string[],
  linkage: Procedure["linkage"],
  scope: Names,
): Procedure {
  const elemental = prefixes.includes("elemental");
  const signature: Signature = {
    scope,
    dummies: [],
    alternateReturns: heading.node.field("dummies")?.children.some(({ kind }) => kind === "star") ?? false,
    elemental,
    pure: prefixes.includes("pure") || (elemental && !prefixes.includes("impure")),
    recursive: prefixes.includes("recursive"),
    bindC: heading.bind !== undefined,
  };
  headings.set(signature, heading);
  const span = heading.node.field("name")!;
  return {
    kind: "procedure",
    name: span.text,
    span,
    scope: scope.parent!,
    linkage,
    type: { category: "procedure", signature },
    routines: [],
  };
}

function completeSignature(procedure: Procedure, scope: Names): void {
  const signature = procedure.type.signature!;
  const { dummies, result, bind } = headings.get(signature)!;
  const variable = (name: SyntaxNode): Variable[] => {
    const symbol = scope.own(name.text);
    return symbol?.kind === "variable" && symbol.role !== "constant"
      ? [symbol]
      : (scope.fault(name, `'${name.text}' must be a variable`), []);
  };
  signature.dummies.push(...dummies.flatMap(variable));
  signature.result = result && variable(result)[0];
  checkElemental(signature, scope);
  const named = procedure.linkage !== "abstract" && procedure.linkage !== "internal";
  if (bind && named) procedure.bindName = bindingLabel(bind, procedure.name, scope);
}

/** The interface that a subprogram with the prefix `module`, or `module procedure`, defines the body of. */
function separateInterface(name: string, host: Names): Procedure | undefined {
  for (let scope: Names | undefined = host; scope; scope = scope.parent) {
    const symbol = scope.own(name);
    if (symbol?.kind === "procedure" && separateInterfaces.has(symbol)) return symbol;
  }
  return undefined;
}

const prefixesOf = (node: SyntaxNode): string[] => node.fields("prefix").map(({ text }) => text);

export function isSeparate({ heading }: UnitSyntax): boolean {
  return (
    heading?.kind === "module_procedure" ||
    (heading?.kind === "subprogram" && prefixesOf(heading.node).includes("module"))
  );
}

export function entriesOf({ items }: UnitSyntax): Item[] {
  return items.filter(({ kind }) => kind === "entry");
}

/** `linkage` is `abstract`, `external` or `module` for an interface body. */
export function newSubprogram(
  syntax: UnitSyntax,
  linkage: Procedure["linkage"],
  isInterface: boolean,
  host: Names,
): Subprogram {
  const name = unitName(syntax);
  const scope = new Names(isInterface ? "interface" : "subprogram", name, host);
  const separate = isSeparate(syntax);
  const declared = separate && !isInterface ? separateInterface(name, host) : undefined;
  if (syntax.heading!.kind === "module_procedure" && !declared && !host.mayHide(name)) {
    host.fault(syntax.heading!.node, `no interface of a separate module procedure '${name}' is declared`, "undeclared");
  }
  if (isInterface && !separate) scope.hostNames = new Set();
  const restated =
    syntax.heading!.kind === "module_procedure" && declared ? separateInterfaces.get(declared) : undefined;
  const { node, kind } = (restated ?? syntax).heading!;
  scope.incomplete = kind !== "subprogram";

  const isFunction = keywordOf(node) === "function";
  const nodes = scope.incomplete ? [] : [node, ...entriesOf(syntax).map((entry) => entry.node)];
  const procedures = nodes.map((each) =>
    newProcedure(readHeading(each, isFunction, scope), prefixesOf(node), linkage, scope),
  );
  if (declared) procedures[0] = { ...procedures[0], scope: declared.scope, routines: declared.routines };
  if (separate && isInterface) separateInterfaces.set(procedures[0], syntax);
  scope.procedures.push(...procedures);

  const specification = new Specification(scope);
  function read(): void {
    for (const procedure of procedures) {
      const { dummies, result } = headings.get(procedure.type.signature!)!;
      for (const dummy of dummies) specification.draft(dummy).role = "dummy";
      if (result) specification.draft(result).role = "result";
      if (linkage === "external" && result?.text !== procedure.name) scope.define(procedure);
    }
    const [typeNode, result] = [
      node.field("type"),
      procedures[0] && headings.get(procedures[0].type.signature!)!.result,
    ];
    if (typeNode && result) specification.draft(result).type = once(() => readTypeSpec(typeNode, scope));
    if (restated)
      specification.read(
        restated.items.filter((item) => item.kind !== "directive"),
        0,
      );
    specification.readUnit(syntax);
    for (const procedure of procedures) completeSignature(procedure, scope);
    specification.complete();
  }
  let started = false;
  const specify = (): Specification => {
    if (!started) {
      started = true;
      scope.resolving(read);
    }
    return specification;
  };
  return { syntax, scope, procedures, specify };
}
