/** How far an access in the LLVM dialect reaches. Its pointers have no type, so that follows from the op and its address. */
import * as acc from "../../dialects/acc/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Type } from "../../ir/entity.ts";
import { loadedAddress, operandIn, type Step } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { i8 } from "../../ir/types.ts";

export function sizeOf(type: Type): number | undefined {
  return llvm.layoutOf(type)?.size;
}

function accessedType(op: Operation): Type | undefined {
  if (op.is(acc.AtomicReadOp)) return op.fields.element_type;
  if (op.is(acc.AtomicUpdateOp)) return op.body.arguments[0].type;
  if (op.is(llvm.AtomicRmwOp) || op.is(llvm.CmpXchgOp)) return op.fields.val.type;
  return loadedAddress(op) ? op.result.type : operandIn(op, "stored")?.type;
}

export function bytesAccessedBy(op: Operation): number | undefined {
  if (op.is(llvm.MemcpyOp) || op.is(llvm.MemmoveOp) || op.is(llvm.MemsetOp)) {
    const length = op.fields.len.constant;
    return length === undefined ? undefined : Number(length);
  }
  const type = accessedType(op);
  return type && sizeOf(type);
}

/**
 * C keeps a subscript within the array that it is applied to. An address that is moved in any other unit, as through a
 * cast, may go anywhere in the object. So may an access that is wider than the part that it starts in.
 */
export function confiningSteps(steps: readonly Step[], op: Operation): number {
  const types: (Type | undefined)[] = [];
  for (const [at, step] of steps.entries()) {
    if (at > 0 && !staysWithin(step, steps[at - 1], types[at - 1])) return 0;
    types.push(typeAfter(step));
  }
  const bytes = bytesAccessedBy(op) ?? Infinity;
  const last = types.at(-1);
  return last && bytes <= (sizeOf(last) ?? 0) ? steps.length : 0;
}

function typeAfter(step: Step): Type | undefined {
  if (step.kind === "offset") return step.unit;
  return step.kind === "member" ? step.record.as(llvm.StructType)?.members?.[Number(step.member)] : undefined;
}

function staysWithin(step: Step, previous: Step, part: Type | undefined): boolean {
  if (!part) return false;
  if (step.kind !== "offset") return step.kind === "member";
  if (step.unit === part && previous.kind === "offset") return true;
  for (let array = part.as(llvm.ArrayType); array; array = array.element.as(llvm.ArrayType)) {
    if (array.element === step.unit) return true;
  }
  const isZero = typeof step.count === "number" ? step.count === 0 : step.count.constant === 0n;
  return isZero && (sizeOf(step.unit) ?? Infinity) <= (sizeOf(part) ?? 0);
}

/** An access has a tag only under strict aliasing. One that names a scalar variable has none, and needs none. */
export function typeClassOf(op: Operation, _address: Value, variable: Value | undefined): Type | undefined {
  if (!op.is(llvm.LoadOp) && !op.is(llvm.StoreOp)) return undefined;
  const type = accessedType(op);
  const declared = variable?.definingOp;
  const isNamed = declared?.is(llvm.AllocaOp) && declared.fields.elem_type === type && !type.is(llvm.StructType);
  return type !== i8 && (op.fields.tbaa !== undefined || isNamed) ? type : undefined;
}
