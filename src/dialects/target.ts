/** The CPU target that a module is for, which it states by a triple as Clang's and Flang's modules do. */
import { StringAttr } from "../ir/attributes.ts";
import type { Operation } from "../ir/operation.ts";
import { targetOfTriple, unstatedTarget, type CpuTarget } from "../source/cpu-targets.ts";
import { InputError } from "../source/diagnostic.ts";
import type { Span } from "../source/text.ts";

export const TRIPLE = "llvm.target_triple";

function statedTriple({ attributes }: Operation): string | undefined {
  return (attributes?.get(TRIPLE) ?? attributes?.get("cir.triple"))?.as(StringAttr);
}

export function targetOfModule(module: Operation): CpuTarget {
  return targetOfTriple(statedTriple(module) ?? "") ?? unstatedTarget;
}

/** Records a module's target, for `targetOfModule` to return. */
export function setTarget(module: Operation, target: CpuTarget): void {
  if (targetOfModule(module) !== target) module.setAttribute(TRIPLE, StringAttr.get(target.triple));
}

/**
 * Sets the target of a module that was parsed from `start`. A module that states another triple already has that
 * system's types.
 */
export function adoptTarget(module: Operation, target: CpuTarget, start: Span): void {
  const triple = statedTriple(module);
  if (triple !== undefined && targetOfTriple(triple) !== target)
    throw new InputError("unsupported", start, `this module is for ${triple}, and the target is ${target.name}`);
  setTarget(module, target);
}
