/**
 * Array expressions. A whole tree of elemental operations is fused: its scalar and non-elemental operands are evaluated
 * first, and what remains computes one element at a time.
 */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Region, Value } from "../../ir/operation.ts";
import * as model from "../model/index.ts";
import { add, maximum, nthValue, toIndex } from "./arithmetic.ts";
import { emitInvocation, resultDimensions } from "./calls.ts";
import type { Context } from "./context.ts";
import * as designators from "./designators.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitLength, emitSubscript, emitValue, leftChain, mayBeAbsent, presenceOf } from "./expressions.ts";
import { emitElementalIntrinsic, prepareTransformation } from "./intrinsics/index.ts";
import { applyBinary, applyConversion, applyUnary } from "./operators.ts";
import { choose } from "./regions.ts";
import { buildElemental, toValue } from "./temporaries.ts";

type Indices = readonly Value[];

/** An expression that is ready to be evaluated at any position. What it does not need to know is never emitted. */
export interface Elements {
  /** Absent for a scalar, and for an array that may be absent. */
  readonly extents?: () => readonly Value[];
  /** For a string. */
  readonly length?: () => Value;
  /** A polymorphic entity that has the dynamic type of the elements. */
  readonly mold?: Value;
  /** Whether elements have side effects. */
  readonly ordered?: boolean;
  /** The element at one-based indices: a variable if the expression is one. */
  at(indices: Indices): Value;
}

/** Whether an expression of rank above zero is computed element by element. */
export function isElemental(expr: model.Expr): boolean {
  switch (expr.kind) {
    case "unary":
    case "binary":
    case "convert":
      return true;
    case "intrinsic":
      return expr.elemental;
    case "call":
      return expr.signature?.elemental === true;
    default:
      return designators.vectorSubscripted(expr) !== undefined;
  }
}

export function elementsOfEntity(cx: Context, entity: Value): Elements {
  return {
    extents: entities.rankOf(entity) > 0 ? () => entities.extentsOf(cx, entity) : undefined,
    length: entities.isString(entity) ? () => entities.lengthOf(cx, entity) : undefined,
    mold: entities.isPolymorphicEntity(entity) ? entity : undefined,
    at: (indices) => entities.elementAt(cx, entity, indices),
  };
}

/** In a `where`, an operand that is not elemental is evaluated in full, whatever the mask (Fortran 2018, 10.2.3.2). */
function emitWhole(cx: Context, expr: model.Expr, emit: typeof emitEntity): Value {
  if (!cx.masked || expr.kind === "variable" || expr.kind === "constant" || expr.kind === "array-constant") {
    return emit(cx, expr);
  }
  if (!model.someWithin(expr, ({ kind }) => kind === "call" || kind === "intrinsic" || kind === "array"))
    return emit(cx, expr);
  cx.masked = false;
  const op = cx.builder.create(hlfir.ExactlyOnceOp, {}, [fir.logical(4)]);
  op.result.type = yieldFrom(cx, op.regions[0], () => emit(cx, expr)).type;
  cx.masked = true;
  return op.result;
}

/** Fills a region that ends in `hlfir.yield`, whose own region holds the clean-ups. */
export function yieldFrom(cx: Context, region: Region, emit: () => Value): Value {
  return cx.builder.fill(region, [], () => {
    const depth = cx.cleanups.length;
    const entity = emit();
    moveCleanups(cx, depth, cx.builder.create(hlfir.YieldOp, { entity }).regions[0]);
    return entity;
  });
}

/** Emits the clean-ups past `depth` in a region of their own, and forgets them. */
export function moveCleanups(cx: Context, depth: number, region: Region): void {
  if (cx.cleanups.length === depth) return;
  cx.builder.fill(region, [], () => {
    cx.emitCleanups(depth);
    cx.builder.create(fir.FirEndOp, {});
  });
  cx.cleanups.length = depth;
}

/** An argument that may be absent gives a null address if it is. */
export function optionalElements(cx: Context, expr: model.Expr): Elements {
  const entity = emitEntity(cx, expr);
  if (expr.shape.length === 0) return elementsOfEntity(cx, entity);
  const present = presenceOf(cx, expr, entity);
  const { length } = elementsOfEntity(cx, entity);
  const type = entities.scalarVariableType(entities.elementTypeOf(entity), entities.isPolymorphicEntity(entity));
  return {
    length,
    at: (indices) =>
      choose(
        cx,
        present,
        type,
        () => entities.elementAt(cx, entity, indices),
        () => entities.absent(cx, type),
      ),
  };
}

