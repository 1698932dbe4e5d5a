/** `new` and `delete`, with the array cookies of the Itanium ABI. */
import type { Span } from "../../../../source/text.ts";
import { convert, dereference, integerExpr, load, unknownExpr } from "../../../model/build.ts";
import { directCallee, type Expr } from "../../../model/expressions.ts";
import { alignOf, sizeOf } from "../../../model/layout.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { callExpr, callRuntime } from "../../expressions/calls.ts";
import { discarded } from "../../expressions/conversions.ts";
import { typeName } from "../../declarations/declarators.ts";
import { requireInteger } from "../../constants/evaluate.ts";
import { rvalue } from "../../expressions/expressions.ts";
import { forEachElement, initializeAt } from "../../expressions/objects.ts";
import { knownParts, type Operand } from "../../expressions/operands.ts";
import { arithmetic, choice, comparison, holding, sequence } from "../../expressions/operators.ts";
import { hasLayout } from "../../expressions/queries.ts";
import { lookUpIn } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { displaced, tableWord } from "../classes/bases.ts";
import { needsConstruction, needsDestruction } from "../classes/members.ts";
import { WORDS } from "../classes/table-layout.ts";
import { deducedType } from "../declarations/initializers.ts";
import { makeFunction } from "../declarations/signatures.ts";
import { isNoexcept } from "../declarations/usage.ts";
import { addCallable } from "../scopes.ts";
import { quietly } from "../state.ts";
import { functionWithType } from "../templates/ordering.ts";
import { callFunction, callSet, holdingArgument } from "./calls.ts";
import { directInitializer } from "./casts.ts";
import { about, classOf, classOfObject, functions, type Callable } from "../entities.ts";
import { initializeElements, initializeObject, type Initializer } from "../overloading/initialization.ts";
import { expandOperands } from "../templates/packs.ts";
import { destructorOf } from "../classes/special-members.ts";
import { nothing } from "./objects.ts";
import { destroy, destruction, guarded, thenFree } from "./temporaries.ts";
import { checkNotAbstract, virtualCallee } from "../classes/virtuals.ts";

const DEFAULT_ALIGNMENT = 16;
const { sizeType, voidPointerType, voidType } = types;

/** Declares the allocation functions that every unit has. */
export function predeclareAllocation(sema: Sema, span: Span): void {
  for (const key of ["operatornew", "operatornew[]", "operatordelete", "operatordelete[]"]) {
    const [result, parameter] = key.includes("new") ? [voidPointerType, sizeType] : [voidType, voidPointerType];
    const made = makeFunction(
      sema,
      { key, home: sema.fileScope, role: "function", span, flags: 0 },
      { result, parameters: [parameter] },
    );
    const symbol = { ...made, implicit: true, fromSystemHeader: true, noThrow: result === voidType };
    functions.set(symbol, about(made));
    addCallable(sema, sema.fileScope, key, symbol);
  }
}

function operatorsFor(
  sema: Sema,
  type: Type,
  key: string,
  global: boolean,
): { candidates: readonly Callable[]; own: boolean } {
  const scope = global ? undefined : classOf(types.innermostElement(type))?.scope;
  const member = scope && lookUpIn(scope, key);
  const entity = member ?? lookUpIn(sema.fileScope, key);
  return { candidates: entity?.kind === "overloads" ? entity.functions : [], own: member !== undefined };
}

function allocate(
  sema: Sema,
  type: Type,
  size: Expr,
  array: boolean,
  placement: readonly Operand[],
  node: Cpp.NewExpression,
): Expr {
  const name = array ? "operatornew[]" : "operatornew";
  const { candidates, own } = operatorsFor(sema, type, name, node.field("global") !== undefined);
  if (alignOf(type) > DEFAULT_ALIGNMENT && !own && placement.length === 0) {
    const alignment = integerExpr(alignOf(type), sizeType, node);
    return callRuntime(sema, `_Zn${array ? "a" : "w"}mSt11align_val_t`, voidPointerType, [size, alignment], node);
  }
  return callSet(sema, { kind: "functions", span: node, name, candidates }, [size, ...placement], node);
}

