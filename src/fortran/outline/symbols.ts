/** Fortran's variables, procedures and clause operands, as the outline has them. */
import type { Directive, TypeClass } from "../../openacc/model.ts";
import * as outline from "../../openacc/outline.ts";
import { Interned } from "../../source/maps.ts";
import { integerValue, rootVariable, walkExpression, wholeEntity } from "../model/index.ts";
import type { ElementRef, Expr, Named, Procedure, ProgramUnit, Scope, Type, Variable } from "../model/index.ts";

const libraryModules = /^(?:openacc|omp_lib|iso_c_binding|iso_fortran_env|ieee_\w+|__\w+)$/;

export class Symbols {
  private readonly directives: Directive<Expr>[] = [];
  private readonly owners = new Map<Scope, outline.Procedure>();
  private readonly places = new Map<Procedure | Scope, ProgramUnit["declarationsStart"]>();
  /** The selector of each associate name that stands for a variable. */
  readonly aliases = new Map<Variable, Variable>();

  readonly variables = new Interned((symbol: Variable): outline.Variable => {
    const { name, span, form, type, pointer, storage, scope } = symbol;
    const alias = this.aliases.get(symbol);
    const isNumeric = !pointer && ["integer", "real", "complex", "logical"].includes(type.category);
    return {
      name,
      span,
      storage: storageOf(symbol),
      arithmetic: form === "scalar" && isNumeric,
      numericArray: form !== "scalar" && isNumeric,
      pointer: false,
      owner: this.ownerOf(scope),
      returned: symbol.role === "result" || (symbol.role === "dummy" && !symbol.value && symbol.intent !== "in"),
      passedToInner: scope.unit.captured.has(symbol),
      linkName: variableLinkName(symbol),
      imported: this.isImported(scope),
      assumedSize: form === "assumed-size",
      declaredElsewhere: (symbol.declared ?? storage?.block.declared) !== undefined,
      aliasOf: alias && this.variables.of(alias),
    };
  });

  readonly procedures: Interned<Procedure, outline.Procedure> = new Interned((symbol) => {
    const { name, span, linkage, scope } = symbol;
    const fromLibrary = linkage === "intrinsic" || (scope.kind === "module" && libraryModules.test(scope.name));
    const procedure: outline.Procedure = {
      kind: "procedure",
      // The specific procedures of our modules are private, so a user knows them by the names that C has for them.
      name: (fromLibrary && !symbol.bindName?.startsWith("__") && symbol.bindName) || name,
      span,
      linkName: linkNameOf(symbol),
      exported: linkage !== "internal",
      origin: fromLibrary ? "library" : "program",
      imported: !this.places.has(symbol) && this.isImported(scope),
      routines: [],
      directivePlace: this.places.get(symbol) ?? (linkage === "external" ? this.places.get(scope.unit) : undefined),
      placeNeedsName: !this.places.has(symbol),
    };
    // A directive may name the very procedure that it is on.
    this.procedures.set(symbol, procedure);
    procedure.routines.push(...symbol.routines.map((directive) => this.directive(directive)));
    return procedure;
  });

  /** Creates the procedures that these units and their subprograms define. Call it first. */
  addOwners(units: readonly ProgramUnit[]): void {
    const all = (list: readonly ProgramUnit[]): ProgramUnit[] => list.flatMap((unit) => [unit, ...all(unit.contains)]);
    const flat = all(units);
    for (const { procedure, scope, declarationsStart } of flat) {
      this.places.set(scope, declarationsStart);
      if (procedure) this.places.set(procedure, declarationsStart);
    }
    for (const { kind, name, span, scope, procedure } of flat) {
      if (procedure) this.owners.set(scope, this.procedures.of(procedure));
      if (kind !== "program") continue;
      const main = { kind: "procedure", name, span, linkName: "_QQmain", exported: false, origin: "program" } as const;
      this.owners.set(scope, { ...main, routines: [] });
    }
  }

  private isImported(scope: Scope): boolean {
    return (scope.kind === "module" || scope.kind === "submodule") && !this.places.has(scope);
  }

  ownerOf(scope: Scope): outline.Procedure | undefined {
    return this.owners.get(scope.unit);
  }

  /** The directives of a specification part. What its interface bodies say of `routine` is noted too. */
  directivesIn(scope: Scope): outline.OutlineDirective[] {
    for (const declared of scope.interfaces) if (declared.routines.length > 0) this.procedures.of(declared);
    return scope.directives.map((directive) => this.directive(directive));
  }

