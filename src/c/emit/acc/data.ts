/** The variables and sections in clauses. docs/architecture.md has the conventions. */
import * as acc from "../../../dialects/acc/index.ts";
import * as cir from "../../../dialects/cir/index.ts";
import type { Shape } from "../../../hosts/flat-storage.ts";
import type { Type as IrType } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { makesCopies, type ClauseName } from "../../../openacc/clauses.ts";
import type { DataReference } from "../../../openacc/emit/index.ts";
import { spanText } from "../../../source/text.ts";
import { integerExpr, lengthExpr, load } from "../../model/build.ts";
import { asWritten, type Expr, type IndexExpr } from "../../model/expressions.ts";
import { alignOf } from "../../model/layout.ts";
import type { Variable } from "../../model/symbols.ts";
import { isClosure, isReference, isVariablySized, longType, type Type } from "../../model/types.ts";
import { emitAddress } from "../access.ts";
import { unsupported, type FunctionEmitter } from "../function.ts";
import { emitPlace } from "../places.ts";
import { emitValue } from "../values.ts";
import { boundsInBytes, boundsInElements, type Dimension } from "./bounds.ts";
import { choose, mayFault } from "./guards.ts";
import { isThis, keyOf, pathOf } from "./paths.ts";
import { copyStorage } from "./storage.ts";

/** An operand, as an array or pointer and its subscripts, innermost first. */
interface Operand {
  readonly root: Expr;
  readonly dimensions: readonly Dimension[];
}

function leadingDimensions(type: Type, at: Expr): Dimension[] {
  if (type.kind !== "array" || !isVariablySized(type)) return [];
  const lower = integerExpr(0, longType, at.span);
  const own = { lower, length: lengthExpr(type, at.span), element: type.element, ofPointer: false };
  return [...leadingDimensions(type.element, at), own];
}

/** Returns the implied dimensions of an operand: those of a variable-length array, or the one of `this`. */
function impliedDimensions(expr: Expr, clause: ClauseName): Dimension[] {
  const { type, span } = expr;
  if (type.kind !== "pointer") return leadingDimensions(type, expr);
  if (!isThis(expr) || clause === "deviceptr" || clause === "attach" || clause === "detach") return [];
  const [lower, length] = [0, 1].map((value) => integerExpr(value, longType, span));
  return [{ lower, length, element: type.target, ofPointer: true }];
}

function split(expr: Expr, clause: ClauseName): Operand {
  const dimensions: Dimension[] = [];
  let root = expr;
  for (; root.kind === "section"; root = root.base) {
    const { lower, length, type, base, written } = root;
    dimensions.push({ lower, length, element: type, ofPointer: base.type.kind === "pointer", written });
  }
  if (dimensions.length === 0) dimensions.push(...impliedDimensions(root, clause));
  // A copy of one element stands for that element alone, and so does a pointer that is attached.
  const alone = makesCopies(clause) ? pathOf(root) !== undefined : clause === "attach" || clause === "detach";
  const isPointer = (): boolean =>
    dimensions.at(-1)?.ofPointer ?? (clause === "use_device" && root.type.kind === "pointer");
  while (root.kind === "index" && !alone && !isPointer()) {
    const { pointer, index, type, span }: IndexExpr = root;
    if (pointer.kind !== "decay" && pointer.kind !== "load") break;
    const length = integerExpr(1, longType, span);
    const written = { lower: true, colon: false, length: false };
    dimensions.push({ lower: index, length, element: type, ofPointer: pointer.kind === "load", written });
    root = pointer.operand;
  }
  return { root, dimensions };
}

/** Every copy is aligned to this many bytes, if its type can use that. */
const USUAL_ALIGNMENT = 16;

function unusualAlignment(root: Expr): number | undefined {
  const alignment = (root.kind === "variable" ? root.symbol.alignment : undefined) ?? alignOf(root.type);
  return alignment > USUAL_ALIGNMENT ? alignment : undefined;
}