const isUnsized = (one: Callable): boolean => one.kind === "function" && one.type.parameters.length === 1;

/** Calls the `operator delete` for a type. `size` is the object's size, for an operator that takes it. */
export function deallocate(sema: Sema, type: Type, pointer: Expr, size: Expr, array: boolean, global = false): Expr {
  const name = array ? "operatordelete[]" : "operatordelete";
  const { candidates, own } = operatorsFor(sema, type, name, global);
  const address = convert(pointer, voidPointerType);
  if (!own && types.isComplete(type) && alignOf(type) > DEFAULT_ALIGNMENT) {
    const alignment = integerExpr(alignOf(type), sizeType, pointer.span);
    return callRuntime(sema, `_Zd${array ? "a" : "l"}PvSt11align_val_t`, voidType, [address, alignment], pointer.span);
  }
  const given = candidates.some(isUnsized) ? [address] : [address, size];
  return callSet(sema, { kind: "functions", span: pointer.span, name, candidates }, given, pointer.span);
}

/** Tests for a call of the placement `operator new` of `<new>`, which only returns the address that it is given. */
function isInPlace(memory: Expr): boolean {
  const symbol = memory.kind === "call" ? directCallee(memory) : undefined;
  return (
    symbol?.type.parameters.length === 2 &&
    symbol.type.parameters[1] === voidPointerType &&
    !functions.get(symbol)?.home.owner
  );
}

function mayGiveNull(sema: Sema, memory: Expr): boolean {
  const symbol = memory.kind === "call" ? directCallee(memory) : undefined;
  return symbol !== undefined && functions.get(symbol)?.home.owner !== undefined && isNoexcept(sema, symbol);
}

/** Evaluates a call's arguments once each, in order, so that they can be passed twice. */
function holdingAll(sema: Sema, values: readonly Expr[], use: (held: Expr[]) => Expr, held: Expr[] = []): Expr {
  const [first, ...rest] = values;
  return first ? holdingArgument(sema, first, (one) => holdingAll(sema, rest, use, [...held, one])) : use(held);
}

/**
 * Allocates memory, and has `build` construct the object there. If that throws, the memory goes to the `operator
 * delete` that matches the allocation, with the same placement arguments. A class may lack that function, or have
 * deleted it.
 */
function buildIn(sema: Sema, { type, memory, size, array, node }: Allocation, build: (start: Expr) => Expr): Expr {
  const global = node.field("global") !== undefined;
  const isPlaced = node.field("placement") !== undefined;
  const finish = (call: Expr, free: (start: Expr) => Expr | undefined): Expr =>
    holding(call, (start) => {
      const built = guarded(build(start), free(start));
      return sequence(isPlaced || mayGiveNull(sema, call) ? ifNotNull(start, built) : built, start, node);
    });
  if (!isPlaced) {
    return finish(memory, (start) => {
      const free = (): Expr => deallocate(sema, type, start, size, array, global);
      return quietly(sema, free).failed ? undefined : free();
    });
  }
  if (memory.kind !== "call" || isInPlace(memory)) return finish(memory, () => undefined);
  const [bytes, ...placement] = memory.arguments;
  const wanted = types.functionOf(voidType, [voidPointerType, ...memory.signature.parameters.slice(1)]);
  const { candidates } = operatorsFor(sema, type, array ? "operatordelete[]" : "operatordelete", global);
  const set = { kind: "functions", span: node, name: "operator delete", candidates } as const;
  const symbol = functionWithType(sema, set, wanted, (one) => one.type === wanted && !about(one).deleted);
  if (!symbol) return finish(memory, () => undefined);
  return holdingAll(sema, placement, (given) =>
    finish({ ...memory, arguments: [bytes, ...given] }, (start) => callFunction(sema, symbol, [start, ...given], node)),
  );
}

