/** What shared code needs of the LLVM dialect. Its integers have no sign, and are taken to be signed. */
import * as acc from "../dialects/acc/index.ts";
import { Integers } from "../dialects/integers.ts";
import * as llvm from "../dialects/llvm/index.ts";
import { FloatAttr, TypeAttr } from "../ir/attributes.ts";
import type { Builder } from "../ir/builder.ts";
import type { Type } from "../ir/entity.ts";
import { nameOf, symbolsOf } from "../ir/module.ts";
import type { Operation, Value } from "../ir/operation.ts";
import { typeText } from "../ir/print-entities.ts";
import { FloatType, i1, i8, IntegerType, widthOf } from "../ir/types.ts";
import {
  asVarType,
  countedBounds,
  flatStorage,
  POINTER_VARIABLE,
  REFERENT,
  type FlatMemory,
  type Parts,
} from "./flat-storage.ts";
import type { Host, Identity } from "./host.ts";

/** C's records have names, so a pair of equal numbers without one is a complex number. */
function complexElement(type: Type): Type | undefined {
  const { name, packed, members = [] } = type.as(llvm.StructType) ?? {};
  const isPair = name === undefined && !packed && members.length === 2 && members[0] === members[1];
  return isPair && (members[0].kind === FloatType || members[0].kind === IntegerType) ? members[0] : undefined;
}

function number(builder: Builder, value: number | bigint, type: Type): Value {
  const element = complexElement(type);
  if (element) return llvm.aggregate(builder, [number(builder, value, element), number(builder, 0, element)], type);
  if (type.kind === IntegerType) return llvm.constant(builder, value, type);
  if (type.kind !== FloatType) return builder.value(llvm.ZeroOp, {}, type);
  return builder.value(llvm.ConstantOp, { value: FloatAttr.get({ value: Number(value), type }) }, type);
}

function identityOf(builder: Builder, identity: Identity, type: Type): Value {
  const limit = type.kind === IntegerType ? 1n << BigInt(widthOf(type) - 1) : undefined;
  const extremes = limit ? { least: -limit, greatest: limit - 1n } : { least: -Infinity, greatest: Infinity };
  return number(builder, { zero: 0, false: 0, one: 1, true: 1, allBits: -1, ...extremes }[identity], type);
}

function partsOfComplex(builder: Builder, container: Value): Value[] {
  return [0n, 1n].map((at) => builder.value(llvm.ExtractValueOp, { container, position: [at] }));
}

function apply(builder: Builder, name: keyof typeof llvm.binary, lhs: Value, rhs: Value): Value {
  const onFloats = lhs.type.kind === FloatType ? (`f${name}` as typeof name) : name;
  return builder.value(llvm.binary[onFloats] as llvm.BinaryOp, { lhs, rhs });
}

function truth(builder: Builder, lhs: Value): Value {
  if (complexElement(lhs.type)) {
    const [real, imaginary] = partsOfComplex(builder, lhs);
    return apply(builder, "or", truth(builder, real), truth(builder, imaginary));
  }
  const rhs = number(builder, 0, lhs.type);
  if (lhs.type.kind === FloatType) return builder.value(llvm.FCmpOp, { predicate: "une", lhs, rhs });
  return builder.value(llvm.ICmpOp, { predicate: "ne", lhs, rhs }, i1);
}

const arithmetic = { add: "add", mul: "mul", iand: "and", ior: "or", xor: "xor" } as const;
const logical = { land: "and", lor: "or", eqv: "xor", neqv: "xor" } as const;
const extrema = { max: [llvm.math.smax, llvm.math.maxnum], min: [llvm.math.smin, llvm.math.minnum] };

function combine(builder: Builder, operator: acc.ReductionOperator, left: Value, right: Value): Value {
  const { type } = left;
  if (operator === "land" || operator === "lor" || operator === "eqv" || operator === "neqv") {
    const condition = apply(builder, logical[operator], truth(builder, left), truth(builder, right));
    const [trueValue, falseValue] = (operator === "eqv" ? [0, 1] : [1, 0]).map((each) => number(builder, each, type));
    return builder.value(llvm.SelectOp, { condition, trueValue, falseValue });
  }
  if (operator === "max" || operator === "min") {
    const definition = extrema[operator][Number(type.kind === FloatType)] as typeof llvm.math.smax;
    return builder.value(definition, { args: [left, right] });
  }
  const operate = (lhs: Value, rhs: Value): Value => apply(builder, arithmetic[operator], lhs, rhs);
  if (!complexElement(type)) return operate(left, right);
  const [[a, b], [c, d]] = [partsOfComplex(builder, left), partsOfComplex(builder, right)];
  if (operator !== "mul") return llvm.aggregate(builder, [operate(a, c), operate(b, d)], type);
  const real = apply(builder, "sub", operate(a, c), operate(b, d));
  return llvm.aggregate(builder, [real, apply(builder, "add", operate(a, d), operate(b, c))], type);
}

