/** C's variables, functions and clause operands, as the outline has them. */
import type { Directive, TypeClass } from "../../openacc/model.ts";
import { Interned } from "../../source/maps.ts";
import { decode } from "../../source/text.ts";
import { asWritten, type Expr } from "../model/expressions.ts";
import type { FunctionSymbol, Variable } from "../model/symbols.ts";
import { innermostElement, isArithmetic, isBool, referent, type Type } from "../model/types.ts";
import { walk } from "../model/walk.ts";
import * as outline from "../../openacc/outline.ts";

export function isFromLibrary(symbol: FunctionSymbol): boolean {
  return symbol.fromSystemHeader === true;
}

/**
 * Converts symbols for the outline. `decode` copies each name, so that a summary does not keep the preprocessed
 * text alive.
 */
export class Symbols {
  private readonly directives: Directive<Expr>[] = [];

  readonly variables = new Interned((symbol: Variable): outline.Variable => {
    const type = referent(symbol.type);
    return {
      name: decode(symbol.name),
      span: symbol.span,
      storage: storageOf(symbol),
      arithmetic: isArithmetic(type),
      numericArray: type.kind === "array" && isArithmetic(innermostElement(type)),
      pointer: type.kind === "pointer",
      owner: symbol.owner && this.procedures.of(symbol.owner),
      linkName: symbol.linkage === "external" ? decode(symbol.linkName) : undefined,
      external: symbol.linkage === "external" && !symbol.data,
    };
  });

  readonly procedures = new Interned((symbol: FunctionSymbol): outline.Procedure => {
    const { definition, implicit, lambda, linkage } = symbol;
    return {
      kind: "procedure",
      name: decode((lambda && closureName(symbol)) || symbol.qualifiedName || symbol.name),
      span: symbol.span,
      linkName: decode(symbol.linkName),
      exported: linkage !== "internal" && linkage !== "none",
      origin: originOf(symbol),
      hasHiddenBody: isFromLibrary(symbol) && definition !== undefined,
      infersLevel: lambda,
      routines: [],
      directivePlace: implicit || lambda ? undefined : (definition?.span ?? symbol.declarationStart),
    };
  });

  directive(directive: Directive<Expr>): outline.OutlineDirective {
    this.directives.push(directive);
    return outline.outlineDirective(directive, (expr) => {
      const written = asWritten(expr);
      const named = written.kind === "address" ? written.operand : written;
      return named.kind === "function" ? this.procedures.of(named.symbol) : this.reference(written);
    });
  }

  mentions(): outline.Mention[] {
    const mentions: outline.Mention[] = [];
    for (const operand of this.directives.flatMap(outline.operandsIn)) {
      walk(operand, (node) => {
        const { span } = node;
        if (node.kind === "member" && node.field.span) mentions.push({ span, declaration: node.field.span });
        if (node.kind === "variable" && !node.symbol.artificial) mentions.push({ span, declaration: node.symbol.span });
        if (node.kind === "function")
          mentions.push({ span, declaration: node.symbol.span, linkName: decode(node.symbol.linkName) });
      });
    }
    return mentions;
  }

  private reference(operand: Expr): outline.Reference | undefined {
    const ranges: outline.Range[] = [];
    let throughMember = false;
    let part = operand;
    while (part.kind !== "variable") {
      if (part.kind === "section") ranges.push(rangeOf(part));
      // In a member function or a lambda, a member of `*this` is named as a variable is.
      throughMember ||= part.kind === "member" && !isThisObject(part.base);
      const base = containerOf(part);
      if (!base) return undefined;
      part = asWritten(base);
    }
    if (operand.type.kind === "unknown") return undefined;
    const { kind, type } = operand;
    return {
      kind: "data",
      variables: [this.variables.of(part.symbol)],
      form: kind === "variable" || kind === "member" || kind === "section" ? kind : "element",
      throughMember,
      scalars: scalarsIn(type),
      indexable: type.kind === "array" || type.kind === "pointer",
      attachable: kind !== "section" && type.kind === "pointer",
      ranges,
    };
  }
}

function originOf(symbol: FunctionSymbol): outline.Procedure["origin"] {
  if (isFromLibrary(symbol)) return "library";
  return symbol.implicit && !symbol.definition ? "unknown" : "program";
}

/** Returns the operand from which a member, an element or a section is selected. */
function containerOf(part: Expr): Expr | undefined {
  if ("base" in part) return part.base;
  if ("pointer" in part) return part.pointer;
  return "operand" in part ? part.operand : undefined;
}

/** Returns the name of the variable that a lambda initializes, since users know the lambda by that name. */
function closureName({ definition, span }: FunctionSymbol): string | undefined {
  const { source, start } = definition?.span ?? span;
  return /(\w+)\s*=\s*$/.exec(source.text.slice(Math.max(0, start - 100), start))?.[1];
}

function storageOf({ storage, owner, artificial, readOnly, data }: Variable): outline.Variable["storage"] {
  if (artificial || (readOnly && data)) return "constant";
  if (storage === "automatic") return storage;
  if (storage === "parameter") return "argument";
  return owner ? "static" : "global";
}

export function constantOf(expr: Expr): number | undefined {
  const written = asWritten(expr);
  if (written.kind !== "negate") return written.kind === "integer" ? Number(written.value) : undefined;
  const negated = constantOf(written.operand);
  return negated && -negated;
}

function rangeOf({ base, lower, length }: Expr & { kind: "section" }): outline.Range {
  const whole = asWritten(base);
  const type = (whole.kind === "variable" && whole.symbol.declaredType) || whole.type;
  const known = { lower: constantOf(lower), length: constantOf(length) };
  if (type.kind !== "array") return known;
  // A last member of no length or one is the old way to write a flexible array.
  const flexible = whole.kind === "member" && (type.length ?? 0) <= 1;
  return { ...known, first: 0, extent: flexible ? undefined : type.length };
}

function scalarsIn(whole: Type): TypeClass[] {
  const type = innermostElement(whole);
  switch (type.kind) {
    case "record":
      return [...new Set(type.record.fields.flatMap((field) => scalarsIn(field.type)))];
    case "integer":
      return [isBool(type) ? "logical" : "integer"];
    case "float":
      return ["real"];
    case "complex":
    case "pointer":
      return [type.kind];
    default:
      return ["unknown"];
  }
}

function isThisObject(expr: Expr): boolean {
  if (expr.type.kind === "record" && expr.type.record.closure) return true;
  const pointer = expr.kind === "dereference" ? asWritten(expr.operand) : undefined;
  return pointer?.kind === "variable" && pointer.symbol.name === "this";
}