interface Allocation {
  readonly type: Type;
  /** The call of `operator new`. */
  readonly memory: Expr;
  readonly size: Expr;
  readonly array: boolean;
  readonly node: Cpp.NewExpression;
}

/**
 * Returns the size of the cookie that holds the element count before an array. Destructors need one, and so does a
 * sized `operator delete[]`.
 */
function cookieSize(sema: Sema, type: Type): number {
  const { candidates, own } = operatorsFor(sema, type, "operatordelete[]", false);
  const isNeeded = needsDestruction(type) || (own && !candidates.some(isUnsized));
  return isNeeded ? Math.max(8, alignOf(type)) : 0;
}

const cookieOf = (first: Expr): Expr => dereference(displaced(first, -8, types.pointerTo(sizeType)));

const ifNotNull = (pointer: Expr, action: Expr): Expr =>
  choice(convert(pointer, types.boolType), discarded(action), nothing(pointer.span), pointer.span);

function newArray(
  sema: Sema,
  element: Type,
  length: Expr,
  placement: readonly Operand[],
  initializer: Initializer | undefined,
  node: Cpp.NewExpression,
): Expr {
  if (length.type.kind !== "integer")
    return sema.mistyped(length.span, `an array's length must be an integer, not ${quoted(length.type)}`, length);
  const size = (value: number | bigint): Expr => integerExpr(value, sizeType, node);
  const inPlace =
    placement.length === 1 &&
    isInPlace(quietly(sema, () => allocate(sema, element, size(0), true, placement, node)).result);
  const cookie = inPlace ? 0 : cookieSize(sema, element);
  const result = types.pointerTo(element);
  return holding(convert(length, sizeType), (count) => {
    // A size that overflows must make the allocation fail.
    const most = (2n ** 63n - 1n) / BigInt(Math.max(sizeOf(element), 1));
    const bytes = arithmetic(sema, "+", arithmetic(sema, "*", count, size(sizeOf(element)), node), size(cookie), node);
    const memory = allocate(
      sema,
      element,
      choice(comparison(sema, "<=", count, size(most), node), bytes, size(2n ** 64n - 1n), node),
      true,
      placement,
      node,
    );
    if (memory.kind === "unknown") return memory;
    if (!initializer && !cookie && !needsConstruction(element)) return convert(memory, result);
    const allocated = buildIn(sema, { type: element, memory, size: bytes, array: true, node }, (start) => {
      const first = displaced(start, cookie, result);
      const innermost = sizeOf(element) / sizeOf(types.innermostElement(element));
      const stamp = cookie
        ? initializeAt(cookieOf(first), arithmetic(sema, "*", count, size(innermost), node))
        : nothing(node);
      return sequence(stamp, initializeElements(sema, first, count, initializer, node));
    });
    if (cookie === 0) return convert(allocated, result);
    return holding(allocated, (start) =>
      choice(convert(start, types.boolType), displaced(start, cookie, result), convert(start, result), node),
    );
  });
}

/** Returns the length that the braces imply in `new T[]{a, b}`. */
function listedLength(sema: Sema, initializer: Initializer | undefined, span: Span): Expr {
  const [braces] = initializer?.operands ?? [];
  if (braces?.kind !== "braces") return sema.mistyped(span, "an array without a length needs an initializer in braces");
  const [only, other] = braces.items;
  const isString = only?.value.kind === "string" && !other && only.value.type.kind === "array";
  return isString
    ? sema.unsupported(span, "taking an array's length from a string here")
    : integerExpr(braces.items.length, sizeType, span);
}

