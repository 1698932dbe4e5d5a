/**
 * Puts the code of recipes where private, firstprivate and reduction clauses are.
 *
 *                                                         %d = acc.copyin varPtr(%x)
 *     %r = acc.reduction varPtr(%x) recipe(@add)          acc.parallel dataOperands(%d) {
 *     acc.parallel reduction(%r) {                 ->       %r = acc.reduction_init %d <add> { ... }
 *       ...                                                 ...
 *     }                                                     acc.reduction_combine_region %r into %d { ... }
 */
import * as acc from "../../dialects/acc/index.ts";
import type { EntryOp, ParDim } from "../../dialects/acc/index.ts";
import { Integers } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as scf from "../../dialects/scf.ts";
import { memoryOf } from "../../hosts/index.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import type { OpOf } from "../../ir/definition.ts";
import { nameOf, spanOf, symbolsOf } from "../../ir/module.ts";
import { typesOf, type Operation, type Region, type Value } from "../../ir/operation.ts";
import { index } from "../../ir/types.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { isDefinedWithin, isPrivateStorage } from "../analysis/accesses.ts";
import { boundsQueries } from "../analysis/bounds.ts";
import { computeConstructs } from "../analysis/device-code.ts";
import { usesFromOutside } from "../analysis/variables.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { definePass } from "../pass.ts";
import { appendOperands, exitsOf, inlineRegion, replaceUsesWithin } from "../rewrite.ts";
import { hasOneThread } from "./device/as-written.ts";
import { describeCopy } from "./device/debugging.ts";
import { bodiesOf, dimsOf, isThreadDim, setDims } from "./dimensions.ts";
import { Levels } from "./schedule/levels.ts";

/** This attribute marks a recipe whose copy is on the stack and has a varying size. */
export const GROWS_STACK = "acc.grows_stack";

/** A construct that may have private, firstprivate and reduction clauses. */
type Construct = acc.ComputeOp | OpOf<typeof acc.LoopOp>;

export const recipeMaterialization = definePass("acc-recipe-materialization", {
  summary: "Replaces `private`, `firstprivate` and `reduction` clauses with the code of their recipes.",
  description: `A compute construct's \`firstprivate\` starts from an \`acc.firstprivate_map\`. A reduction becomes an
\`acc.reduction_init\` and an \`acc.reduction_combine_region\`, whose \`acc.par_dims\` say whose copies are combined.`,
  run(module, { diagnostics }) {
    const [constructs, symbols] = [constructsIn(module), symbolsOf(module)];
    for (const construct of constructs.filter(acc.isComputeOp)) mapWhatRecipesRead(construct, symbols);
    const levels = new Levels("none", symbols);
    const hasGangs = (construct: acc.ComputeOp): boolean => !hasOneThread(construct, levels);
    materializeRecipes(constructs, symbols, diagnostics, { hasGangs });
    // A compute construct may not have an `acc.firstprivate_map` operand, though the kernel environment that it becomes
    // does.
    for (const { untyped, fields } of computeConstructs(module)) {
      untyped.set({ dataClauseOperands: fields.dataClauseOperands.filter((value) => !isFirstValue(value)) });
    }
    eraseUnusedRecipes(module);
  },
});

/** Maps the original of each private variable whose recipe reads it, for example to find its size. */
function mapWhatRecipesRead(construct: acc.ComputeOp, symbols: ReadonlyMap<string, Operation>): void {
  for (const entry of entriesOf(construct.fields.privateOperands)) {
    const regions = symbols.get(entry.fields.recipe ?? "")?.regions ?? [];
    const isRead = regions.some(({ blocks }) => blocks[0]?.arguments[0]?.firstUse);
    if (!isRead || acc.isEntryOp(entry.fields.var.definingOp) || isDefinedWithin(entry.fields.var, construct)) continue;
    const original = entry.fields.var;
    if (!entry.result.firstUse) replaceUsesWithin(construct, new Map([[original, entry.result]]));
    entry.set({ var: mapFirstValue(construct, entry) });
  }
}

function isFirstValue({ definingOp }: Value): boolean {
  return definingOp?.definition === acc.entryOps.firstprivate_map;
}

function isConstruct(op: Operation): op is Construct {
  return acc.isComputeOp(op) || op.is(acc.LoopOp);
}

