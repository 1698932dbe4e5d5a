/** What shared code needs of the LLVM dialect. */
import * as acc from "../../dialects/acc/index.ts";
import { Integers } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { TypeAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import { nameOf, symbolsOf, tableOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { i8 } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { asVarType, countedBounds, flatStorage, POINTER_VARIABLE, REFERENT, valueTypeOf } from "../flat-storage.ts";
import type { FlatMemory, Parts } from "../flat-storage.ts";
import type { Host } from "../host.ts";
import { complexElement, scalarOf } from "./scalars.ts";

function partsOf(type: Type): Parts {
  if (type.is(llvm.ArrayType)) return { kind: "array", ...type.params };
  if (!type.is(llvm.StructType) || complexElement(type)) return { kind: "scalar", scalar: scalarOf(type) };
  const offsets = llvm.layoutOf(type)?.offsets ?? [];
  const { members = [] } = type.params;
  return { kind: "record", members: offsets.map((offset, at) => ({ type: members[at], offset })) };
}

const symbolTables = new WeakMap<Operation, Map<string, Operation>>();

function lookUp(module: Operation, name: string): Operation | undefined {
  const cached = symbolTables.get(module)?.get(name);
  if (cached?.block === module.body && nameOf(cached) === name) return cached;
  const symbols = symbolsOf(module);
  symbolTables.set(module, symbols);
  return symbols.get(name);
}

function callLibrary(builder: Builder, name: string, result: Type, value: Value): Value | undefined {
  const module = tableOf(known(builder.block.region?.owner, "the op around a block"));
  const type = llvm.functionType(result, [value.type]);
  return llvm.callLibrary(builder, module, lookUp(module, name), [name, type], [value]);
}

/** A packed struct's type does not say what alignment its users assume. */
const AGGREGATE_ALIGNMENT = 16;

const memory: FlatMemory = {
  partsOf,
  sizeOf: llvm.sizeOf,
  nameOf: (type) =>
    `llvm.${typeText(type)
      .replace(/!llvm\.|[\s"]/g, "")
      .replace(/[<(,]/g, ".")
      .replace(/[>)]/g, "_")}`,
  pointerTo: () => llvm.ptr,
  allocate(builder, type) {
    const natural =
      partsOf(type).kind === "scalar" ||
      known(llvm.layoutOf(type), "the layout of a variable").alignment >= AGGREGATE_ALIGNMENT;
    return llvm.alloca(builder, type, natural ? undefined : AGGREGATE_ALIGNMENT);
  },
  load: (builder, addr, type) => builder.value(llvm.LoadOp, { addr }, type),
  store: (builder, value, addr) => void builder.create(llvm.StoreOp, { value, addr }),
  advance: (builder, address, bytes) =>
    bytes === 0 ? address : llvm.gep(builder, address, i8, [new Integers(builder).of(bytes)]),
  allocateHeap: (builder, bytes) => known(callLibrary(builder, "malloc", llvm.ptr, bytes), "the result of 'malloc'"),
  free: (builder, address) => void callLibrary(builder, "free", llvm.voidType, address),
  copyBytes: (builder, dst, src, len) => void builder.create(llvm.MemcpyOp, { dst, src, len }),
};

function globalAt({ definingOp: op }: Value): Operation | undefined {
  return op?.is(llvm.AddressOfOp) ? lookUp(tableOf(op), op.fields.global_name) : undefined;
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
    if (count) return countedBounds(builder, count, llvm.sizeOf(varType));
    return varType.as(llvm.ArrayType)?.count === 0 ? undefined : [];
  },
  allocate: memory.allocate,
  load: memory.load,
  store: memory.store,
  storage: ({ type: pointer }, type, rank) =>
    llvm.layoutOf(type) &&
    flatStorage(memory, {
      pointer,
      type: valueTypeOf(type),
      indirect: new Array<boolean>(rank).fill(false),
    }),
};
