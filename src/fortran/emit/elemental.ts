/**
 * Array expressions. A whole tree of elemental operations is fused: its scalar and non-elemental operands are evaluated
 * first, and what remains computes one element at a time.
 */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { add, maximum, nthValue, toIndex } from "./arithmetic.ts";
import { emitInvocation, resultDimensions } from "./calls.ts";
import type { Context } from "./context.ts";
import * as designators from "./designators.ts";
import { arrayExtents, elementsOfEntity, extentsFor, prepare, prepareArguments, yieldFrom } from "./elements.ts";
import type { Elements, Evaluator, Indices } from "./elements.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitLength, emitSubscript, emitValue, leftChain } from "./expressions.ts";
import { emitElementalIntrinsic, prepareTransformation } from "./intrinsics/index.ts";
import { applyBinary, applyConversion, applyUnary } from "./operators.ts";
import { isElemental, mayBeAbsent, vectorSubscripted } from "./properties.ts";
import { buildElemental, toValue } from "./temporaries.ts";

/** In a `where`, an operand that is not elemental is evaluated in full, whatever the mask (Fortran 2018, 10.2.3.2). */
function emitWhole(cx: Context, expr: model.Expr, emit: Evaluator): Value {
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

function combine(operands: readonly (Elements | undefined)[], rest: Elements): Elements {
  const ordered = rest.ordered || operands.some((operand) => operand?.ordered);
  return { extents: operands.find((operand) => operand?.extents)?.extents, ...rest, ordered };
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
    mold: model.isPolymorphic(call.type) ? operands[0]?.mold : undefined,
    at(indices) {
      const args = operands.map((operand, at) => {
        const element = operand?.at(indices);
        const arg = call.args[at];
        if (!arg || !element || (mayBeAbsent(arg) && at > 0)) return element;
        return typedLike(cx, arg, entities.load(cx, element));
      });
      return emitElementalIntrinsic(cx, call, args);
    },
  });
}

function fixedLength(cx: Context, { type }: model.Expr): Value | undefined {
  return type.category === "character" && typeof type.length === "number" ? emitLength(cx, type) : undefined;
}

/** Converts the `i1` that a logical operator produces to the kind of logical that a procedure takes. */
function typedLike(cx: Context, expr: model.Expr, element: Value): Value {
  const logical = expr.type.category === "logical" && !entities.isVariable(element);
  return logical ? applyConversion(cx, expr.type, element) : element;
}

/** Calls an elemental procedure on one element of each argument. */
function invokeAt(
  cx: Context,
  call: model.FunctionCall,
  operands: readonly (Elements | undefined)[],
  indices: Indices,
): Value {
  return cx.withBindings(() => {
    call.args.forEach((arg, at) => {
      const operand = operands[at];
      if (arg && operand) cx.evaluated.set(arg, typedLike(cx, arg, operand.at(indices)));
    });
    return emitInvocation(cx, call);
  });
}

function prepareCall(cx: Context, call: model.FunctionCall): Elements {
  const signature = known(call.signature, "the interface of an elemental function");
  const { dummies, pure, result } = signature;
  const operands = prepareArguments(cx, call.args, (at) => dummies[at].optional, emitEntity);
  // The length of the result may depend on those of the arguments, but on no element.
  const standIn = (arg: model.Expr | undefined, at: number): Value | undefined => {
    if (!arg?.shape.length) return operands[at]?.at([]);
    const memref = fir.zero(cx.builder, fir.ref(cx.types.element(arg.type)));
    const len = operands[at]?.length?.();
    return len ? cx.builder.value(fir.EmboxCharOp, { memref, len }) : memref;
  };
  const length = (): Value =>
    resultDimensions(cx, signature, call.args.map(standIn)).length ??
    cx.unsupported("an elemental function of assumed length", call.span);
  return combine(operands, {
    length: result?.type.category === "character" ? () => fixedLength(cx, call) ?? length() : undefined,
    ordered: !pure,
    at: (indices) => invokeAt(cx, call, operands, indices),
  });
}

function prepareBinary(cx: Context, expr: model.Binary): Elements {
  const { first, links } = leftChain(expr, (inner) => inner.shape.length > 0);
  const operands = [first, ...links.map(({ right }) => right)].map((operand) => prepare(cx, operand));
  const length = (): Value =>
    operands.map((each) => known(each.length, "the length of a string")()).reduce((sum, each) => add(cx, sum, each));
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
    extents.push(() => arrayExtents(vector)[0]);
    return (indices) => toIndex(cx, entities.load(cx, vector.at([indices[position]])));
  });
  const select = (indices: Indices): Value =>
    cx.withBindings(() => {
      const element = designators.selectElement(cx, part, array, indices);
      cx.evaluated.set(part, element);
      return expr === part ? element : emitScalarPart(cx, expr, part);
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
function emitScalarPart(cx: Context, expr: model.Expr, part: model.Expr): Value {
  if (!("base" in expr)) throw new Error("a vector subscript is not in the designator that was said to have it");
  if (expr.base !== part) {
    // An array component is selected by the same op as its element.
    const inner = expr.kind === "element" && expr.base.kind === "component" ? expr.base.base : expr.base;
    if (inner !== part) cx.evaluated.set(inner, emitScalarPart(cx, inner, part));
  }
  return designators.emitDesignator(cx, { ...expr, shape: model.SCALAR });
}

/** Implements `prepare` for each kind of expression. */
export function prepareExpression(cx: Context, expr: model.Expr, scalar: Evaluator): Elements {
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
      return prepareVectorSubscripted(cx, expr, known(vectorSubscripted(expr), "a vector subscript"));
  }
}

/** Emits an array expression for which `isElemental` holds, as an `hlfir.elemental`. */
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