  directive(directive: Directive<Expr>): outline.OutlineDirective {
    this.directives.push(directive);
    return outline.outlineDirective(directive, (expr) =>
      expr.kind === "procedure" ? this.procedures.of(expr.symbol) : this.reference(expr),
    );
  }

  mentions(): outline.Mention[] {
    const mentions: outline.Mention[] = [];
    for (const operand of this.directives.flatMap(outline.operandsIn)) {
      walkExpression(operand, (expr) => {
        const named = namedBy(expr);
        const linkName = expr.kind === "procedure" ? linkNameOf(expr.symbol) : undefined;
        if (named) mentions.push({ span: expr.span, declaration: named.span, linkName });
      });
    }
    return mentions;
  }

  private reference(operand: Expr): outline.Reference | undefined {
    const root = rootVariable(operand);
    const own = root ? [root] : [];
    const variables = operand.kind === "common" ? operand.block.members : own;
    if (variables.length === 0 || (root && operand.type.category === "unknown")) return undefined;
    const parts: Expr[] = [];
    for (let part = operand; "base" in part; part = part.base) parts.push(part);
    const entity = wholeEntity(operand);
    return {
      kind: "data",
      variables: variables.map((variable) => this.variables.of(variable)),
      form: formOf(operand),
      throughMember: parts.some(({ kind }) => kind === "component"),
      scalars: root ? scalarsIn(operand.type) : [],
      indexable: operand.shape.length > 0,
      attachable: entity !== undefined && (entity.pointer || entity.allocatable),
      ranges: parts.flatMap((part) => (part.kind === "element" ? rangesOf(part) : [])),
    };
  }
}

function storageOf({ role, saved, scope, storage, type }: Variable): outline.Variable["storage"] {
  if (role === "constant" || type.category === "unknown") return "constant";
  if (role === "dummy") return "argument";
  if (storage?.block.kind === "common" || scope.kind === "module" || scope.kind === "submodule") return "global";
  return saved && scope.unit.kind !== "program" ? "static" : "automatic";
}

function namedBy(expr: Expr): Named | undefined {
  if ("symbol" in expr) return expr.symbol;
  if ("component" in expr) return expr.component;
  return "block" in expr ? expr.block : undefined;
}

function variableLinkName({ name, bindName, storage, scope }: Variable): string | undefined {
  if (storage?.block.kind === "common") return `/${storage.block.name}/`;
  return scope.kind === "module" ? (bindName ?? `_QM${scope.name}E${name}`) : undefined;
}

const SCOPE_TAGS: Partial<Record<Scope["kind"], string>> = { module: "M", submodule: "S" };

/** A procedure's link name. It follows Flang's scheme as far as is needed to tell procedures apart. */
export function linkNameOf({ name, bindName, linkage, scope }: Procedure): string {
  if (bindName) return bindName;
  if (linkage === "external") return `${name}_`;
  let prefix = "";
  for (let outer: Scope | undefined = scope; outer && outer.kind !== "file"; outer = outer.parent) {
    prefix = `${SCOPE_TAGS[outer.kind] ?? "F"}${outer.name}${prefix}`;
  }
  return `_Q${prefix}P${name}`;
}

function formOf(operand: Expr): outline.Reference["form"] {
  if (operand.kind === "variable" || operand.kind === "common") return operand.kind;
  if (operand.kind === "element") return operand.shape.length > 0 ? "section" : "element";
  return operand.kind === "substring" ? "section" : "member";
}

export function rangesOf({ base, subscripts }: ElementRef): outline.Range[] {
  const entity = wholeEntity(base);
  if (entity?.form !== "explicit") return [];
  return subscripts.map((subscript, dimension) => {
    const declared = entity.bounds.at(dimension)?.lower;
    const first = declared ? integerValue(declared) : 1;
    const extent = entity.shape[dimension];
    if (subscript.kind !== "triplet") return { lower: integerValue(subscript), length: 1, first, extent };
    const lower = subscript.lower ? integerValue(subscript.lower) : first;
    const upper = integerValue(subscript.upper);
    if (subscript.stride || lower === undefined || upper === undefined) return {};
    return { lower, length: Math.max(0, upper - lower + 1), first, extent };
  });
}

function scalarsIn(type: Type): TypeClass[] {
  if (type.category !== "derived") return [type.category === "any" ? "unknown" : type.category];
  const scalars = type.derived.components.flatMap((each): TypeClass[] =>
    each.pointer || each.allocatable ? ["pointer"] : scalarsIn(each.type),
  );
  return [...new Set(scalars)];
}