function partsOf(type: Type): Parts {
  if (type.is(llvm.ArrayType)) return { kind: "array", ...type.params };
  if (!type.is(llvm.StructType) || complexElement(type)) {
    return {
      kind: "scalar",
      scalar: { type, identity: (builder, identity) => identityOf(builder, identity, type), combine },
    };
  }
  const offsets = llvm.layoutOf(type)?.offsets ?? [];
  return { kind: "record", members: offsets.map((offset, at) => ({ type: type.params.members![at], offset })) };
}

const symbolTables = new WeakMap<Operation, Map<string, Operation>>();

function lookUp(module: Operation, name: string): Operation | undefined {
  const known = symbolTables.get(module)?.get(name);
  if (known?.block === module.body && nameOf(known) === name) return known;
  symbolTables.set(module, symbolsOf(module));
  return symbolTables.get(module)!.get(name);
}

function moduleAround(op: Operation): Operation {
  return op.closest((each) => each.has("symbolTable"))!;
}

function callLibrary(builder: Builder, name: string, result: Type, value: Value): Value | undefined {
  const module = moduleAround(builder.block.region!.owner!);
  const type = llvm.functionType(result, [value.type]);
  return llvm.callLibrary(builder, module, lookUp(module, name), [name, type], [value]);
}

const sizeOf = (type: Type): number => llvm.layoutOf(type)?.size ?? 0;

/** A packed struct's type does not say what alignment its users assume. */
const AGGREGATE_ALIGNMENT = 16;

const memory: FlatMemory = {
  partsOf,
  sizeOf,
  nameOf: (type) =>
    `llvm.${typeText(type)
      .replace(/!llvm\.|[\s"]/g, "")
      .replace(/[<(,]/g, ".")
      .replace(/[>)]/g, "_")}`,
  pointerTo: () => llvm.ptr,
  allocate(builder, type) {
    const natural = partsOf(type).kind === "scalar" || llvm.layoutOf(type)!.alignment >= AGGREGATE_ALIGNMENT;
    return llvm.alloca(builder, type, natural ? undefined : AGGREGATE_ALIGNMENT);
  },
  load: (builder, addr, type) => builder.value(llvm.LoadOp, { addr }, type),
  store: (builder, value, addr) => void builder.create(llvm.StoreOp, { value, addr }),
  advance: (builder, address, bytes) =>
    bytes === 0 ? address : llvm.gep(builder, address, i8, [new Integers(builder).of(bytes)]),
  allocateHeap: (builder, bytes) => callLibrary(builder, "malloc", llvm.ptr, bytes)!,
  free: (builder, address) => void callLibrary(builder, "free", llvm.voidType, address),
  copyBytes: (builder, dst, src, len) => void builder.create(llvm.MemcpyOp, { dst, src, len }),
};

function globalAt({ definingOp: op }: Value): Operation | undefined {
  return op?.is(llvm.AddressOfOp) ? lookUp(moduleAround(op), op.fields.global_name) : undefined;
}

/** The length of an allocation of other than one value. */
function dynamicCount({ definingOp: op }: Value): Value | undefined {
  return op?.is(llvm.AllocaOp) && op.fields.arraySize.constant !== 1n ? op.fields.arraySize : undefined;
}

function storedType(variable: Value): Type | undefined {
  const op = variable.definingOp;
  const referent = op?.attributes?.get(REFERENT)?.as(TypeAttr);
  if (referent) return referent;
  if (op?.is(llvm.AllocaOp)) return op.fields.elem_type;
  if (acc.isEntryOp(op)) return op.fields.varType;
  const global = globalAt(variable);
  return global?.is(llvm.GlobalOp) ? global.fields.global_type : undefined;
}

export const llvmHost: Host = {
  owns: (type) => type.is(llvm.PointerType),
  variableType(variable) {
    const type = storedType(variable);
    return type && asVarType(type);
  },
  category(variable, varType) {
    if (dynamicCount(variable)) return "array";
    if (varType === POINTER_VARIABLE) return "pointer";
    const { kind } = partsOf(varType);
    return kind === "record" ? "composite" : kind;
  },
  variableName(variable) {
    const global = globalAt(variable);
    return global && (global.attributes?.get(acc.VarNameAttr.name)?.as(acc.VarNameAttr) ?? nameOf(global));
  },
  wholeBounds(builder, variable, varType) {
    const count = dynamicCount(variable);
    if (count) return countedBounds(builder, count, sizeOf(varType));
    return varType.as(llvm.ArrayType)?.count === 0 ? undefined : [];
  },
  allocate: memory.allocate,
  load: memory.load,
  store: memory.store,
  storage: ({ type: pointer }, type, rank) =>
    llvm.layoutOf(type) &&
    flatStorage(memory, {
      pointer,
      type: type === POINTER_VARIABLE ? llvm.ptr : type,
      indirect: new Array<boolean>(rank).fill(false),
    }),
};
