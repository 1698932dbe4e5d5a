/**
 * Decides whether device code may change a pointer in mapped data. If none does, the host knows where each one points.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { WITHOUT_POINTERS } from "../../../hosts/flat-storage.ts";
import type { Type } from "../../../ir/entity.ts";
import { isInteger, operandIn } from "../../../ir/meaning.ts";
import type { Operation } from "../../../ir/operation.ts";
import { FloatType } from "../../../ir/types.ts";
import { trace } from "../../analysis/accesses.ts";
import { libraryCallee } from "../../analysis/callees.ts";
import type { Effect, Effects, PlacedEffect } from "../../analysis/effects.ts";
import { inputFor } from "../../analysis/origins.ts";

function holdsPointer(type: Type, outer: readonly Type[] = []): boolean {
  if (fir.isBox(type) && fir.unwrap(type).is(fir.PointerType)) return true;
  const element = fir.elementType(type);
  const members = outer.includes(element) ? [] : (element.as(fir.RecordType)?.members ?? []);
  return members.some((member) => holdsPointer(member.type, [...outer, element]));
}

/**
 * Whether a store in C may change a pointer. Any bytes may be part of one, unless the type of the access or of its
 * variable rules that out.
 */
function mayStorePointer({ op, address, typeClass }: PlacedEffect): boolean {
  if (op.attributes?.has(WITHOUT_POINTERS)) return false;
  const type = op.is(acc.AtomicUpdateOp) ? op.body.arguments[0].type : operandIn(op, "stored")?.type;
  if (!type || !(isInteger(type) || type.is(FloatType))) return true;
  const isOfClause = op.has("atomic") || op.closest((outer) => outer.is(acc.ReductionCombineOp)) !== undefined;
  const variable = trace(inputFor(address) ?? address).mappings.at(0);
  return (
    typeClass === undefined &&
    !isOfClause &&
    !(variable?.fields.varType === type && variable.fields.bounds.length === 0)
  );
}

/** Whether code may change a pointer in mapped data. With `calls`, the effects of its callees count too. */
export function mayMovePointers(code: Operation, memory: Effects, calls: boolean): boolean {
  const mayMove = (effect: Effect): boolean => {
    const isCall = effect.op.definition.roles.callee !== undefined;
    const isOfLibrary = libraryCallee(effect.op, memory.symbols) !== undefined;
    if (!effect.writes || (isCall && !calls && !isOfLibrary)) return false;
    if (!effect.address) return isCall && !isOfLibrary;
    const { type } = effect.address;
    if (memory.isLocal(effect, code)) return false;
    if (type === llvm.ptr) return mayStorePointer(effect);
    if (isOfLibrary || !(fir.isAddress(type) || fir.isBox(type))) return false;
    return holdsPointer(fir.isBoxAddress(type) ? fir.unwrap(type) : fir.elementType(type));
  };
  return memory.within(code).some(mayMove);
}