function shapeOf(f: FunctionEmitter, { root, dimensions }: Operand, variable: Value): Shape {
  const pointer = variable.type;
  const outer = dimensions.at(-1);
  if (!outer) return { pointer, type: cir.targetOf(pointer), indirect: [] };
  const { lower, length, element } = outer;
  const isFixed =
    lower.kind === "integer" && length.kind === "integer" && lower.value >= 0n && !isVariablySized(element);
  const prefix = isFixed ? cir.arrayOf(f.type(element), Number(lower.value + length.value)) : undefined;
  const isWholeArray = root.type.kind === "array" && !isVariablySized(root.type) && root.type.length !== undefined;
  return {
    pointer,
    type: f.type(dimensions[0].element),
    indirect: dimensions.map((each) => each.ofPointer && each !== outer),
    enclosing: prefix ?? (isWholeArray ? cir.targetOf(pointer) : undefined),
  };
}

/** Makes the root of an operand mean another object, or another pointer if `isPointerValue`. */
function rebind(f: FunctionEmitter, root: Expr, isPointerValue: boolean, isPartial: boolean, replacement: Value): void {
  const key = keyOf(root);
  if (key === undefined) unsupported(root, "a private copy of this expression");
  if (isPartial && f.isBoundInRegion(key)) unsupported(root, "naming two parts of one array in a construct's clauses");
  f.rebind(key, isPointerValue ? f.spill(replacement, spanText(root.span)) : replacement);
}

/**
 * Rebinds the root of a `use_device` operand under an `if` clause. Where the condition is false, the root is evaluated
 * at each mention.
 */
function rebindUnder(f: FunctionEmitter, guard: Value, root: Expr, isPointerValue: boolean, replacement: Value): void {
  const key = keyOf(root);
  if (key === undefined) unsupported(root, "'use_device' of this expression");
  const address = isPointerValue ? f.spill(replacement, spanText(root.span)) : replacement;
  f.substitute(key, () =>
    choose(
      f,
      guard,
      address.type,
      () => address,
      () => emitAddress(f, root),
    ),
  );
}

/** The address of an operand's root, and the value of the data op's variable. Both are null where the guard is false. */
function emitRoot(
  f: FunctionEmitter,
  root: Expr,
  viaPointer: boolean,
  guard: Value | undefined,
): { address?: Value; variable: Value } {
  const guarded = (type: IrType, emit: () => Value): Value => (guard ? choose(f, guard, type, emit) : emit());
  if (root.category === "prvalue" || (viaPointer && isThis(root))) {
    return {
      variable: guarded(f.type(root.type), () => emitValue(f, root.category === "prvalue" ? root : load(root))),
    };
  }
  const address = guarded(f.unit.types.pointerTo(root.type), () => {
    const place = emitPlace(f, root);
    return place.bits ? unsupported(root, "a bit-field in a clause") : place.address;
  });
  const pointer = (): Value => f.builder.value(cir.LoadOp, { addr: address });
  return { address, variable: viaPointer ? guarded(cir.targetOf(address.type), pointer) : address };
}

/**
 * Whether the operand can have Clang's form, in which `acc-cir-operands` works out the data's address and strides from the
 * type. A region sees the result of some clauses in place of the variable, and no CIR type has a length that varies.
 */
function hasImpliedForm(f: FunctionEmitter, { root, dimensions }: Operand, clause: ClauseName): boolean {
  if (makesCopies(clause) || clause === "use_device" || root.category === "prvalue" || isThis(root)) return false;
  let type: IrType | undefined = cir.targetOf(f.unit.types.pointerTo(root.type));
  return dimensions.toReversed().every(({ element, ofPointer, written }) => {
    type = ofPointer ? type?.as(cir.PointerType) : type?.as(cir.ArrayType)?.element;
    return written && !isVariablySized(element) && element.kind !== "void" && type === f.type(element);
  });
}

