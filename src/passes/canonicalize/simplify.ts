/** Applies patterns until none applies, erases what is unused, and keeps one of each constant at a function's start. */
import type { OpDefinition } from "../../ir/definition.ts";
import type { Block, Operation } from "../../ir/operation.ts";
import { shapeOf } from "../analysis/variables.ts";
import { opsWithin } from "../rewrite.ts";

/**
 * Rewrite patterns, keyed by the definition of the op that each applies to. A pattern returns whether it changed
 * anything.
 */
export type Patterns = ReadonlyMap<unknown, (op: Operation) => boolean>;
export type Pattern = readonly [definition: unknown, apply: (op: Operation) => boolean];

export function pattern<F>(definition: OpDefinition<F>, apply: (op: Operation<NoInfer<F>>) => boolean): Pattern {
  return [definition, (op) => op.is(definition) && apply(op)];
}

export function simplify(root: Operation, patterns: Patterns = new Map()): void {
  for (let changed = true; changed;) {
    changed = false;
    shareConstants(root);
    const ops = opsWithin(root);
    for (const op of ops) {
      const apply = patterns.get(op.definition);
      if (apply && root.contains(op) && apply(op)) changed = true;
    }
    for (const op of ops.reverse()) {
      if (!op.block || !isRemovable(op) || op.results.some(({ firstUse }) => firstUse)) continue;
      op.erase();
      changed = true;
    }
  }
}

/** Cleans up the functions that hold these ops, as upstream's pattern driver does after a rewrite. */
export function tidyFunctionsOf(ops: readonly Operation[]): void {
  const isFunction = (op: Operation): boolean => op.has("function");
  for (const procedure of new Set(ops.map((op) => (isFunction(op) ? op : op.closest(isFunction))))) {
    if (procedure) simplify(procedure);
  }
}

function isRemovable(op: Operation): boolean {
  if (op.has("terminator")) return false;
  return op.regions.length === 0 && (op.has("pure") || op.has("alloca") || op.has("removable"));
}

function isConstant(op: Operation): boolean {
  return op.definition.spec.integerValue !== undefined && op.uses.length === 0 && !op.attributes;
}

function shareConstants(owner: Operation): void {
  for (const region of owner.regions) {
    const known = new Map<string, Operation>();
    const shared = new Set<Operation | undefined>();
    const entry: Block = region.blocks[0];
    const visit = (op: Operation): "skip" | void => {
      if (op.has("isolated") || (op.has("unknown") && op.regions.length > 0)) {
        shareConstants(op);
        return "skip";
      }
      if (!isConstant(op)) return;
      const key = shapeOf(op);
      const first = known.get(key);
      if (first) return op.replaceWith(first.results);
      known.set(key, op);
      shared.add(op);
      if (op.block !== entry || (op.previous && !shared.has(op.previous))) entry.insert(op, entry.first);
    };
    for (const op of region.blocks.flatMap((block) => block.ops)) if (visit(op) !== "skip") op.walk(visit);
  }
}
