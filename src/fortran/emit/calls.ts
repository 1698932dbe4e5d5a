/** Calls to procedures other than the intrinsic ones. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { FunctionType, index, type Signature } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { releaseAllocatable } from "./allocation.ts";
import { passArgument, passImplicitly, passValue } from "./arguments.ts";
import { convert, toIndex } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { declaredDimensions, declareDummy, specificationVariables } from "./declarations.ts";
import { addressOf, isPolymorphicEntity, makeShape } from "./entity.ts";
import { emitBox, emitReference } from "./expressions.ts";
import { hostLinkFor } from "./host-association.ts";
import { destroy, needsDestruction } from "./lifetime.ts";
import { emitProcedure, resultLength } from "./procedure-values.ts";
import * as signatures from "./signatures.ts";
import { destroyAtEnd, makeTemporary, staticShape, type Dimensions } from "./temporaries.ts";
import { anyProcedure, isTrivial } from "./types.ts";

/** The extents and length of a function's result, which may depend on its arguments. */
export function resultDimensions(
  cx: Context,
  { result, dummies, scope }: model.Signature,
  args: readonly (Value | undefined)[],
): Dimensions {
  const declared = known(result, "the result of a function");
  const needed = new Set(specificationVariables(declared));
  if (needed.size === 0) return declaredDimensions(cx, declared);
  for (const variable of needed) for (const each of specificationVariables(variable)) needed.add(each);
  return cx.withBindings(() => {
    for (const variable of scope.variables) {
      const given = needed.has(variable) ? args[dummies.indexOf(variable)] : undefined;
      if (!given) continue;
      cx.bindings.set(variable, declareDummy(cx, variable, given));
      cx.counters.set(variable, undefined);
    }
    return declaredDimensions(cx, declared);
  });
}

/** Emits the call op, given all operands but the host's variables. */
type Caller = (args: readonly Value[], results: readonly Type[]) => Value;

function callIndirectly(cx: Context, target: Value, args: readonly Value[], results: readonly Type[]): Value {
  const type = FunctionType.get({ inputs: args.map((each) => each.type), results });
  const callee =
    target.type === anyProcedure ? cx.builder.value(fir.BoxAddrOp, { val: target }, type) : convert(cx, target, type);
  return cx.builder.create(fir.CallOp, { args: [callee, ...args] }, results).result;
}

/** Whether converting the arguments is all that it takes to call a function that is declared otherwise. */
function isCompatible(given: Signature, declared: Signature): boolean {
  const alike = (a: Type, b: Type): boolean =>
    a === b || (fir.isAddress(a) && fir.isAddress(b)) || (fir.isBox(a) && fir.isBox(b));
  return (
    given.inputs.length === declared.inputs.length &&
    given.results[0] === declared.results[0] &&
    given.inputs.every((type, at) => alike(type, declared.inputs[at]))
  );
}

function directCaller(cx: Context, procedure: model.Procedure, bindC: boolean): Caller {
  return (given, results) => {
    const link = hostLinkFor(cx, procedure);
    const args = link ? [...given, link] : given;
    const signature = { inputs: args.map(({ type }) => type), results };
    const { sym_name: callee, function_type } = signatures.declareProcedure(cx.unit, procedure, signature).fields;
    if (!isCompatible(signature, function_type.params)) {
      return callIndirectly(cx, cx.builder.value(fir.AddrOfOp, { symbol: callee }, function_type), args, results);
    }
    const converted = args.map((arg, at) => convert(cx, arg, function_type.params.inputs[at]));
    const procedure_attrs = bindC ? (["bind_c"] as const) : undefined;
    return cx.builder.create(fir.CallOp, { callee, args: converted, procedure_attrs }, results).result;
  };
}

function dispatchingCaller(cx: Context, { object, binding }: model.Dispatch, call: model.Invocation): Caller {
  const box = emitBox(cx, object);
  if (!isPolymorphicEntity(box)) return directCaller(cx, binding.procedure, false);
  return (args, results) => {
    const pass_arg_pos = binding.pass === undefined ? undefined : binding.pass + args.length - call.args.length;
    const passed = pass_arg_pos !== undefined && fir.isBox(args[pass_arg_pos].type) ? args[pass_arg_pos] : box;
    return cx.builder.create(fir.DispatchOp, { method: binding.name, object: passed, args, pass_arg_pos }, results)
      .result;
  };
}

function objectOf(callee: model.Invocation["callee"]): model.Expr | undefined {
  if (callee.kind === "dispatch") return callee.object;
  return callee.kind === "component" ? callee.base : undefined;
}

/** Evaluates the callee. `pointer` is the procedure's value, unless it is called by name. */
function emitCallee(cx: Context, call: model.Invocation): { caller: Caller; pointer?: Value } {
  const { callee } = call;
  const object = objectOf(callee);
  if (object && !cx.evaluated.get(object)) cx.evaluated.set(object, emitReference(cx, object));
  if (callee.kind === "dispatch") return { caller: dispatchingCaller(cx, callee, call) };
  if (callee.kind === "procedure") return { caller: directCaller(cx, callee.symbol, call.signature?.bindC ?? false) };
  const pointer = emitProcedure(cx, callee);
  return { pointer, caller: (args, results) => callIndirectly(cx, pointer, args, results) };
}

