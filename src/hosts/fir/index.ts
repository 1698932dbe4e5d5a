/** How shared code handles variables in FIR and HLFIR. */
import * as acc from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import { index } from "../../ir/types.ts";
import type { Host, VariableCategory } from "../host.ts";
import { layoutOf } from "./layout.ts";
import { declarationOf, storageOf } from "./storage.ts";

/** A scalar is not a string, an allocatable, a pointer or a component (OpenACC 6, "Scalar"). */
function category(variable: Value): VariableCategory {
  const { type } = variable;
  const data = fir.dataType(type);
  if (data.is(fir.SequenceType)) return "array";
  if (data.is(fir.RecordType)) return "composite";
  const plain = type.is(fir.ReferenceType) && !fir.isBoxAddress(type) && !data.is(fir.CharacterType);
  return plain && !isPart(variable) ? "scalar" : "nonscalar";
}

function isPart(variable: Value): boolean {
  let op = variable.definingOp;
  while (op?.is(fir.ConvertOp)) op = op.fields.value.definingOp;
  return op?.definition.roles.partOf !== undefined;
}

/** The last part of a name such as `_QMmFsEx`. Flang's tags are capitals, and Fortran's names are in lower case. */
function variableName({ definingOp: op }: Value): string | undefined {
  const name = op?.fields.uniq_name ?? op?.fields.bindc_name ?? (op?.is(fir.AddrOfOp) ? op.fields.symbol : undefined);
  return typeof name === "string" && name !== "" ? name.replace(/^_Q.*[A-Z]/, "") : undefined;
}

/** An explicit-shape array has its extents in the shape that it was declared with. */
function wholeBounds(builder: Builder, variable: Value): readonly Value[] | undefined {
  const { type } = variable;
  const shape = declarationOf(variable)?.fields.shape?.definingOp;
  const last = shape?.is(fir.ShiftOp) ? undefined : shape?.operands.at(-1);
  if (last?.constant === -1n || last?.definingOp?.is(fir.AssumedSizeExtentOp)) return undefined;
  if (fir.isBox(type) || fir.isBoxAddress(type) || !fir.hasDynamicSize(type)) return [];
  if (fir.hasDynamicLength(type) || !(shape?.is(fir.ShapeOp) || shape?.is(fir.ShapeShiftOp))) return undefined;
  const shifted = shape.is(fir.ShapeShiftOp);
  const extents = shape.operands.filter((_, at) => !shifted || at % 2 === 1);
  const m = new fir.Arithmetic(builder);
  let stride = m.as(index, layoutOf(fir.elementType(type)).size);
  return extents.map((given, at) => {
    const extent = m.as(index, given);
    const startIdx = m.as(index, shifted ? shape.operands[2 * at] : 1);
    const range = { lowerbound: m.as(index, 0), upperbound: m.sub(extent, 1), extent, startIdx };
    const bounds = builder.value(acc.BoundsOp, { ...range, stride, strideInBytes: true });
    stride = m.mul(stride, extent);
    return bounds;
  });
}

function describe(builder: Builder, boxchar: Value): ReturnType<NonNullable<Host["describe"]>> {
  if (!boxchar.type.is(fir.BoxCharType)) return undefined;
  const [memref, len] = builder.create(fir.UnboxCharOp, { boxchar }).results;
  return {
    descriptor: builder.value(fir.EmboxOp, { memref, typeparams: [len] }, fir.box(fir.unwrap(memref.type))),
    restore: (inside, val) => inside.value(fir.EmboxCharOp, { memref: inside.value(fir.BoxAddrOp, { val }), len }),
  };
}

/** The intent of a pointer says nothing of its target. */
function isReadOnly(variable: Value): boolean {
  const flags = declarationOf(variable)?.fields.fortran_attrs ?? [];
  return flags.includes("intent_in") && !flags.includes("pointer");
}

export const firHost: Host = {
  owns: (type) => fir.isAddress(type) || fir.isBox(type),
  variableType: ({ type }) => (fir.isBox(type) ? type : fir.unwrap(type)),
  category,
  variableName,
  wholeBounds,
  describe,
  isReadOnly,
  allocate: (builder, in_type) => builder.value(fir.AllocaOp, { in_type }),
  load: fir.load,
  store: (builder, value, address) =>
    fir.store(builder, fir.convert(builder, value, fir.unwrap(address.type)), address),
  storage: (variable, _, rank) => storageOf(variable, rank),
};
