/** What a loop's body can change, and so whether the loop can be counted before it starts. */
import { directCallee, type CallExpr, type Expr } from "../../model/expressions.ts";
import { canonicalLoop } from "../../model/loops.ts";
import type { Stmt } from "../../model/statements.ts";
import type { Label, Variable } from "../../model/symbols.ts";
import { CONST, isArithmetic, isReference, RESTRICT, VOLATILE, type Type } from "../../model/types.ts";
import { childrenOf, walk, type ModelNode } from "../../model/walk.ts";

/** Facts about the variables of a whole function. */
export interface Usage {
  /** Those whose address is taken. */
  readonly escaped: ReadonlySet<Variable>;
  /** Those that may be read outside the loops that start by setting them. */
  readonly readOutsideLoops: ReadonlySet<Variable>;
}

export interface Effects {
  /** The variables that are declared, or assigned as a whole. */
  readonly written: ReadonlySet<Variable>;
  /** The `aliasClass` of each store into a named variable, and of each through a pointer that may lead anywhere. */
  readonly named: ReadonlySet<string>;
  readonly indirect: ReadonlySet<string>;
  /** Whether it has a call that may read or write anything. */
  readonly opaque: boolean;
}

const ANY = "any";

function aliasClass(type: Type): string {
  if (type.kind === "pointer") return type.kind;
  return (type.kind === "integer" || type.kind === "float") && type.size > 1 ? `${type.kind}${type.size}` : ANY;
}

/** The variable that an lvalue is part of, or else the pointer that leads to it. */
function baseOf(expr: Expr): Expr {
  if (expr.kind === "member" && !isReference(expr.field.type)) return baseOf(expr.base);
  if (expr.kind === "real" || expr.kind === "imaginary" || expr.kind === "decay") return baseOf(expr.operand);
  if (expr.kind === "index" || expr.kind === "offset") return baseOf(expr.pointer);
  return expr.kind === "dereference" ? baseOf(expr.operand) : expr;
}

function variableOf(expr: Expr): Variable | undefined {
  return expr.kind === "variable" && !isReference(expr.symbol.type) ? expr.symbol : undefined;
}

export function usageIn(body: Stmt): Usage {
  const escaped = new Set<Variable>();
  const readOutsideLoops = new Set<Variable>();
  const visit = (root: ModelNode, counters: ReadonlySet<Variable>): void =>
    walk(root, (node) => {
      const { kind } = node;
      if (kind === "variable") {
        if (!counters.has(node.symbol)) readOutsideLoops.add(node.symbol);
      } else if (kind === "address") {
        if (node.operand.kind === "variable") escaped.add(node.operand.symbol);
      } else if (kind === "assign" && node.target.kind === "variable") {
        visit(node.value, counters);
        return false;
      } else if (kind === "directive") {
        for (const clause of node.directive.clauses) {
          if (clause.name === "private") continue;
          for (const { operand } of clause.arguments) if (operand) visit(operand.expr, counters);
        }
      } else if (kind === "for") {
        const loop = canonicalLoop(node);
        if (loop.kind !== "canonical") return true;
        const inner = new Set(counters).add(loop.counter);
        const outer: readonly ModelNode[] = node.init;
        for (const child of childrenOf(node)) visit(child, outer.includes(child) ? counters : inner);
        return false;
      }
      return true;
    });
  visit(body, new Set());
  return { escaped, readOutsideLoops };
}

/** A library function that is given only numbers, as those of `<math.h>` are, does not touch the program's memory. */
function isHarmless(call: CallExpr): boolean {
  const callee = directCallee(call);
  const fromLibrary = callee !== undefined && (callee.fromSystemHeader === true || callee.implicit === true);
  return fromLibrary && call.arguments.every(({ type }) => isArithmetic(type));
}