/** On the host, a clause has the value of `this` that its function has loaded at the start. */
function withOwnThis<T>(f: FunctionEmitter, emit: () => T): T {
  const { captured, ownThis } = f;
  const isOnDevice = (op: Operation): boolean => acc.isComputeOp(op) || op.is(acc.LoopOp);
  const owner = f.builder.block.region?.owner;
  const isUsable =
    ownThis &&
    owner &&
    !isOnDevice(owner) &&
    !owner.closest(isOnDevice) &&
    f.addressOf(ownThis.variable) === ownThis.address;
  if (!isUsable || captured.has(ownThis.variable)) return emit();
  f.captured = new Map(captured).set(ownThis.variable, ownThis.load());
  const result = emit();
  f.captured = captured;
  return result;
}

/** Whether an expression is a member that the source names without `this->`. */
function startsAtThis(expr: Expr): boolean {
  const inner = asWritten(expr);
  if (inner.kind === "section") return startsAtThis(inner.base);
  if (inner.kind === "index") return startsAtThis(inner.pointer);
  if (inner.kind === "dereference") return startsAtThis(inner.operand);
  if (inner.kind !== "member") return false;
  const isOfThis = inner.base.kind === "dereference" && isThis(asWritten(inner.base.operand));
  return isOfThis ? spanText(inner.span) === inner.field.name && !isClosure(inner.base.type) : startsAtThis(inner.base);
}

export function dataReference(f: FunctionEmitter, expr: Expr, clause: ClauseName, guard?: Value): DataReference {
  const operand = split(expr, clause);
  const { root, dimensions } = operand;
  const viaPointer = dimensions.at(-1)?.ofPointer ?? (clause === "use_device" && root.type.kind === "pointer");
  const rootGuard = guard && mayFault(root) ? guard : undefined;
  const isImplied = !rootGuard && hasImpliedForm(f, operand, clause);
  const impliedBounds = isImplied ? boundsInElements(f, root.type, dimensions, guard) : undefined;
  const { address, variable: reached } = withOwnThis(f, () => emitRoot(f, root, viaPointer && !isImplied, rootGuard));
  // The strides will follow from this type, so it must be the whole one.
  const variable = impliedBounds?.length ? f.fit(reached, f.unit.types.pointerTo(root.type)) : reached;
  const symbol = root.kind === "variable" ? root.symbol : undefined;
  const isGlobal = symbol?.storage === "static" || symbol?.storage === "thread";
  return {
    variable,
    varType: cir.targetOf(variable.type),
    bounds: impliedBounds ?? boundsInBytes(f, dimensions, guard),
    pointerAddress: viaPointer && !isImplied && !makesCopies(clause) ? address : undefined,
    name: (startsAtThis(expr) ? "this->" : "") + spanText(expr.span),
    symbol,
    readOnly: !viaPointer && rootSymbol(root)?.readOnly,
    storage: makesCopies(clause)
      ? copyStorage(
          f.unit,
          { ...shapeOf(f, operand, variable), alignment: viaPointer ? undefined : unusualAlignment(root) },
          dimensions[0]?.element ?? root.type,
          clause === "firstprivate",
        )
      : undefined,
    definition: isGlobal ? f.unit.symbolOp(symbol) : address?.definingOp,
    rebind(replacement) {
      if (rootGuard) rebindUnder(f, rootGuard, root, viaPointer, replacement);
      else rebind(f, root, viaPointer, makesCopies(clause) && root !== expr, replacement);
    },
  };
}

/** The variable that holds an lvalue in its own storage. */
function rootSymbol(expr: Expr): Variable | undefined {
  if (expr.kind === "member") return isReference(expr.field.type) ? undefined : rootSymbol(expr.base);
  return expr.kind === "variable" && !isReference(expr.symbol.type) ? expr.symbol : undefined;
}