/** Returns the compute and loop constructs within an op, outer before inner. */
export function constructsIn(root: Operation): Construct[] {
  const constructs: Construct[] = [];
  root.walkDialect("acc", (op) => {
    if (isConstruct(op)) constructs.push(op);
  });
  return constructs;
}

/** Requests MLIR's form of a compute construct's reduction, in which the ops carry the construct's gang dimension. */
interface UpstreamForm {
  hasGangs(construct: acc.ComputeOp): boolean;
}

export function materializeRecipes(
  ops: readonly Operation[],
  symbols: ReadonlyMap<string, Operation>,
  diagnostics: Diagnostics,
  upstream?: UpstreamForm,
): void {
  const constructs = ops.filter(isConstruct);
  for (const construct of ops.filter(acc.isComputeOp)) {
    // The dialect lets a construct have no block.
    if (!construct.body) {
      const builder = new Builder(construct.regions[0].append(), undefined, construct.location);
      if (construct.is(acc.KernelsOp)) builder.create(acc.TerminatorOp, {});
      else builder.create(acc.YieldOp, {});
    }
    mapReductionVariables(construct);
  }
  // A copy on the heap can be recognized as private only while its clause still exists, so this is decided first.
  const reductions = constructs.flatMap(({ fields }) => entriesOf(fields.reductionOperands));
  const intoShared = new Set(reductions.filter(({ fields }) => !isPrivateStorage(fields.var)));
  for (const construct of constructs) {
    const { privateOperands, firstprivateOperands, reductionOperands } = construct.fields;
    const entries = entriesOf([...privateOperands, ...firstprivateOperands, ...reductionOperands]);
    construct.untyped.set({ privateOperands: [], firstprivateOperands: [], reductionOperands: [] });
    if (acc.isComputeOp(construct)) {
      const held = construct.fields.dataClauseOperands;
      const loose = [...usesFromOutside(construct).keys()].filter(
        (value) => isFirstValue(value) && !held.includes(value),
      );
      appendOperands(construct, "dataClauseOperands", loose);
    }
    // Clang and Flang leave the original variable in the body, and expect the clause's copy to replace it.
    const unused = entries.filter(({ result }) => !result.firstUse);
    replaceUsesWithin(construct, new Map(unused.map(({ fields, result }) => [fields.var, result])));
    const dimsFor = (entry: EntryOp): ReductionDims => {
      if (upstream && acc.isComputeOp(construct)) {
        const gangs: ParDim[] = upstream.hasGangs(construct) ? ["block_x"] : [];
        return { copies: gangs, combined: gangs };
      }
      const threads = dimsOf(construct).filter(isThreadDim);
      return { copies: threads, combined: intoShared.has(entry) ? ["block_x", ...threads] : threads, owners: threads };
    };
    for (const entry of entries) {
      const recipe = symbols.get(entry.fields.recipe ?? "");
      if (!recipe) diagnostics.unsupported(spanOf(entry), `'${entry.name}' without a recipe`);
      else if (recipe.is(acc.ReductionRecipeOp)) materializeReduction(construct, entry, recipe, dimsFor(entry));
      else materializePrivate(construct, entry, recipe);
      if (recipe) entry.erase();
    }
  }
}

/** A compute construct's reduction implies `copy`, unless a data clause there names the variable (OpenACC 2.5.15). */
export function mapReductionVariables(construct: acc.ComputeOp): void {
  for (const reduction of entriesOf(construct.fields.reductionOperands)) {
    const { var: variable, varType, varPtrPtr, bounds, name } = reduction.fields;
    let mapped = entriesOf(construct.fields.dataClauseOperands).find(
      ({ fields, result }) => fields.var === variable || result === variable,
    )?.result;
    const before = Builder.before(construct);
    if (!mapped) {
      const shared = { var: variable, varType, bounds, name, implicit: true, dataClause: "acc_reduction" } as const;
      mapped = before.value(acc.entryOps.copyin, { ...shared, varPtrPtr });
      Builder.after(construct).create(acc.exitOps.copyout, { ...shared, accVar: mapped });
      appendOperands(construct, "dataClauseOperands", [mapped]);
    }
    before.insert(reduction);
    reduction.set({ var: mapped });
  }
}

