/** How shared code handles variables in FIR and HLFIR. */
import * as fir from "../../dialects/fir/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { Host, VariableCategory } from "../host.ts";
import { storageOf } from "./storage.ts";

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

export const firHost: Host = {
  owns: (type) => fir.isAddress(type) || fir.isBox(type),
  variableType: ({ type }) => (fir.isBox(type) ? type : fir.unwrap(type)),
  category,
  allocate: (builder, in_type) => builder.value(fir.AllocaOp, { in_type }),
  load: fir.load,
  store: fir.store,
  storage: (variable, _, rank) => storageOf(variable, rank),
};
