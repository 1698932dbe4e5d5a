/** The functions of main programs and subprograms. Each `entry` gets a function of its own, with the whole body. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { StringAttr, SymbolRefAttr } from "../../ir/attributes.ts";
import type { Value } from "../../ir/operation.ts";
import { i32, i64, index } from "../../ir/types.ts";
import { exceptionMask } from "../../source/cpu-targets.ts";
import * as model from "../model/index.ts";
import { emitDeclareDirectives } from "./acc/declare.ts";
import { releaseAllocatable } from "./allocation.ts";
import { convert } from "./arithmetic.ts";
import { BodyContext, emitBody } from "./body.ts";
import { needsInitialization } from "./constants.ts";
import { Context, type FunctionOp, type ModuleContext } from "./context.ts";
import { declare, declaredDimensions, declareDummy, type Bounded } from "./declarations.ts";
import * as entities from "./entity.ts";
import { readsFlags } from "./float-environment.ts";
import { entryLabel } from "./flow.ts";
import { createHostLink } from "./host-association.ts";
import { isolateStatus } from "./intrinsics/ieee.ts";
import { Scalars } from "./intrinsics/scalars.ts";
import { cString, structures } from "./io/tables.ts";
import { destroy, initialize, needsDestruction } from "./lifetime.ts";
import { MAIN_PROGRAM, procedureName } from "./names.ts";
import { makeInternal } from "./procedure-addresses.ts";
import { buildIf } from "./regions.ts";
import { callRuntime } from "./runtime/index.ts";
import { declareProcedure, dummyType, stringResultKind } from "./signatures.ts";
import { emitStatements } from "./statements.ts";
import {
  createLocal,
  deferDestruction,
  deferFree,
  dependents,
  isInert,
  lookUp,
  setUp,
  zeroUndefined,
} from "./variables.ts";

/** Deallocates, finalizes and initializes an `intent(out)` argument on entry, as its type requires. */
function undefine(cx: Context, dummy: model.Variable, entity: Value): void {
  const { type } = dummy;
  const destroys = needsDestruction(type);
  if (dummy.pointer || dummy.form === "assumed-size" || !(dummy.allocatable || destroys || needsInitialization(type)))
    return;
  const emit = (): void => {
    if (dummy.allocatable) return releaseAllocatable(cx, entity, type);
    if (destroys) destroy(cx, entity);
    initialize(cx, entity, type);
  };
  if (dummy.optional) buildIf(cx, entities.isPresent(cx, entity), emit);
  else emit();
}

/** Creates an undefined value for a variable that belongs to another entry, and so must not be used. */
function placeholder(cx: Context, variable: model.Variable): Value {
  const described = variable.pointer || variable.allocatable || variable.form === "assumed-shape";
  const bounded: Bounded = {
    extents: described ? [] : variable.shape.map((extent) => cx.index(extent ?? 0)),
    length: variable.type.category === "character" && !described ? cx.index(0) : undefined,
  };
  const given = cx.builder.value(fir.UndefOp, {}, dummyType(cx.types, variable, false));
  return declareDummy(cx, variable, given, undefined, bounded);
}

/** The results of a function and its entries share their storage. */
class Results {
  private first: Value | undefined;

  constructor(
    private readonly cx: Context,
    private readonly all: readonly model.Variable[],
    /** The memory and length that the caller passes for a string. */
    private readonly passed: readonly Value[],
  ) {}

  declare(variable: model.Variable): Value {
    const { cx, all, passed } = this;
    const stored = fir.ref(cx.types.stored(variable));
    if (passed.length > 0) {
      const length = declaredDimensions(cx, variable).length ?? passed[1];
      return declare(cx, variable, convert(cx, passed[0], stored), { extents: [], length });
    }
    if (all.every((each) => cx.types.stored(each) === cx.types.stored(variable))) {
      this.first ??= createLocal(cx, variable);
      return this.first;
    }
    const size = Math.max(...all.map((each) => model.entityLayout(each)?.size ?? 0));
    this.first ??= cx.alloca(fir.array([Math.ceil(size / 8)], i64));
    return declare(
      cx,
      variable,
      convert(cx, this.first, fir.ptr(fir.unwrap(stored))),
      declaredDimensions(cx, variable),
    );
  }
}

function createVariables(cx: BodyContext, unit: model.ProgramUnit, signature: model.Signature | undefined): void {
  const { scope } = unit;
  const given = cx.root.block.arguments;
  const hidden = signature && stringResultKind(signature) ? 2 : 0;
  const dummies = signature?.dummies ?? [];
  const others = scope.variables.filter((each) => each.role === "dummy" && !dummies.includes(each));
  const missing = dependents(scope, others);
  const shared = scope.variables.filter(({ role }) => role === "result");
  const results = new Results(cx, shared, given.slice(0, hidden));
  const dummy_scope = dummies.length > 0 ? cx.builder.value(fir.DummyScopeOp, {}) : undefined;
  const create = (variable: model.Variable): Value | undefined => {
    if (missing.has(variable)) return placeholder(cx, variable);
    if (variable.role === "result") return results.declare(variable);
    if (variable.role !== "dummy") return isInert(variable) ? undefined : createLocal(cx, variable);
    const position = dummies.indexOf(variable);
    return declareDummy(cx, variable, given[hidden + position], { dummy_scope, dummy_arg_no: position + 1 });
  };
  for (const variable of scope.variables) {
    cx.builder.location = variable.span;
    const entity = cx.scoped(() => create(variable));
    if (entity) cx.variables.set(variable, entity);
  }
  cx.builder.location = unit.span;
  for (const dummy of dummies) if (dummy.intent === "out") undefine(cx, dummy, lookUp(cx, dummy));
  // The variables of the main program are saved, so they do not end.
  const ending =
    unit.kind === "program" ? [] : scope.variables.filter((each) => each.role === "local" && !missing.has(each));
  const locals = ending.filter((each) => !isInert(each));
  for (const variable of locals) {
    const entity = setUp(cx, variable);
    deferFree(cx, entity);
    if (!variable.declared) deferDestruction(cx, variable, entity);
  }
  emitDeclareDirectives(cx, scope, locals);
}