export function effectsOf(body: Stmt, isExposed: (variable: Variable) => boolean): Effects {
  const effects = {
    written: new Set<Variable>(),
    named: new Set<string>(),
    indirect: new Set<string>(),
    opaque: false,
  };
  const noteStore = (target: Expr): void => {
    const base = baseOf(target);
    const variable = variableOf(base);
    if (variable && base === target) effects.written.add(variable);
    if (variable && (base !== target || isExposed(variable))) effects.named.add(aliasClass(target.type));
    const isRestricted = base.kind === "load" && (base.operand.type.qualifiers & RESTRICT) !== 0;
    if (!variable) (isRestricted ? effects.named : effects.indirect).add(aliasClass(target.type));
  };
  walk(body, (node) => {
    if (node.kind === "assign" || node.kind === "modify" || node.kind === "initialize") noteStore(node.target);
    else if (node.kind === "declaration") effects.written.add(node.variable);
    else if (node.kind === "asm") node.outputs.forEach(({ expr }) => noteStore(expr));
    else if (node.kind === "call") effects.opaque ||= !isHarmless(node);
    else if (node.kind === "builtin") effects.opaque ||= !node.arguments.every(({ type }) => isArithmetic(type));
    else if (node.kind === "address" && node.operand.kind === "variable") {
      if (!(node.type.kind === "pointer" && node.type.target.qualifiers & CONST))
        effects.named.add(aliasClass(node.operand.type));
    }
  });
  return effects;
}

function overlaps(classes: ReadonlySet<string>, type: Type): boolean {
  return classes.has(ANY) || classes.has(aliasClass(type)) || (aliasClass(type) === ANY && classes.size > 0);
}

export function mentions(expr: ModelNode, variables: ReadonlySet<Variable>): boolean {
  let found = false;
  walk(expr, (node) => !(found ||= node.kind === "variable" && variables.has(node.symbol)));
  return found;
}

/** Whether code with these effects could change what an lvalue holds, other than by naming it. */
export function mayChange(lvalue: Expr, effects: Effects, isExposed: (variable: Variable) => boolean): boolean {
  const { type } = lvalue;
  if (type.qualifiers & VOLATILE) return true;
  const variable = variableOf(lvalue);
  if (variable && (type.qualifiers & CONST || !isExposed(variable))) return false;
  return effects.opaque || overlaps(effects.indirect, type) || (!variable && overlaps(effects.named, type));
}

/** Whether an expression has no effect, and reads nothing that `mayChange`. */
export function isStable(expr: Expr, effects: Effects, isExposed: (variable: Variable) => boolean): boolean {
  let stable = true;
  walk(expr, (node) => {
    if (node.kind === "load") stable &&= !mayChange(node.operand, effects, isExposed);
    else if (node.kind === "call") stable &&= isHarmless(node) && node.arguments.length > 0;
    else stable &&= !["assign", "modify", "statements", "builtin", "va-arg"].includes(node.kind);
    return stable;
  });
  return stable;
}

/** How jumps cross the edge of a loop's body. */
export interface Crossings {
  readonly breaks: boolean;
  /** By `return` or `goto`. */
  readonly escapes: boolean;
  /** Whether it has a label or case that code outside may jump to. */
  readonly entered: boolean;
}

/** `whole` is the function's body. */
export function crossingsOf(body: Stmt, whole: Stmt): Crossings {
  const crossings = { breaks: false, escapes: false, entered: false };
  const labels = new Set<Label>();
  const gotos = new Map<Stmt, Label>();
  const visit = (root: ModelNode, inLoop: boolean, inSwitch: boolean): void =>
    walk(root, (node) => {
      const { kind } = node;
      if (kind === "break") crossings.breaks ||= !inLoop && !inSwitch;
      else if (kind === "return" || kind === "computed-goto") crossings.escapes = true;
      else if (kind === "case") crossings.entered ||= !inSwitch;
      else if (kind === "label") labels.add(node.label);
      else if (kind === "goto") gotos.set(node, node.label);
      const opens = kind === "switch" ? !inSwitch : !inLoop && (kind === "for" || kind === "while" || kind === "do");
      if (opens)
        for (const child of childrenOf(node)) visit(child, inLoop || kind !== "switch", inSwitch || kind === "switch");
      return !opens;
    });
  visit(body, false, false);
  crossings.escapes ||= [...gotos.values()].some((label) => !labels.has(label));
  if (labels.size > 0) {
    walk(whole, (node) => {
      if (node.kind === "label-address" || (node.kind === "goto" && !gotos.has(node))) {
        crossings.entered ||= labels.has(node.label);
      }
    });
  }
  return crossings;
}