function emitArguments(cx: Context, { signature, args, byValue }: model.Invocation): Value[] {
  return args.map((arg, at) => {
    if (signature) return passArgument(cx, arg, signature.dummies[at], signature.bindC);
    const actual = known(arg, "an argument of an implicit interface");
    return byValue?.includes(at) ? passValue(cx, actual) : passImplicitly(cx, actual);
  });
}

function callForString(cx: Context, caller: Caller, args: readonly Value[], type: model.Type, length: Value): Value {
  const { inputs, results } = signatures.withStringResult(model.kindOfType(type), []);
  const result = makeTemporary(cx, cx.types.element(type), { extents: [], length });
  caller([convert(cx, addressOf(cx, result), inputs[0]), length, ...args], results);
  return result;
}

/** Calls a function that returns `stored`, and puts what does not fit a register in a temporary. */
function callForResult(
  cx: Context,
  caller: Caller,
  args: readonly Value[],
  type: model.Type,
  stored: Type,
  dimensions: Dimensions,
): Value {
  if (isTrivial(stored)) return caller(args, [stored]);
  const element = fir.elementType(stored);
  const shape = makeShape(cx, dimensions.extents);
  const typeparams = dimensions.length ? [dimensions.length] : [];
  const save = (memory: Value): void => {
    // The back end passes this address to the function, so it must be there before the call.
    const memref = convert(cx, memory, fir.ref(stored));
    const value = caller(args, [stored]);
    if (signatures.isReturnedDirectly(stored)) fir.store(cx.builder, value, memref);
    else cx.builder.create(fir.SaveResultOp, { value, memref, shape, typeparams });
  };
  if (shape && isTrivial(element) && !cx.device) {
    const extents = staticShape(dimensions.extents);
    const op = cx.builder.create(hlfir.EvaluateInMemoryOp, { shape }, [hlfir.expr(extents, element)]);
    cx.builder.fill(op.regions[0], [fir.ref(fir.array(extents, element))], ([memory]) => {
      save(memory);
      cx.builder.create(fir.FirEndOp, {});
    });
    return destroyAtEnd(cx, op.result);
  }
  const result = fir.isBox(stored) ? cx.alloca(stored) : makeTemporary(cx, element, dimensions);
  save(addressOf(cx, result));
  if (!fir.isBox(stored) && needsDestruction(type)) cx.defer(() => destroy(cx, result));
  else if (fir.unwrap(stored).is(fir.HeapType)) cx.defer(() => releaseAllocatable(cx, result, type));
  return result;
}

type AnyCall = model.FunctionCall | model.Call | model.DefinedAssignment;

/** Emits the call itself, once its callee and arguments have been evaluated. */
function finishCall(cx: Context, call: AnyCall, caller: Caller, args: Value[], pointer?: Value): Value {
  const { callee, signature } = call;
  if (!("type" in call)) {
    const alternates = signature ? signature.alternateReturns : call.kind === "call" && call.returnLabels.length > 0;
    return caller(args, alternates ? [index] : []);
  }
  const { type } = call;
  const procedureType = callee.kind === "dispatch" ? callee.binding.procedure.type : callee.type;
  const ownLength = (): Value => {
    const fixed = model.constantLength(type);
    return fixed === undefined ? toIndex(cx, resultLength(cx, procedureType, pointer)) : cx.index(fixed);
  };
  const result = signature?.result;
  if (!result) {
    if (type.category === "character") return callForString(cx, caller, args, type, ownLength());
    return callForResult(cx, caller, args, type, cx.types.element(type), { extents: [] });
  }
  const described = result.pointer || result.allocatable;
  const dimensions = described ? { extents: [] } : resultDimensions(cx, signature, args);
  if (signatures.stringResultKind(signature)) {
    // The caller supplies the length of a result that is declared with `*`.
    return callForString(cx, caller, args, type, dimensions.length ?? ownLength());
  }
  return callForResult(cx, caller, args, result.type, cx.types.stored(result), dimensions);
}

/**
 * Emits one call. Copied arguments are copied back at once, and a function's result lasts until the scope ends. For a
 * subroutine with alternate returns, the result is the number of the one to take.
 */
export function emitInvocation(cx: Context, call: AnyCall): Value {
  return cx.withBindings(() => {
    const first = cx.cleanups.length;
    const { caller, pointer } = emitCallee(cx, call);
    const args = emitArguments(cx, call);
    const last = cx.cleanups.length;
    const result = finishCall(cx, call, caller, args, pointer);
    cx.emitCleanups(first, last);
    cx.cleanups.splice(first, last - first);
    return result;
  });
}