export function newExpression(sema: Sema, node: Cpp.NewExpression): Expr {
  const placement = expandOperands(sema, node.field("placement")?.children ?? []);
  const list = node.field("arguments");
  const initializer = list && directInitializer(sema, list);
  const [outer, ...inner] = node
    .fields("length")
    .map((length) => (length.kind === "]" ? listedLength(sema, initializer, length) : rvalue(sema, length)));
  const named = deducedType(sema, typeName(sema, node.field("type")), initializer, node);
  const lengths = inner.map((length) => requireInteger(sema, length, "an inner array's length"));
  const known = [...(outer ? [outer] : []), ...[...placement, ...(initializer?.operands ?? [])].flatMap(knownParts)];
  if (lengths.includes(undefined) || !hasLayout(sema, named, node)) return unknownExpr(node, known);
  const type = lengths.reduceRight<Type>((element, length) => types.arrayOf(element, Number(length)), named);
  checkNotAbstract(sema, type, node);
  if (outer) return newArray(sema, type, outer, placement, initializer, node);
  if (type.kind === "array" && type.length !== undefined)
    return newArray(sema, type.element, integerExpr(type.length, sizeType, node), placement, initializer, node);
  const memory = allocate(sema, type, integerExpr(sizeOf(type), sizeType, node), false, placement, node);
  const value = initializeObject(sema, type, initializer, node);
  if (memory.kind === "unknown") return unknownExpr(node, known);
  const result = types.pointerTo(type);
  if (!value) return convert(memory, result);
  const allocation = { type, memory, size: integerExpr(sizeOf(type), sizeType, node), array: false, node };
  return convert(
    buildIn(sema, allocation, (start) => initializeAt(dereference(convert(start, result)), value)),
    result,
  );
}

export function deleteExpression(sema: Sema, node: Cpp.DeleteExpression): Expr {
  const pointer = rvalue(sema, node.field("argument"));
  if (pointer.type.kind !== "pointer")
    return sema.mistyped(node, `'delete' needs a pointer, not ${quoted(pointer.type)}`, pointer);
  const type = types.innermostElement(pointer.type.target).unqualified;
  if (type.kind === "unknown") return unknownExpr(node, [pointer]);
  const [array, global] = [/^[:\s]*delete\s*\[/.test(node.text), node.field("global") !== undefined];
  const size = integerExpr(types.isComplete(type) ? sizeOf(type) : 0, sizeType, node);
  const cookie = array ? cookieSize(sema, type) : 0;
  if (!needsDestruction(type) && cookie === 0) return deallocate(sema, type, pointer, size, array, global);
  return holding(convert(pointer, types.pointerTo(type)), (held) => {
    if (array) {
      const count = load(cookieOf(held));
      const bytes = arithmetic(
        sema,
        "+",
        arithmetic(sema, "*", count, size, node),
        integerExpr(cookie, sizeType, node),
        node,
      );
      const free = (): Expr => deallocate(sema, type, displaced(held, -cookie, voidPointerType), bytes, true, global);
      const destroyed = forEachElement(sema, held, count, (element) => destroy(sema, element), true);
      return ifNotNull(held, sequence(...thenFree(sema, type, destroyed, free)));
    }
    const destructor = destructorOf(sema, classOfObject({ type }));
    if (about(destructor).flags & VIRTUAL && global) {
      const whole = displaced(held, tableWord(held, WORDS.offsetToTop, types.longType), voidPointerType);
      const destroyed = callExpr(virtualCallee(sema, held, destructor), destructor.type, [held], node);
      return ifNotNull(
        held,
        holding(whole, (start) =>
          sequence(...thenFree(sema, type, destroyed, () => deallocate(sema, type, start, size, false, true))),
        ),
      );
    }
    if (about(destructor).flags & VIRTUAL)
      return ifNotNull(held, callExpr(virtualCallee(sema, held, destructor, true), destructor.type, [held], node));
    const free = (): Expr => deallocate(sema, type, held, size, false, global);
    return ifNotNull(held, sequence(...thenFree(sema, type, destruction(sema, dereference(held)), free)));
  });
}