function returnedValues(cx: BodyContext, signature: model.Signature | undefined): Value[] {
  if (!signature?.result) return cx.alternate ? [fir.load(cx.builder, cx.alternate)] : [];
  const { result } = signature;
  const entity = lookUp(cx, result);
  if (stringResultKind(signature)) return [entities.boxCharOf(cx, entity)];
  const value = fir.load(cx.builder, entities.addressOf(cx, entity));
  if (!result.allocatable || result.shape.length === 0) return [value];
  // To the caller the result is a value, whose lower bounds are 1.
  const shape = cx.builder.value(fir.ShiftOp, { origins: result.shape.map(() => cx.index(1)) });
  return [cx.builder.value(fir.ReboxOp, { box: value, shape }, value.type)];
}

/**
 * Emits the body of a function. `procedure` is the subprogram's own, or one of its entries. `device` says that it may
 * run on a device.
 */
export function defineFunction(
  module: ModuleContext,
  unit: model.ProgramUnit,
  procedure: model.Procedure | undefined,
  device: boolean,
): void {
  const op = functionOf(module, unit, procedure);
  const signature = procedure?.type.signature;
  const entry = op.regions[0].append();
  const given = op.fields.function_type.params.inputs.map((type) => entry.addArgument(type));
  // A final `return` needs no branch.
  const last = unit.body.at(-1);
  const body = last?.kind === "return" && !last.alternate ? unit.body.slice(0, -1) : unit.body;
  const cx = new BodyContext(module, entry, unit.span, body, emitStatements);
  cx.scope = unit.scope;
  cx.device = device;
  cx.followsEnvironment = module.changesRounding || readsFlags(body);
  const own = (signature?.dummies.length ?? 0) + (signature && stringResultKind(signature) ? 2 : 0);
  cx.hostLink = given[own];
  cx.scoped(() => {
    if (procedure) isolateStatus(cx, body);
    createVariables(cx, unit, signature);
    if (unit.contains.length > 0) cx.hostLink = createHostLink(cx, unit.scope);
    if (signature?.alternateReturns) {
      const none = cx.index(0);
      cx.alternate = cx.alloca(index);
      fir.store(cx.builder, none, cx.alternate);
    }
    if (procedure && procedure !== unit.procedure) cx.jump(cx.label(entryLabel(procedure)));
    emitBody(cx, body);
    cx.builder.location = unit.end;
    if (cx.returnBlock) cx.enter(cx.returnBlock);
  });
  if (!cx.builder.block.terminator) cx.builder.create(func.ReturnOp, { operands: returnedValues(cx, signature) });
  zeroUndefined(cx);
}

/** Declares a unit's function. Call it for every unit first, before any call can guess the signature. */
export function functionOf(
  module: ModuleContext,
  unit: model.ProgramUnit,
  procedure: model.Procedure | undefined,
): FunctionOp {
  module.builder.location = procedure?.span ?? unit.span;
  const op = procedure
    ? declareProcedure(module, procedure)
    : module.function(MAIN_PROGRAM, { inputs: [], results: [] });
  if (!procedure && unit.name) op.setAttribute("fir.bindc_name", StringAttr.get(unit.name.toUpperCase()));
  if (procedure?.linkage !== "internal") op.set({ sym_visibility: undefined });
  else makeInternal(op);
  return op;
}

export function markHost(op: FunctionOp, host: model.ProgramUnit): void {
  op.setAttribute(
    "fir.host_symbol",
    SymbolRefAttr.get([host.procedure ? procedureName(host.procedure) : MAIN_PROGRAM]),
  );
}

/** Builds the list of defaults for environment variables that makes the runtime read and write big-endian files. */
function bigEndianDefault(cx: Context): Value {
  const setting = ["FORT_CONVERT", "BIG_ENDIAN"].map((text) => cString(cx, text));
  return structures(cx, [[cx.integer(1, i32), structures(cx, [setting])]]);
}

/** Defines C's `main`, which starts the runtime and calls the main program. */
export function defineStartup(module: ModuleContext, program: model.ProgramUnit): void {
  const inputs = [i32, llvm.ptr, llvm.ptr];
  // Another function of this name is left for `checkLinkNames` to report.
  const op = func.declareFunction(module.builder, "main", { inputs, results: [i32] });
  op.set({ sym_visibility: undefined });
  const cx = new Context(module, op.regions[0].append(), program.span);
  const given = inputs.map((type) => op.body.addArgument(type));
  callRuntime(cx, "ProgramStart", [...given, module.options.bigEndian ? bigEndianDefault(cx) : undefined]);
  const { traps } = module.options;
  if (traps) new Scalars(cx, i32).callC("feenableexcept", [cx.integer(exceptionMask(module.target, traps), i32)], i32);
  cx.builder.create(fir.CallOp, { callee: MAIN_PROGRAM });
  callRuntime(cx, "ProgramEndStatement");
  cx.builder.create(func.ReturnOp, { operands: [cx.integer(0, i32)] });
}
