/**
 * Computes on the host what a kernel will compute, to prepare its launch. An `exact` value follows from the kernel's arguments
 * alone. A `described` one may also follow from descriptors and pointers in the device's memory, and is exact if all of `conditions` hold.
 * A `guessed` one may take any data from the host's copy, and any loop's counter from a sample iteration.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { kernelHostOf, memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { isInteger, loadedAddress, mayTrap, operandIn } from "../../../ir/meaning.ts";
import { tableOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { ComplexType, FloatType, index, isPointerLike } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { remembered } from "../../../source/maps.ts";
import { accessesWithin, trace } from "../../analysis/accesses.ts";
import { inputFor } from "../../analysis/origins.ts";
import { addressedSymbol, isDescriptorAddress, isVariable, shapeOf, viewedRoot } from "../../analysis/variables.ts";
import { requireHost, requireMemory } from "../../host-access.ts";
import { countOf, levelsOf, type Parallel, type Steps } from "../loops.ts";
import type { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { USUALLY_HOST_VALUE } from "./by-value.ts";

export type Kernel = OpOf<typeof acc.ComputeRegionOp>;
export type Certainty = "exact" | "described" | "guessed";

/** How the host computes one value, from its own versions of the values in `from`. */
interface Recipe {
  readonly from: readonly Value[];
  readonly make: (given: readonly Value[]) => Value;
}

export interface HostOptions {
  /** Without a runtime, the device's memory is never read. */
  readonly runtime?: Runtime;
  /** Whether the kernel leaves the pointers in mapped data as they are. */
  readonly keepsPointers?: boolean;
  /** How far through each loop the sample iteration is, in 1024ths. */
  readonly sample?: number;
}

/** A longer chain of ops is not followed. */
const MOST_DEPTH = 100;

export class HostValues {
  /** The `i1` values that must all be true for the `described` values to be exact. */
  readonly conditions: Value[] = [];
  /** Whether a guess has read data at the sample iteration. */
  hasSampled = false;
  private readonly recipes: Record<Certainty, Map<Value, Recipe | undefined>> = {
    exact: new Map(),
    described: new Map(),
    guessed: new Map(),
  };
  private readonly made = new Map<Recipe, Value>();
  /** The results of the ops that have been emitted, so that an op with equal operands is emitted once. */
  private readonly byKey = new Map<string, readonly Value[]>();
  private readonly ids = new Map<Value, number>();
  private accesses: ReturnType<typeof accessesWithin> | undefined;
  private usesCounter = false;

  constructor(
    private readonly kernel: Kernel,
    private readonly builder: Builder,
    private readonly options: HostOptions = {},
  ) {}

  has(value: Value, certainty: Certainty): boolean {
    return this.recipeFor(value, certainty, 0) !== undefined;
  }

  /** Emits the host's version of a value. If the host cannot compute it, this emits nothing and returns undefined. */
  of(value: Value, certainty: Certainty): Value | undefined {
    return this.has(value, certainty) ? this.compute(value, certainty) : undefined;
  }

  /** Emits the host's version of a value for which `has` is true. */
  compute(value: Value, certainty: Certainty): Value {
    const recipe = known(this.recipeFor(value, certainty, 0), "the host's way to compute a value");
    return remembered(this.made, recipe, () => recipe.make(recipe.from.map((each) => this.compute(each, certainty))));
  }

  /** Emits the number of iterations of each of a loop's levels. */
  counts(loop: Parallel, certainty: Certainty): Value[] | undefined {
    if (!loop.operands.every((operand) => this.has(operand, certainty))) return undefined;
    return levelsOf(loop).map(({ start, end, step }) => {
      const onHost = {
        start: this.compute(start, certainty),
        end: this.compute(end, certainty),
        step: this.compute(step, certainty),
      };
      return countOf(this.builder, onHost);
    });
  }

