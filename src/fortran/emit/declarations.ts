/** `hlfir.declare`, which gives memory the name, bounds, length and attributes of a variable. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { InitialOf } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import * as model from "../model/index.ts";
import { convert, tripCount } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { emitIndex, emitLength } from "./expressions.ts";
import { entityName } from "./names.ts";
import { unpackProcedure } from "./procedure-values.ts";
import { toVariable, type Dimensions } from "./temporaries.ts";
import { descriptorOf } from "./types.ts";

export interface Bounded extends Dimensions {
  /** The lower bounds may be left out if they are all 1. */
  readonly lowers?: readonly Value[];
}

type Extras = Pick<InitialOf<typeof hlfir.DeclareOp>, "dummy_scope" | "dummy_arg_no" | "storage" | "storage_offset">;

/** The variables that a variable's bounds and length are computed from. */
export function specificationVariables({ bounds, type }: model.Variable): model.Variable[] {
  const found: model.Variable[] = [];
  const length = type.category === "character" ? type.length : undefined;
  for (const expr of [length, ...bounds.flatMap(({ lower, upper }) => [lower, upper])]) {
    if (typeof expr !== "object") continue;
    model.walkExpression(expr, (part) => {
      if (part.kind === "variable") found.push(part.symbol);
    });
  }
  return found;
}

/** Evaluates the bounds and length in a declaration. An array whose shape is assumed or deferred has no extents. */
export function declaredDimensions(cx: Context, { bounds, form, shape, type }: model.Variable): Bounded {
  const length = emitLength(cx, type);
  if (form === "scalar" || form === "deferred" || form === "assumed-rank") return { extents: [], length };
  const lowers = bounds.map(({ lower }) => (lower ? emitIndex(cx, lower) : cx.index(1)));
  if (form === "assumed-shape") return { extents: [], lowers, length };
  const extents = bounds.map(({ upper }, dim) => {
    if (shape[dim] !== undefined) return cx.index(shape[dim]);
    return upper ? tripCount(cx, lowers[dim], emitIndex(cx, upper)) : cx.builder.value(fir.AssumedSizeExtentOp, {});
  });
  return { extents, lowers, length };
}

function flagsOf(variable: model.Variable): fir.VariableFlag[] | undefined {
  const flags: fir.VariableFlag[] = [];
  if (variable.allocatable) flags.push("allocatable");
  if (variable.asynchronous) flags.push("asynchronous");
  if (variable.contiguous && variable.shape.length > 0) flags.push("contiguous");
  if (variable.intent) flags.push(`intent_${variable.intent}`);
  if (variable.optional) flags.push("optional");
  if (variable.pointer) flags.push("pointer");
  // A volatile variable may change without the optimizer's knowledge, as a target may.
  if (variable.target || (variable.volatile && !variable.pointer)) flags.push("target");
  if (variable.value) flags.push("value");
  return flags.length > 0 ? flags : undefined;
}

/** Emits the `hlfir.declare` of a variable. `memref` is an address, a descriptor, or the address of a descriptor. */
export function declare(
  cx: Context,
  variable: model.Variable,
  memref: Value,
  { extents, lowers = [], length }: Bounded,
  extras?: Extras,
): Value {
  const shape = fir.isBox(memref.type) ? entities.makeShift(cx, lowers) : entities.makeShape(cx, extents, lowers);
  const fields = { memref, shape, typeparams: length && [length], uniq_name: entityName(variable) };
  return cx.builder.value(hlfir.DeclareOp, { ...fields, fortran_attrs: flagsOf(variable), ...extras });
}

/** Declares a name for another variable, with the same extents and length, and by default the same lower bounds. */
export function declareAlias(
  cx: Context,
  variable: model.Variable,
  entity: Value,
  contiguous: boolean,
  given?: readonly Value[],
): Value {
  if (fir.isBoxAddress(entity.type) || entities.rankOf(entity) < 0)
    return declare(cx, variable, entity, { extents: [] });
  const lowers = given ?? entities.lowerBoundsOf(cx, entity);
  const length = entities.isString(entity) ? entities.lengthOf(cx, entity) : undefined;
  if (fir.isBox(entity.type) && (!contiguous || entities.isPolymorphicEntity(entity))) {
    const plain = descriptorOf(fir.dataType(entity.type), entities.isPolymorphicEntity(entity));
    return declare(cx, variable, convert(cx, entity, plain), { extents: [], lowers, length });
  }
  const memref = convert(cx, entities.addressOf(cx, entity), fir.ref(fir.dataType(entity.type)));
  return declare(cx, variable, memref, { extents: entities.extentsOf(cx, entity), lowers, length });
}

