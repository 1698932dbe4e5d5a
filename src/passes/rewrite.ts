/** Searches and changes of the IR that several passes share. */
import * as scf from "../dialects/scf.ts";
import { Builder } from "../ir/builder.ts";
import type { Fields, OpDefinition } from "../ir/definition.ts";
import { operandsNamed } from "../ir/fields.ts";
import { typesOf, type Operation, type Region, type Value } from "../ir/operation.ts";
import { known } from "../source/invariant.ts";

/** Returns the ops within `root` that pass a test, outer before inner. */
export function opsWithin(root: Operation, test: (op: Operation) => unknown = () => true): Operation[] {
  const found: Operation[] = [];
  root.walk((op) => {
    if (test(op)) found.push(op);
  });
  return found;
}

/** Returns the ops within `root` that pass a test, without looking inside those. */
export function outermostOpsWithin(root: Operation, test: (op: Operation) => unknown): Operation[] {
  const found: Operation[] = [];
  root.walk((op) => {
    if (!test(op)) return undefined;
    found.push(op);
    return "skip";
  });
  return found;
}

/** Whether any op within `root` passes a test. */
export function containsOp(root: Operation, test: (op: Operation) => boolean): boolean {
  let found = false;
  root.walk((op) => {
    found ||= test(op);
    return found ? "skip" : undefined;
  });
  return found;
}

/** Returns the terminators that leave a region for the op around it. */
export function exitsOf(region: Region): Operation[] {
  return region.blocks.flatMap(({ terminator }) => (terminator?.has("yield") ? terminator : []));
}

/** Replaces an op with what one of its regions holds. Several blocks are kept in an `scf.execute_region`. */
export function inlineRegion(op: Operation, region: Region = op.regions[0]): void {
  const builder = Builder.before(op);
  const [first, second] = region.blocks;
  if (op.has("singleBlock") || (!second && (!first?.terminator || first.terminator.has("yield")))) {
    const results = first?.terminator?.operands ?? [];
    for (const inner of first?.ops ?? []) if (!inner.has("terminator")) builder.insert(inner);
    return op.replaceWith(results);
  }
  for (const exit of exitsOf(region)) replaceOp(exit, scf.YieldOp, { results: exit.operands });
  const wrapper = builder.create(scf.ExecuteRegionOp, {}, typesOf(op.results));
  wrapper.regions[0].take(region);
  op.replaceWith(wrapper.results);
}

/** Replaces an op with one of another kind, which takes over its result types, regions and attributes. */
export function replaceOp<F, I>(op: Operation, definition: OpDefinition<F, I>, fields: NoInfer<I>): Operation<F> {
  const created = Builder.before(op).create(definition, fields, typesOf(op.results));
  created.regions.forEach((region, position) => region.take(op.regions[position]));
  created.attributes = op.attributes;
  op.replaceWith(created.results);
  return created;
}

/** Replaces each use of a key of `replacements` inside an op's regions. */
export function replaceUsesWithin(owner: Operation, replacements: ReadonlyMap<Value, Value>): void {
  if (replacements.size === 0) return;
  owner.walk((op) => {
    for (const use of op.uses) {
      const replacement = replacements.get(use.value);
      if (replacement) use.set(replacement);
    }
  });
}

/** Adds operands to the end of a variadic field. */
export function appendOperands(op: Operation<Fields>, field: string, values: readonly Value[]): void {
  if (values.length > 0) op.set({ [field]: [...operandsNamed(op, field), ...values] });
}

/** Changes the symbol that a call or an address-of op refers to. */
export function setReferencedSymbol(op: Operation, name: string): void {
  const { callee, addressOf } = op.definition.roles;
  const field = known(callee ?? addressOf, "the field that names a symbol");
  op.set({ [field]: typeof op.fields[field] === "string" ? name : [name] });
}

/** Removes the attributes that a dialect has put on an op. */
export function dropAttributes({ attributes }: Operation, dialect: string): void {
  for (const key of attributes?.keys() ?? []) if (key.startsWith(`${dialect}.`)) attributes?.delete(key);
}

/** Returns the op itself if it is a function, or else the functions within it. */
export function functionsIn(root: Operation): Operation[] {
  if (root.has("function")) return [root];
  return root.has("symbolTable") ? root.body.ops.flatMap(functionsIn) : [];
}