  /** Emits a guess at the number of iterations of all of a loop's levels together. */
  iterations(loop: Parallel): Value | undefined {
    const math = new Integers(this.builder, index);
    return this.counts(loop, "guessed")?.reduce((product, count) => math.multiply(product, count));
  }

  private recipeFor(value: Value, certainty: Certainty, depth: number): Recipe | undefined {
    const recipes = this.recipes[certainty];
    if (recipes.has(value) || depth > MOST_DEPTH) return recipes.get(value);
    // This provisional answer ends the recursion for a variable that is assigned a value loaded from itself.
    recipes.set(value, undefined);
    const recipe = this.findRecipe(value, certainty);
    if (recipe?.from.every((each) => this.recipeFor(each, certainty, depth + 1))) recipes.set(value, recipe);
    return recipes.get(value);
  }

  private findRecipe(value: Value, certainty: Certainty): Recipe | undefined {
    const input = inputFor(value);
    if (input) return mayBeAbsentDescriptor(input) ? undefined : { from: [], make: () => input };
    const op = value.definingOp;
    if (!op) return certainty === "guessed" ? this.sampleOf(value) : undefined;
    if (op.attributes?.has(USUALLY_HOST_VALUE)) return this.usually(op, certainty);
    const address = loadedAddress(op);
    if (address) return this.loading(op, address, certainty);
    if (!isComputable(op)) return undefined;
    return { from: op.operands, make: (given) => this.repeat(op, given)[op.results.indexOf(value)] };
  }

  /**
   * Follows the choice between a host value and its device copy. A number often has such a copy, and a pointer seldom
   * does.
   */
  private usually(choice: Operation, certainty: Certainty): Recipe | undefined {
    const [usual] = choice.body.lastOp.operands;
    if (certainty === "guessed") return sameAs(usual);
    if (certainty === "exact" || usual.type !== llvm.ptr) return undefined;
    const make = ([condition, given]: readonly Value[]): Value => {
      this.conditions.push(condition);
      return given;
    };
    return { from: [choice.operands[0], usual], make };
  }

  private once(name: string, given: readonly Value[], make: () => readonly Value[]): readonly Value[] {
    for (const each of given) if (!this.ids.has(each)) this.ids.set(each, this.ids.size);
    const key = `${name}(${given.map((each) => this.ids.get(each)).join()})`;
    return remembered(this.byKey, key, make);
  }

  private repeat(op: Operation, given: readonly Value[]): readonly Value[] {
    return this.once(shapeOf(op), given, () => {
      const copy = new Cloner(new Map(op.operands.map((operand, at) => [operand, given[at]]))).op(op);
      this.builder.insert(copy);
      return copy.results;
    });
  }

  private sampleOf(counter: Value): Recipe | undefined {
    const loop = known(counter.block, "a counter's block").parentOp;
    const position = loop.body.arguments.indexOf(counter);
    let steps: Steps | undefined = loop.is(scf.ParallelOp) ? levelsOf(loop)[position] : undefined;
    if (loop.is(scf.ForOp))
      steps = { start: loop.fields.lowerBound, end: loop.fields.upperBound, step: loop.fields.step };
    if (!steps || position < 0 || !isInteger(counter.type)) return undefined;
    const make = ([start, end]: readonly Value[]): Value => {
      const math = new Integers(this.builder, index);
      this.usesCounter = true;
      const distance = math.divide(math.multiply(math.subtract(end, start), this.options.sample ?? 512), 1024);
      return new Integers(this.builder, counter.type).of(math.add(start, distance));
    };
    return { from: [steps.start, steps.end], make };
  }