function combine(operands: readonly (Elements | undefined)[], rest: Elements): Elements {
  const ordered = rest.ordered || operands.some((operand) => operand?.ordered);
  return { extents: operands.find((operand) => operand?.extents)?.extents, ...rest, ordered };
}

/** The arguments of an elemental procedure. `isOptional` says which dummy arguments are. */
export function prepareArguments(
  cx: Context,
  args: readonly (model.Expr | undefined)[],
  isOptional: (position: number) => boolean,
  scalar: typeof emitEntity,
): (Elements | undefined)[] {
  const optional = args.map((arg, at) => arg !== undefined && isOptional(at) && mayBeAbsent(arg));
  // If every array may be absent, then the first is present.
  const firstArray = args.findIndex((arg) => arg?.shape.length);
  if (!args.some((arg, at) => arg?.shape.length && !optional[at])) optional[firstArray] = false;
  return args.map((arg, at) => arg && (optional[at] ? optionalElements(cx, arg) : prepare(cx, arg, scalar)));
}

function prepareIntrinsic(cx: Context, call: model.IntrinsicCall): Elements {
  // No intrinsic's first argument is optional.
  const operands = prepareArguments(cx, call.args, (at) => at > 0, emitValue);
  const length = (): Value => {
    const lengths = operands.flatMap((operand) => operand?.length?.() ?? []);
    return lengths.reduce((longest, each) => maximum(cx, longest, each));
  };
  return combine(operands, {
    length: call.type.category === "character" ? () => fixedLength(cx, call) ?? length() : undefined,
    mold: model.isPolymorphic(call.type) ? operands[0]!.mold : undefined,
    at(indices) {
      const args = operands.map((operand, at) => {
        const element = operand?.at(indices);
        const arg = call.args[at]!;
        if (!element || (mayBeAbsent(arg) && at > 0)) return element;
        return typedLike(cx, arg, entities.load(cx, element));
      });
      return emitElementalIntrinsic(cx, call, args);
    },
  });
}

function fixedLength(cx: Context, { type }: model.Expr): Value | undefined {
  return type.category === "character" && typeof type.length === "number" ? emitLength(cx, type) : undefined;
}

/** A logical operator gives an `i1`, and a procedure takes a logical of some kind. */
function typedLike(cx: Context, expr: model.Expr, element: Value): Value {
  const logical = expr.type.category === "logical" && !entities.isVariable(element);
  return logical ? applyConversion(cx, expr.type, element) : element;
}

/** Calls an elemental procedure on one element of each argument. */
function invokeAt(
  cx: Context,
  call: model.Invocation,
  operands: readonly (Elements | undefined)[],
  indices: Indices,
): Value {
  return cx.withBindings(() => {
    call.args.forEach((arg, at) => arg && cx.evaluated.set(arg, typedLike(cx, arg, operands[at]!.at(indices))));
    return emitInvocation(cx, call);
  });
}

function prepareCall(cx: Context, call: model.FunctionCall): Elements {
  const { dummies, pure, result } = call.signature!;
  const operands = prepareArguments(cx, call.args, (at) => dummies[at].optional, emitEntity);
  // The length of the result may depend on those of the arguments, but on no element.
  const standIn = (arg: model.Expr | undefined, at: number): Value | undefined => {
    if (!arg?.shape.length) return operands[at]?.at([]);
    const memref = fir.zero(cx.builder, fir.ref(cx.types.element(arg.type)));
    const len = operands[at]!.length?.();
    return len ? cx.builder.value(fir.EmboxCharOp, { memref, len }) : memref;
  };
  const length = (): Value => resultDimensions(cx, call.signature!, call.args.map(standIn)).length!;
  return combine(operands, {
    length: result!.type.category === "character" ? () => fixedLength(cx, call) ?? length() : undefined,
    ordered: !pure,
    at: (indices) => invokeAt(cx, call, operands, indices),
  });
}

function prepareBinary(cx: Context, expr: model.Binary): Elements {
  const { first, links } = leftChain(expr, (inner) => inner.shape.length > 0);
  const operands = [first, ...links.map(({ right }) => right)].map((operand) => prepare(cx, operand));
  const length = (): Value => operands.map((each) => each.length!()).reduce((sum, each) => add(cx, sum, each));
  return combine(operands, {
    length: expr.operator === "//" ? length : undefined,
    at: (indices) =>
      links.reduce(
        (left, { operator }, at) => applyBinary(cx, operator, left, operands[at + 1].at(indices)),
        operands[0].at(indices),
      ),
  });
}