export function eraseUnusedRecipes(module: Operation): void {
  const used = new Set<unknown>();
  module.walkDialect("acc", (op) => {
    if (acc.isEntryOp(op)) used.add(op.fields.recipe);
  });
  for (const op of module.body.ops) if (acc.isRecipeOp(op) && !used.has(nameOf(op))) op.erase();
}

/** The insertion points for a private copy: one for its start, and one for each of its ends. */
interface Lifetime {
  readonly scope: Operation;
  readonly start: Builder;
  readonly ends: readonly Builder[];
}

function inside(scope: Operation): Lifetime {
  const ends = exitsOf(scope.regions[0]).map((exit) => Builder.before(exit));
  return { scope, start: Builder.atStart(scope.body, scope.location), ends };
}

function around(loop: Operation): Lifetime {
  return { scope: loop, start: Builder.before(loop), ends: [Builder.after(loop)] };
}

/** Gives the ops that create and destroy a private copy the location of its clause. */
function locatedAt({ location }: EntryOp, lifetimes: readonly Lifetime[]): readonly Lifetime[] {
  for (const builder of lifetimes.flatMap(({ start, ends }) => [start, ...ends]))
    builder.location = location ?? builder.location;
  return lifetimes;
}

/** In a recipe, this `acc.var_name` marks an op that is to take the name of the variable. */
const NAME_PLACEHOLDER = acc.VarNameAttr.get("<acc.varname.placeholder>");

function nameAfter(op: Operation<unknown>, { fields: { name } }: EntryOp): void {
  if (name) op.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(name));
  else op.attributes?.delete(acc.VarNameAttr.name);
}

function saveStack(start: Builder, recipe: Operation): Value | undefined {
  return recipe.attributes?.has(GROWS_STACK) ? start.value(llvm.StackSaveOp, {}) : undefined;
}

function restoreStack(ends: readonly Builder[], ptr: Value | undefined): void {
  if (ptr) for (const end of ends) end.create(llvm.StackRestoreOp, { ptr });
}

/** Whether one copy serves all of a gang's iterations. Before scheduling, that is known only for a sequential loop. */
function sharesCopy(loop: OpOf<typeof acc.LoopOp>, hasFirstValue: boolean): boolean {
  if (loop.attributes?.has(acc.PAR_DIMS)) return !dimsOf(loop).some(isThreadDim);
  return hasFirstValue && !loop.fields.independent?.length;
}

/**
 * Emits the code of a `private` or `firstprivate` copy. A copy for each of a loop's own threads is created in the
 * loop's body.
 */
function materializePrivate(construct: Operation, entry: EntryOp, recipe: Operation): void {
  const isLoop = construct.is(acc.LoopOp);
  const isFirst = recipe.is(acc.FirstprivateRecipeOp);
  const compute = isLoop ? construct.closest(acc.isComputeOp) : construct;
  const isMapped = compute && ((isFirst && !isLoop) || needsHostComponents(entry, compute));
  const original = isMapped ? mapFirstValue(compute, entry) : entry.fields.var;
  const outside = construct.is(acc.LoopOp) && sharesCopy(construct, isFirst);
  const lifetimes = outside ? [around(construct)] : bodiesOf(construct).map(inside);
  for (const { scope, start, ends } of locatedAt(entry, lifetimes)) {
    const saved = saveStack(start, recipe);
    const [copy] = instantiate(start, recipe.regions[0], [original], entry);
    describeCopy(copy, entry.fields.var);
    if (copy.definingOp?.has("alloca") || copy.definingOp?.has("allocates")) nameAfter(copy.definingOp, entry);
    replaceUsesWithin(scope, new Map([[entry.result, copy]]));
    if (isFirst) instantiate(start, recipe.regions[1], [original, copy], entry);
    const destroy = recipe.regions[recipe.regions.length - 1];
    for (const end of ends) instantiate(end, destroy, [original, copy], entry);
    restoreStack(ends, saved);
  }
}

/**
 * Whether a copy needs the host's original. Even an uninitialized copy takes the bounds of its allocatable components
 * from it.
 */
