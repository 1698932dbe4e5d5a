/** Subprograms and interface bodies: their scopes, their procedures and their specification parts. */
import type { ExplicitProcedure, Procedure, Variable } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { unitName, type SubprogramSyntax } from "../../syntax/units.ts";
import { checkElemental } from "../restrictions.ts";
import { Names, once } from "../scope.ts";
import { bindingLabel } from "./entities.ts";
import { isSeparate, newProcedure, readHeadings, type HeadingParts } from "./headings.ts";
import { Specification } from "./specification.ts";
import { readTypeSpec } from "./type-specs.ts";

/** A subprogram or interface body whose symbols exist, though its specification part may not have been read. */
export interface Subprogram {
  readonly syntax: SubprogramSyntax;
  readonly scope: Names;
  /** Its own procedure, and then those of its entries. */
  readonly procedures: readonly Procedure[];
  /** Reads the specification part, once. */
  specify(): Specification;
}

/** The interface bodies of separate module procedures, which `module procedure` reads again. */
const separateInterfaces = new WeakMap<Procedure, SubprogramSyntax>();

function completeSignature(procedure: ExplicitProcedure, { dummies, result, bind }: HeadingParts, scope: Names): void {
  const { signature } = procedure.type;
  const variable = (name: ast.AnyNode): Variable[] => {
    const symbol = scope.own(name.text);
    if (symbol?.kind === "variable" && symbol.role !== "constant") return [symbol];
    scope.fault(name, `'${name.text}' must be a variable`);
    return [];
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

/** Starts the specification part of a scope. It may hold subprograms, which have specification parts in turn. */
export function newSpecification(scope: Names): Specification {
  return new Specification(scope, newSubprogram);
}

/** Creates the scope and the procedures of a subprogram. An interface body's `linkage` is not `internal`. */
export function newSubprogram(
  syntax: SubprogramSyntax,
  linkage: Procedure["linkage"],
  isInterface: boolean,
  host: Names,
): Subprogram {
  const name = unitName(syntax);
  const scope = new Names(isInterface ? "interface" : "subprogram", name, host);
  const separate = isSeparate(syntax);
  const declared = separate && !isInterface ? separateInterface(name, host) : undefined;
  const omitsInterface = syntax.heading.kind === "module_procedure";
  if (omitsInterface && !declared && !host.mayHide(name)) {
    host.fault(syntax.heading.node, `no interface of a separate module procedure '${name}' is declared`, "undeclared");
  }
  if (isInterface && !separate) scope.hostNames = new Set();
  const restated = omitsInterface && declared ? separateInterfaces.get(declared) : undefined;
  const { heading } = restated ?? syntax;
  const node = heading.kind === "subprogram" ? heading.node : undefined;
  scope.incomplete = !node;

  const headings = node ? readHeadings(node, syntax, scope) : [];
  const procedures = headings.map((each) => newProcedure(each, linkage, scope));
  if (declared) procedures[0] = { ...procedures[0], scope: declared.scope, routines: declared.routines };
  if (separate && isInterface) separateInterfaces.set(procedures[0], syntax);
  scope.procedures.push(...procedures);

  const specification = newSpecification(scope);
  function read(): void {
    procedures.forEach((procedure, position) => {
      const { dummies, result } = headings[position];
      for (const dummy of dummies) specification.draft(dummy).role = "dummy";
      if (result) specification.draft(result).role = "result";
      if (linkage === "external" && result?.text !== procedure.name) scope.define(procedure);
    });
    const [typeNode, result] = [node?.field("type"), headings.at(0)?.result];
    if (typeNode && result) specification.draft(result).type = once(() => readTypeSpec(typeNode, scope));
    if (restated) {
      const declarations = restated.items.filter((item) => item.kind !== "directive");
      specification.read(declarations, 0);
    }
    specification.readUnit(syntax);
    procedures.forEach((procedure, position) => completeSignature(procedure, headings[position], scope));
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
