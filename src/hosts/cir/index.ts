/** What shared code needs of CIR. */
import type { ReductionOperator } from "../../dialects/acc/attributes.ts";
import * as cir from "../../dialects/cir/index.ts";
import { Integers } from "../../dialects/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { known } from "../../source/invariant.ts";
import { countedBounds, flatStorage, type FlatMemory, type Parts } from "../flat-storage.ts";
import type { Host, Identity } from "../host.ts";

function identityOf(builder: Builder, identity: Identity, type: Type): Value {
  if (identity !== "least" && identity !== "greatest") {
    return cir.number(builder, { zero: 0, false: 0, one: 1, true: 1, allBits: -1 }[identity], type);
  }
  const least = identity === "least";
  if (cir.floatFormat(type)) return cir.number(builder, least ? -Infinity : Infinity, type);
  const { signed, width } = type.as(cir.IntType) ?? { signed: false, width: 1 };
  const lowest = signed ? -(1n << BigInt(width - 1)) : 0n;
  return cir.number(builder, least ? lowest : lowest - 1n, type);
}

const operators = { add: "add", mul: "mul", iand: "and", ior: "or", xor: "xor" } as const;

function combine(builder: Builder, operator: ReductionOperator, left: Value, right: Value): Value {
  const { type } = left;
  const working = (via: Type): Value[] => [left, right].map((value) => cir.convert(builder, value, via));
  if (operator === "land" || operator === "lor" || operator === "eqv" || operator === "neqv") {
    const [a, b] = working(cir.bool);
    const truth =
      operator === "eqv" || operator === "neqv"
        ? cir.compare(builder, operator === "eqv" ? "eq" : "ne", a, b)
        : cir.binary(builder, operator === "land" ? "and" : "or", a, b);
    return cir.convert(builder, truth, type);
  }
  if (operator === "max" || operator === "min") {
    return cir.select(builder, cir.compare(builder, operator === "max" ? "gt" : "lt", right, left), right, left);
  }
  const [a, b] = working(type === cir.bool ? cir.s32i : type);
  const result = cir.binary(builder, operators[operator], a, b);
  if (result.definingOp?.is(cir.ComplexMulOp)) result.definingOp.set({ range: "improved" });
  return cir.convert(builder, result, type);
}

function partsOf(type: Type): Parts {
  if (type.is(cir.ArrayType)) return { kind: "array", ...type.params };
  if (!type.is(cir.RecordType)) {
    return {
      kind: "scalar",
      scalar: { type, identity: (builder, identity) => identityOf(builder, identity, type), combine },
    };
  }
  const { tag, members = [] } = type.params;
  const placed = members.map((member, at) => ({ type: member, offset: cir.memberOffset(type, at) }));
  return { kind: "record", members: tag === "union" ? [] : placed.filter((member) => !cir.isPadding(member.type)) };
}

function nameOf(type: Type): string {
  if (type.is(cir.PointerType)) return `ptr.${nameOf(type.params)}`;
  if (type.is(cir.ArrayType)) return `${type.params.count}x${nameOf(type.params.element)}`;
  if (type.is(cir.ComplexType)) return `complex.${nameOf(type.params)}`;
  if (type.is(cir.RecordType)) return `rec_${type.params.name}`;
  if (type.is(cir.FunctionType)) {
    const { inputs, result = cir.voidType, variadic } = type.params;
    return `func${inputs.length}${variadic ? "v" : ""}.${[result, ...inputs].map(nameOf).join(".")}`;
  }
  return type.kind.spec.alias?.(type.params) ?? known(/\w+(?=<|$)/.exec(typeText(type))?.[0], "the name of a type");
}

function fromI64(builder: Builder, value: Value, type: Type): Value {
  const known = value.constant;
  return known === undefined ? cir.fromBuiltin(builder, value, type) : cir.number(builder, known, type);
}

export const cirFlatMemory: FlatMemory = {
  nameOf,
  partsOf,
  sizeOf: cir.sizeOf,
  pointerTo: cir.pointerTo,
  allocate: (builder, allocaType, alignment) =>
    builder.value(cir.AllocaOp, { allocaType, name: "openacc.private", alignment }),
  load: (builder, addr, type) => builder.value(cir.LoadOp, { addr, may_alias: true }, type),
  store: (builder, value, addr) => void builder.create(cir.StoreOp, { value, addr, may_alias: true }),
  advance(builder, address, bytes, pointer) {
    const offset = typeof bytes === "object" ? fromI64(builder, bytes, cir.s64i) : Number(bytes);
    return cir.atOffset(builder, address, offset, cir.targetOf(pointer), true);
  },
  allocateHeap: (builder, bytes) => builder.value(cir.MallocOp, { size: fromI64(builder, bytes, cir.u64i) }),
  free: (builder, address) => void builder.create(cir.FreeOp, { ptr: cir.convert(builder, address, cir.voidPointer) }),
  copyBytes: (builder, dst, src, bytes) =>
    void builder.create(cir.MemcpyOp, { dst, src, len: fromI64(builder, bytes, cir.u64i) }),
};

/** The length of a variable-length array. */
function dynamicCount(variable: Value): Value | undefined {
  const op = variable.definingOp;
  return op?.is(cir.AllocaOp) ? op.fields.dynAllocSize : undefined;
}

export const cirHost: Host = {
  owns: (type) => type.is(cir.PointerType),
  variableType({ type }) {
    const target = type.as(cir.PointerType);
    return target === cir.voidType || target?.is(cir.FunctionType) ? undefined : target;
  },
  category(variable, varType) {
    if (varType.kind === cir.ArrayType || dynamicCount(variable)) return "array";
    if (varType.kind === cir.RecordType) return "composite";
    return varType.kind === cir.PointerType ? "pointer" : "scalar";
  },
  variableName({ definingOp: op }) {
    return op?.is(cir.AllocaOp) || op?.is(cir.GetGlobalOp) ? op.fields.name : undefined;
  },
  wholeBounds(builder, variable, varType) {
    const count = dynamicCount(variable);
    if (!count) return varType.as(cir.ArrayType)?.count === 0 ? undefined : [];
    return countedBounds(builder, new Integers(builder).of(cir.toBuiltin(builder, count)), cir.sizeOf(varType));
  },
  allocate: cirFlatMemory.allocate,
  load: cirFlatMemory.load,
  store: cirFlatMemory.store,
  storage: ({ type: pointer }, type, rank) =>
    flatStorage(cirFlatMemory, { pointer, type, indirect: new Array<boolean>(rank).fill(false) }),
};