function needsHostComponents({ fields: { var: variable } }: EntryOp, construct: Operation): boolean {
  const isHosts = !isDefinedWithin(variable, construct) && !acc.isEntryOp(variable.definingOp);
  return isHosts && memoryOf(variable)?.componentsOf?.(variable) !== undefined;
}

function mapFirstValue(construct: Operation, { fields }: EntryOp): Value {
  const bounds = fields.bounds.some((each) => isDefinedWithin(each, construct)) ? [] : fields.bounds;
  const mapped = Builder.before(construct).value(acc.entryOps.firstprivate_map, {
    ...fields,
    bounds,
    dataClause: "acc_firstprivate",
    recipe: undefined,
  });
  appendOperands(construct, "dataClauseOperands", [mapped]);
  return mapped;
}

interface ReductionDims {
  /** The dimensions in which each index has a copy of its own. */
  readonly copies: readonly ParDim[];
  /** The dimensions whose copies are combined into the original. */
  readonly combined: readonly ParDim[];
  /** If this is given, the copy is destroyed in an `scf.execute_region` that has these dimensions. */
  readonly owners?: readonly ParDim[];
}

function materializeReduction(
  construct: Operation,
  entry: EntryOp,
  recipe: OpOf<typeof acc.ReductionRecipeOp>,
  { copies, combined, owners }: ReductionDims,
): void {
  const original = entry.fields.var;
  const [init, combiner, destroy] = recipe.regions;
  const lifetimes = construct.is(acc.LoopOp) ? [around(construct)] : bodiesOf(construct).map(inside);
  for (const { scope, start, ends } of locatedAt(entry, lifetimes)) {
    const saved = saveStack(start, recipe);
    const made = start.create(acc.ReductionInitOp, {
      var: original,
      reductionOperator: recipe.fields.reductionOperator,
    });
    nameAfter(made, entry);
    setDims(made, copies);
    start.fill(made.regions[0], [], () => {
      const operands = instantiate(start, init, [original], entry);
      describeCopy(operands[0], original);
      start.create(acc.YieldOp, { operands });
    });
    replaceUsesWithin(scope, new Map([[entry.result, made.result]]));
    for (const end of ends) {
      const combine = end.create(acc.ReductionCombineOp, { destVar: original, srcVar: made.result });
      setDims(combine, combined);
      end.fill(combine.regions[0], [], () => {
        instantiate(end, combiner, [original, made.result], entry);
        end.create(acc.YieldOp, {});
      });
      if (!owners) instantiate(end, destroy, [original, made.result], entry);
      if (!owners || destroy.blocks.length === 0) continue;
      const dropping = end.create(scf.ExecuteRegionOp, {}, []);
      setDims(dropping, owners);
      end.fill(dropping.regions[0], [], () => {
        instantiate(end, destroy, [original, made.result], entry);
        end.create(scf.YieldOp, {});
      });
    }
    restoreStack(ends, saved);
  }
}

/** Clones one of a recipe's regions at the builder's position, and returns the values that it yields. */
function instantiate(builder: Builder, region: Region, variables: readonly Value[], entry: EntryOp): Value[] {
  if (region.blocks.length === 0) return [];
  const parameters = region.blocks[0].arguments;
  const given = [
    ...variables.slice(0, parameters.filter(({ type }) => type !== acc.boundsType).length),
    ...entry.fields.bounds,
  ];
  const body = new Cloner(new Map(parameters.map((parameter, at) => [parameter, given[at]]))).region(region);
  const wrapper = builder.create(scf.ExecuteRegionOp, {}, typesOf(exitsOf(body)[0]?.operands ?? []), [body]);
  wrapper.walk((op) => {
    op.location = builder.location;
    if (op.attributes?.get(acc.VarNameAttr.name) === NAME_PLACEHOLDER) nameAfter(op, entry);
    const query = boundsQueries.get(op.definition);
    const asked = query && op.operands[0].definingOp;
    if (query && asked?.is(acc.BoundsOp))
      op.replaceWith([query(new Integers(Builder.before(op), index), asked.fields)]);
  });
  // A temporary op uses the results, so that they can be found again after the wrapper is inlined.
  const holder = builder.create(scf.YieldOp, { results: wrapper.results });
  inlineRegion(wrapper);
  const results = holder.operands;
  holder.erase();
  return results;
}