/** Declares a variable again, in other memory. */
export function redeclare(cx: Context, original: Value, replacement: Value): Value {
  const op = original.definingOp;
  if (!op?.is(hlfir.DeclareOp)) return replacement;
  const { memref: before, shape, typeparams, uniq_name, fortran_attrs } = op.fields;
  const described = fir.isBox(before.type);
  const optional = fortran_attrs?.includes("optional") && fir.isBox(replacement.type) && !described;
  const read = (): Value => convert(cx, described ? replacement : entities.addressOf(cx, replacement), before.type);
  const memref = optional
    ? fir.choose(cx.builder, entities.isPresent(cx, replacement), read, (type) => entities.absent(cx, type))
    : read();
  return cx.builder.value(hlfir.DeclareOp, { memref, shape, typeparams, uniq_name, fortran_attrs });
}

/** Stores an argument that was passed by value in memory. */
function spill(cx: Context, dummy: model.Variable, given: Value): Value {
  const memory = cx.alloca(cx.types.data(dummy));
  entities.storeTo(cx, given, model.isCAddress(dummy.type) ? fir.memberAddress(cx.builder, memory, 0) : memory);
  return memory;
}

function declareDescribed(cx: Context, dummy: model.Variable, box: Value, bounded: Bounded, extras?: Extras): Value {
  if (bounded.extents.length > 0) {
    // A polymorphic array of explicit shape. It is contiguous, so it can take any shape.
    const type = descriptorOf(cx.types.data(dummy), model.isPolymorphic(dummy.type));
    const shape = entities.makeShape(cx, bounded.extents, bounded.lowers);
    const reshape = (): Value => cx.builder.value(fir.ReboxOp, { box, shape }, type);
    const shaped = dummy.optional
      ? fir.choose(cx.builder, entities.isPresent(cx, box), reshape, () => entities.absent(cx, type))
      : reshape();
    return declare(cx, dummy, shaped, bounded, extras);
  }
  if (!dummy.contiguous || dummy.optional || dummy.form !== "assumed-shape" || entities.isPolymorphicEntity(box)) {
    return declare(cx, dummy, box, bounded, extras);
  }
  // Without the descriptor, the optimizer knows the strides.
  const length = bounded.length ?? (entities.isString(box) ? entities.lengthOf(cx, box) : undefined);
  const dense = { extents: entities.extentsOf(cx, box), lowers: bounded.lowers, length };
  return declare(cx, dummy, entities.addressOf(cx, box), dense, extras);
}

/** Declares a dummy argument, given the value that was passed for it. */
export function declareDummy(
  cx: Context,
  dummy: model.Variable,
  given: Value,
  extras?: Extras,
  bounded = declaredDimensions(cx, dummy),
): Value {
  if (dummy.type.category === "procedure" && !dummy.pointer) return unpackProcedure(cx, given);
  if (dummy.pointer || dummy.allocatable) return declare(cx, dummy, given, bounded, extras);
  if (fir.isBox(given.type)) return declareDescribed(cx, dummy, given, bounded, extras);
  const inRegister =
    !entities.isVariable(given) || (model.isCAddress(dummy.type) && !fir.elementType(given.type).is(fir.RecordType));
  let memory = inRegister && !given.type.is(hlfir.ExprType) ? spill(cx, dummy, given) : toVariable(cx, given);
  let { length } = bounded;
  if (memory.type.is(fir.BoxCharType)) {
    const [address, passed] = cx.builder.create(fir.UnboxCharOp, { boxchar: memory }).results;
    memory = address;
    length ??= passed;
  } else if (dummy.type.category === "character") length ??= entities.lengthOf(cx, memory);
  const memref = convert(cx, memory, fir.ref(cx.types.data(dummy)));
  // A structure that is passed by value is not marked as a dummy argument, or Flang would assume that storing it in its
  // local copy cannot change it.
  return declare(cx, dummy, memref, { ...bounded, length }, given.type.is(fir.RecordType) ? undefined : extras);
}
