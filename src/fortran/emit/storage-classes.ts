/** Decides where a variable lives: in a global, in shared storage, or in memory of a fixed or a computed size. */
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";

/** A larger variable of the main program is not put on the stack. */
const LARGEST_IN_MAIN = 32;

export const inModule = ({ kind }: model.Scope): boolean => kind === "module" || kind === "submodule";

/**
 * Whether a variable lives in a global. The variables of the main program are all saved, so any of them may. Those that
 * its internal procedures use do, and then need no passing.
 */
export function isGlobal(variable: model.Variable): boolean {
  const { storage, scope, saved } = variable;
  if (variable.crayPointer) return false;
  if (storage) return isGlobalStorage(storage.block);
  if (saved || scope.kind !== "program" || variable.role !== "local") return saved;
  // Memory that it owns at the end would look like a leak if its descriptor were on the stack.
  if (scope.captured.has(variable) || variable.allocatable || variable.pointer) return true;
  const layout = model.entityLayout(variable);
  return layout !== undefined && layout.size > LARGEST_IN_MAIN;
}

export function isGlobalStorage({ kind, saved, scope, image }: model.StorageBlock): boolean {
  return kind === "common" || saved || image !== undefined || scope.kind === "program" || inModule(scope);
}

const overlapping = new WeakMap<model.StorageBlock, ReadonlySet<model.Variable>>();

/** Whether some other name covers part of a variable. */
export function isEquivalenced(variable: model.Variable): boolean {
  const block = variable.storage?.block;
  if (!block || block.kind === "equivalence") return block !== undefined;
  let shared = overlapping.get(block);
  if (!shared) {
    const found = new Set<model.Variable>();
    let furthest = { end: 0, member: variable };
    for (const member of block.members.toSorted((a, b) => a.storage.offset - b.storage.offset)) {
      if (member.storage.offset < furthest.end) found.add(member).add(furthest.member);
      const end =
        member.storage.offset + known(model.entityLayout(member), "the size of a member of a common block").size;
      if (end > furthest.end) furthest = { end, member };
    }
    shared = found;
    overlapping.set(block, shared);
  }
  return shared.has(variable);
}

/** Whether a variable's bounds and length are constant. */
export function hasStaticSize(variable: model.Variable): boolean {
  const { type, bounds } = variable;
  const constant = (expr: model.Expr | undefined): boolean => !expr || expr.kind === "constant";
  if (type.category === "character" && typeof type.length === "object") return false;
  return bounds.every(({ lower, upper }) => constant(lower) && constant(upper));
}