function prepareVectorSubscripted(cx: Context, expr: model.Expr, part: model.ElementRef): Elements {
  const array = designators.emitSubscripted(cx, part);
  const extents: (() => Value)[] = [];
  const subscripts = part.subscripts.map((subscript, dim): ((indices: Indices) => Value) => {
    const position = extents.length;
    if (subscript.kind === "triplet") {
      const { lower, stride, extent } = designators.emitTriplet(cx, array, dim, subscript);
      extents.push(() => extent);
      return (indices) => nthValue(cx, lower, stride, indices[position]);
    }
    if (subscript.shape.length === 0) {
      const value = emitSubscript(cx, subscript);
      return () => value;
    }
    const vector = prepare(cx, subscript);
    extents.push(() => vector.extents!()[0]);
    return (indices) => toIndex(cx, entities.load(cx, vector.at([indices[position]])));
  });
  const select = (indices: Indices): Value =>
    cx.withBindings(() => {
      cx.evaluated.set(part, designators.selectElement(cx, part, array, indices));
      return expr === part ? cx.evaluated.get(part)! : emitScalarPart(cx, expr as model.Designator, part);
    });
  const anyElement = (): Value => select(part.subscripts.map((_, dim) => array.lower(dim)));
  return {
    extents: () => extents.map((extent) => extent()),
    length: expr.type.category === "character" ? () => entities.lengthOf(cx, anyElement()) : undefined,
    mold: model.isPolymorphic(expr.type) ? array.memref : undefined,
    at: (indices) => select(subscripts.map((subscript) => subscript(indices))),
  };
}

/** Applies the rest of a designator to one element of `part`, which has been evaluated. */
function emitScalarPart(cx: Context, expr: model.Designator, part: model.Expr): Value {
  if ("base" in expr && expr.base !== part) {
    const inner = expr.kind === "element" ? (expr.base as model.ComponentRef).base : expr.base;
    if (inner !== part) cx.evaluated.set(inner, emitScalarPart(cx, inner as model.Designator, part));
  }
  return designators.emitDesignator(cx, { ...expr, shape: model.SCALAR });
}

/** `scalar` evaluates the expression if it is one. */
export function prepare(cx: Context, expr: model.Expr, scalar = emitValue): Elements {
  if (expr.shape.length === 0) return elementsOfEntity(cx, emitWhole(cx, expr, scalar));
  const fused = expr.kind === "intrinsic" && cx.device && !cx.evaluated.get(expr) && prepareTransformation(cx, expr);
  if (fused) return fused;
  if (!isElemental(expr) || cx.evaluated.get(expr)) return elementsOfEntity(cx, emitWhole(cx, expr, emitEntity));
  switch (expr.kind) {
    case "unary": {
      const operand = prepare(cx, expr.operand);
      return { ...operand, at: (indices) => applyUnary(cx, expr.operator, operand.at(indices)) };
    }
    case "convert": {
      const operand = prepare(cx, expr.operand);
      return { ...operand, at: (indices) => applyConversion(cx, expr.type, operand.at(indices)) };
    }
    case "binary":
      return prepareBinary(cx, expr);
    case "intrinsic":
      return prepareIntrinsic(cx, expr);
    case "call":
      return prepareCall(cx, expr);
    default:
      return prepareVectorSubscripted(cx, expr, designators.vectorSubscripted(expr)!);
  }
}

/** The extents, constant wherever the semantics knows them. */
export function extentsFor(cx: Context, { shape }: model.Expr, elements: Elements): readonly Value[] {
  const computed = shape.includes(undefined) ? elements.extents!() : [];
  return shape.map((extent, dim) => (extent === undefined ? computed[dim] : cx.index(extent)));
}

/** The value of an array expression for which `isElemental` holds. */
export function emitElemental(cx: Context, expr: model.Expr): Value {
  if (expr.kind === "unary" && model.isPolymorphic(expr.type)) return toValue(cx, emitEntity(cx, expr.operand));
  const elements = prepare(cx, expr);
  const { mold, ordered } = elements;
  const shape = { extents: extentsFor(cx, expr, elements), length: elements.length?.(), mold, ordered };
  const { masked } = cx;
  cx.masked = false;
  const value = buildElemental(cx, cx.types.element(expr.type), shape, elements.at);
  cx.masked = masked;
  return value;
}
