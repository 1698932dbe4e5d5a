/** Whether an assignment may change what its right-hand side has yet to read. */
import * as model from "../model/index.ts";
import { isElemental, mayBeAbsent } from "./properties.ts";
import { isEquivalenced } from "./storage-classes.ts";

/** `same` means that each element of the target is read only to compute that very element. */
export type Overlap = "none" | "same" | "any";

/** The designators in a designator, from the variable outwards. */
function partsOf(expr: model.Expr): model.Expr[] {
  const parts = [expr];
  while ("base" in expr) {
    expr = expr.base;
    parts.push(expr);
  }
  return parts.reverse();
}

const isPointer = (part: model.Expr): boolean => model.wholeEntity(part)?.pointer === true;

/** An associate name or a Cray pointee may stand for anything. */
function isAlias([root]: readonly model.Expr[]): boolean {
  return root.kind === "variable" && (root.symbol.role === "construct" || root.symbol.crayPointer !== undefined);
}

function isTarget(parts: readonly model.Expr[]): boolean {
  return parts.some(isPointer) || (parts[0].kind === "variable" && parts[0].symbol.target);
}

export function mayAlias(first: model.Expr, second: model.Expr): boolean {
  const [a, b] = [partsOf(first), partsOf(second)];
  const [x, y] = [model.rootVariable(first), model.rootVariable(second)];
  if (!(x || isPointer(a[0])) || !(y || isPointer(b[0]))) return false;
  if (isAlias(a) || isAlias(b)) return true;
  if (isTarget(a) && isTarget(b)) {
    if (a.some(isPointer) || b.some(isPointer) || (x !== y && (x?.role === "dummy" || y?.role === "dummy")))
      return true;
  }
  if (x !== y) return !!x && !!y && isEquivalenced(x) && x.storage?.block === y.storage?.block;
  const [ofA, ofB] = [a, b].map((parts) => parts.flatMap((part) => (part.kind === "component" ? part.component : [])));
  return ofA.every((component, at) => at >= ofB.length || component === ofB[at]);
}

const TRIPLET_PARTS = ["lower", "upper", "stride"] as const;

/** Whether two expressions are written alike, and so designate the same. */
export function areEqual(a: model.Subscript | undefined, b: model.Subscript | undefined): boolean {
  if (!a || !b || a.kind !== b.kind) return a === b;
  if (a.kind === "triplet" || b.kind === "triplet") {
    return a.kind === "triplet" && b.kind === "triplet" && TRIPLET_PARTS.every((part) => areEqual(a[part], b[part]));
  }
  if (a.kind === "element" && b.kind === "element") {
    const same = a.subscripts.every((each, dim) => !model.isVectorSubscript(each) && areEqual(each, b.subscripts[dim]));
    return same && areEqual(a.base, b.base);
  }
  const identity = (expr: model.Expr): unknown => {
    if (expr.kind === "variable") return expr.symbol;
    if (expr.kind === "constant") return expr.value;
    if (expr.kind === "component") return expr.component;
    if (expr.kind === "binary" || expr.kind === "unary") return expr.operator;
    return expr.kind === "convert" ? "convert" : expr;
  };
  const others = model.operandsOf(b);
  return identity(a) === identity(b) && model.operandsOf(a).every((each, at) => areEqual(each, others[at]));
}

/** `a(:, :)` has the same elements as `a`. */
function withoutFullSection(expr: model.Expr): model.Expr {
  const full = (each: model.Subscript): boolean =>
    each.kind === "triplet" && !each.lower && !each.upper && !each.stride;
  return expr.kind === "element" && expr.subscripts.every(full) ? expr.base : expr;
}

/** Whether two sections of one array differ in a constant subscript, as two columns do. */
function areDisjoint(a: model.Expr, b: model.Expr): boolean {
  if (a.kind !== "element" || b.kind !== "element" || !areEqual(a.base, b.base)) return false;
  return a.subscripts.some((each, dim) => {
    const other = b.subscripts[dim];
    return each.kind === "constant" && other.kind === "constant" && each.value !== other.value;
  });
}

/** Whether two designators differ at most in scalar subscripts, as two rows do. They then are one, or share no element. */
function areParallel(a: model.Expr, b: model.Expr): boolean {
  if (areEqual(a, b)) return true;
  if (a.kind === "component" && b.kind === "component")
    return a.component === b.component && !isPointer(a) && areParallel(a.base, b.base);
  if (a.kind !== "element" || b.kind !== "element" || !areParallel(a.base, b.base)) return false;
  const isScalar = (each: model.Subscript): boolean => each.kind !== "triplet" && each.shape.length === 0;
  return a.subscripts.every((each, dim) =>
    each.kind === "triplet" ? areEqual(each, b.subscripts[dim]) : isScalar(each) && isScalar(b.subscripts[dim]),
  );
}

/**
 * Finds how the value of an array assignment overlaps its target.
 *
 * An operand is in step if every operation above it is elemental, so that its element `i` is read only to compute
 * element `i` of the result. An operand in step that is the target itself, or lies parallel to it, is safe to read
 * while the loop stores. Any other that may alias the target needs a temporary. Scalar numbers and logicals in step do
 * not count, since they are loaded before anything is stored.
 */
export function overlapOf(target: model.Expr, value: model.Expr): Overlap {
  let found: Overlap = "none";
  const pending: [expr: model.Expr, inStep: boolean][] = [[value, true]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [expr, inStep] = next;
    const { category } = expr.type;
    if (expr.shape.length === 0 && category !== "character" && category !== "derived" && inStep) continue;
    if (model.isDesignator(expr) || isPointer(expr)) {
      if (mayAlias(target, expr) && !areDisjoint(target, expr)) {
        if (!inStep || !areParallel(withoutFullSection(target), withoutFullSection(expr))) return "any";
        found = "same";
      }
      for (const part of partsOf(expr)) {
        for (const each of part.kind === "element" ? part.subscripts : []) {
          if (each.kind !== "triplet" && each.shape.length > 0) pending.push([each, false]);
        }
      }
      continue;
    }
    const elemental = expr.shape.length > 0 && isElemental(expr);
    // A function that is called for each element, here or in a constructor, may read what is not among its arguments.
    if (expr.kind === "call" && (elemental || !inStep) && isVisibleToOthers(target)) return "any";
    for (const each of model.operandsOf(expr)) {
      // Such a function takes scalars by address, and an intrinsic those that may be absent.
      const byAddress = expr.kind === "call" || (expr.kind === "intrinsic" && mayBeAbsent(each));
      pending.push([each, inStep && elemental && (!byAddress || each.shape.length > 0)]);
    }
  }
  return found;
}

export function isVisibleToOthers(target: model.Expr): boolean {
  const parts = partsOf(target);
  const root = model.rootVariable(target);
  return !root || isAlias(parts) || isTarget(parts) || root.saved || root.scope.captured.has(root);
}

/** Whether a scalar or array value may share memory with the target in any way. */
export function mayOverlap(target: model.Expr, value: model.Expr): boolean {
  return model.someWithin(value, (expr) => (model.isDesignator(expr) || isPointer(expr)) && mayAlias(target, expr));
}
