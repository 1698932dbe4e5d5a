/**
 * Gives a C or C++ kernel what `restrict` would. The pointers that it loads from structures become parameters, and the host checks
 * at each launch that all of its pointers lead into different blocks of the device's memory.
 *
 *     %p = llvm.load %this[0, 3]      ->     acc.compute_region ins(..., %p = <what the runtime has attached there>)
 */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { isPrivatizing, trace } from "../../analysis/accesses.ts";
import { Effects } from "../../analysis/effects.ts";
import { inputFor } from "../../analysis/origins.ts";
import { storeWord } from "../data/operands.ts";
import { Separation } from "../device/aliasing.ts";
import { USUALLY_HOST_VALUE } from "../device/by-value.ts";
import { HostValues, type Kernel } from "../device/host-values.ts";
import type { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { parameterFor } from "./plan.ts";
import { keepGeneralVersion } from "./versions.ts";

export interface NoAliasVersion {
  /** A copy of the original kernel. */
  readonly general: Kernel;
  /** The effects of the rewritten kernel. */
  readonly memory: Effects;
  readonly separation: Separation;
}

/**
 * Creates the version whose pointers do not alias, if it would be faster. `keepsPointers` says that no device code in
 * the module changes a pointer in mapped data.
 */
export function versionOnAliasing(
  kernel: Kernel,
  memory: Effects,
  runtime: Runtime,
  keepsPointers: boolean,
): NoAliasVersion | undefined {
  const choices = kernel.collect(scf.IfOp).filter(({ attributes }) => attributes?.has(USUALLY_HOST_VALUE));
  const compared = new Set(choices.flatMap(({ fields }) => fields.condition.producer.operands));
  const pointers = kernel.body.arguments.filter(
    (each) => each.type === llvm.ptr && each.firstUse && !compared.has(each),
  );
  const mapped = pointers.filter(isMapped);
  const families = new Set(pointers.map((pointer) => memory.origins.of(pointer).family));
  if (mapped.length === 0 || families.size < pointers.length) return undefined;
  const builder = Builder.before(kernel);
  const values = new HostValues(kernel, builder, { runtime, keepsPointers });
  const members = [...kernel.collect(llvm.LoadOp), ...choices].filter((op) => isMember(op.untyped, values));
  if (members.length === 0 && !gainsFromNoAlias(kernel, memory, mapped)) return undefined;

  const onHost = members.map(({ result }) => values.compute(result, "described"));
  const checked = [...new Set([...mapped.flatMap((parameter) => inputFor(parameter) ?? []), ...onHost])];
  const words = llvm.alloca(stackOf(kernel), llvm.arrayType(checked.length, llvm.ptr));
  checked.forEach((pointer, at) => storeWord(builder, words, at, pointer));
  const areApart = new Integers(builder).compare(
    "ne",
    runtime.call(builder, "__acc_are_apart", [words, checked.length]),
    0,
  );
  const general = keepGeneralVersion(kernel, [...values.conditions, areApart]);
  members.forEach((load, at) => load.replaceWith([parameterFor(kernel, onHost[at])]));
  const after = new Effects(memory.symbols);
  const apart = checked.map((input) => parameterFor(kernel, input));
  return { general, memory: after, separation: new Separation(kernel, after, { apart }) };
}

/** Whether a parameter's value comes from the runtime, and so points into a block that the runtime knows. */
function isMapped(parameter: Value): boolean {
  const entry = inputFor(parameter)?.definingOp;
  return acc.isEntryOp(entry) && entry.definition !== acc.entryOps.deviceptr && !isPrivatizing(entry.untyped);
}

/**
 * Whether an op loads a pointer from a structure. The choice between a pointer and its device copy counts too, but the
 * load of that copy does not.
 */
function isMember(op: Operation, values: HostValues): boolean {
  if (op.resultCount !== 1 || op.result.type !== llvm.ptr || op.parentOp.attributes?.has(USUALLY_HOST_VALUE))
    return false;
  const isLocal = trace(op.operands[0]).root.definingOp?.has("alloca") === true;
  return !isLocal && values.has(op.result, "described");
}

/**
 * Whether knowing that the pointers do not alias can help. In a kernel that only loads and then stores once, no access
 * could be reordered.
 */
function gainsFromNoAlias(kernel: Kernel, memory: Effects, mapped: readonly Value[]): boolean {
  const before = new Separation(kernel, memory);
  const after = new Separation(kernel, memory, { apart: mapped });
  const writes = memory
    .within(kernel)
    .filter((effect) => effect.writes && !(effect.address && memory.isLocal(effect, kernel)));
  const isRepeated = (op: Operation): boolean => {
    const loop = op.closest((outer) => outer.has("loop"));
    return loop?.closest((outer) => outer !== loop && outer.has("loop") && kernel.contains(outer)) !== undefined;
  };
  const isSimple = writes.length < 2 && !writes.some(({ op }) => isRepeated(op));
  return !isSimple && after.factCount() > before.factCount();
}