  private loading(load: Operation, address: Value, certainty: Certainty): Recipe | undefined {
    const { root, whole } = trace(address);
    if (root.definingOp?.has("alloca")) return whole ? this.storedIn(root, load.result, certainty) : undefined;
    const source = viewedRoot(address);
    // The kernel receives a copy of such a descriptor, and the host has the original.
    if (inputFor(source) && isDescriptorAddress(source) && isDescriptorAddress(address)) {
      const isKept = certainty === "guessed" || !mayChange(source);
      return isKept ? { from: [address], make: (given) => this.repeat(load, given)[0] } : undefined;
    }
    const { type } = load.result;
    const isDescriptor = isDescriptorAddress(address);
    const { runtime } = this.options;
    if (!runtime || !(isDescriptor || isInteger(type) || isPointerLike(type))) return undefined;
    const isPointer = isDescriptor ? memoryOf(address)?.isAllocatable?.(address) !== true : type === llvm.ptr;
    const isKept = isPointer ? this.options.keepsPointers : isDescriptor;
    if (certainty === "exact" || (certainty === "described" && !isKept)) return undefined;
    const read = (given: Value): Value =>
      this.read(runtime, load, given, certainty === "guessed" ? undefined : isPointer);
    return { from: [address], make: (given) => this.once(certainty + shapeOf(load), given, () => [read(given[0])])[0] };
  }

  /** Follows a local variable to its value, if a single store sets it. */
  private storedIn(variable: Value, loaded: Value, certainty: Certainty): Recipe | undefined {
    this.accesses ??= accessesWithin(this.kernel);
    const isIgnored = (kind: string): boolean => kind === "read" || (certainty === "guessed" && kind === "update");
    const [store, ...others] = (this.accesses.get(variable) ?? []).filter(({ kind }) => !isIgnored(kind));
    const value = store?.kind === "write" && store.whole ? operandIn(store.op, "stored") : undefined;
    return others.length === 0 && value?.type === loaded.type ? sameAs(value) : undefined;
  }

  /** Emits a read of the device's memory through the runtime. `isPointer` is undefined for a guess. */
  private read(
    runtime: Runtime,
    { result: { type } }: Operation,
    address: Value,
    isPointer: boolean | undefined,
  ): Value {
    const { builder, kernel } = this;

    const [host, memory] = [requireHost(address), requireMemory(address)];
    const copy = host.allocate(stackOf(kernel), type);
    const size = kernelHostOf(tableOf(kernel)).sizeOf(type);
    const given = [memory.toPointer(builder, copy), memory.toPointer(builder, address), size];
    if (isPointer === undefined) {
      this.hasSampled ||= this.usesCounter;
      runtime.call(builder, "__acc_guess", given);
    } else {
      const isCertain = runtime.call(builder, "__acc_peek", [...given, Number(isPointer)]);
      this.conditions.push(new Integers(builder).compare("ne", isCertain, 0));
    }
    return host.load(builder, copy, type);
  }
}

function sameAs(value: Value): Recipe {
  return { from: [value], make: ([given]) => given };
}

function mayBeAbsentDescriptor(input: Value): boolean {
  const entry = input.definingOp;
  const variable = acc.isEntryOp(entry) ? entry.fields.var : input;
  const isDescribed = isDescriptorAddress(input) || (isVariable(input) && !isPointerLike(input.type));
  return isDescribed && memoryOf(variable)?.mayBeAbsent?.(variable) === true;
}

/** Whether a descriptor has any use other than being loaded. */
export function mayChange(address: Value): boolean {
  return address.uses.some(({ owner, field }) =>
    field === owner.definition.roles.viewOf ? owner.results.some(mayChange) : loadedAddress(owner) !== address,
  );
}

/**
 * Whether the host can repeat an op. Floating-point arithmetic may round differently on the device, and the kernel may
 * guard a division that would trap.
 */
function isComputable(op: Operation): boolean {
  const { viewOf, partOf, reads, writes } = op.definition.roles;
  if (op.regions.length > 0 || (reads ?? writes) || op.has("readsOperands") || addressedSymbol(op) !== undefined)
    return false;
  if (
    op.is(llvm.UndefOp) ||
    [...op.operands, ...op.results].some(({ type }) => type.is(FloatType) || type.is(ComplexType))
  )
    return false;
  return !mayTrap(op) && (op.has("pure") || (viewOf ?? partOf) !== undefined);
}
