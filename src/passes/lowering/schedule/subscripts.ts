/** Describes the values computed in a loop in terms of its induction variables and of what it leaves unchanged. */
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { index, IntegerType, isPointerLike, widthOf } from "../../../ir/types.ts";
import { isChanged, isDefinedWithin, variableOf, type Access } from "../../analysis/accesses.ts";
import { isVariable, shapeOf, type Identity } from "../../analysis/variables.ts";

/** A sum: a coefficient for each term's key. The constant's key is empty, and an induction variable's is its level. */
export type Linear = ReadonlyMap<string | number, bigint>;

const CAST = /\.(?:sext|zext|trunc|extsi|extui|trunci|index_cast|convert|no_reassoc)$/;
const MOST_DEPTH = 64;

/** Whether a conversion may give one result for different subscripts. Subscripts fit in 32 bits, or are not cut to that. */
function losesValues({ type: from }: Value, { type: to }: Value): boolean {
  const isInteger = (type: Type): boolean => type === index || type.is(IntegerType);
  return !isInteger(from) || !isInteger(to) || widthOf(to) < Math.min(widthOf(from), 32);
}

function scaled(form: Linear, factor: bigint): Linear {
  return new Map([...form].map(([key, coefficient]) => [key, coefficient * factor]));
}

function added(left: Linear, right: Linear): Linear {
  const sum = new Map(left);
  for (const [key, coefficient] of right) sum.set(key, (sum.get(key) ?? 0n) + coefficient);
  return new Map([...sum].filter(([, coefficient]) => coefficient !== 0n));
}

function constantOf(form: Linear): bigint | undefined {
  return [...form.keys()].every((key) => key === "") ? (form.get("") ?? 0n) : undefined;
}

/** The level of the one induction variable that two subscripts vary with, if they are the same. */
export function levelOfBoth(left: Linear | undefined, right: Linear | undefined): number | undefined {
  if (!left || !right || added(left, scaled(right, -1n)).size > 0) return undefined;
  const levels = [...left.keys()].filter((key) => typeof key === "number");
  return levels.length === 1 ? levels[0] : undefined;
}

export class Subscripts {
  private readonly names = new Map<unknown, string>();

  constructor(
    private readonly loop: Operation,
    private readonly accesses: ReadonlyMap<Identity, readonly Access[]>,
  ) {}

  linear(value: Value, depth = 0): Linear | undefined {
    if (value.constant !== undefined) return added(new Map(), new Map([["", value.constant]]));
    if (value.owner === this.loop.body) return new Map([[this.loop.body.arguments.indexOf(value), 1n]]);
    const key = this.key(value);
    if (key !== undefined) return new Map([[key, 1n]]);
    const op = value.definingOp;
    if (!op || depth > MOST_DEPTH) return undefined;
    const source = CAST.test(op.name) ? op.operands[0] : this.onlyStoredValue(op);
    if (source) return losesValues(source, value) ? undefined : this.linear(source, depth + 1);
    const operation = /\.(add|sub|mul)i?$/.exec(op.name)?.[1];
    const [left, right] = operation ? op.operands.map((operand) => this.linear(operand, depth + 1)) : [];
    if (!left || !right) return undefined;
    if (operation !== "mul") return added(left, scaled(right, operation === "add" ? 1n : -1n));
    const [a, b] = [constantOf(left), constantOf(right)];
    return a ? scaled(right, a) : b ? scaled(left, b) : undefined;
  }

  /** Equal for values that are equal and the same in every iteration. Undefined for one that may vary. */
  key(value: Value, depth = 0): string | undefined {
    if (value.constant !== undefined) return String(value.constant);
    if (!isDefinedWithin(value, this.loop)) return this.nameOf(value);
    const op = value.definingOp;
    if (!op || op.regions.length > 0 || depth > MOST_DEPTH) return undefined;
    const { reads, writes, viewOf } = op.definition.roles;
    const address = reads && !writes ? (op.fields[reads] as Value) : undefined;
    if (address ? this.mayChange(address, value) : !op.has("pure") && !viewOf) return undefined;
    const operands = op.operands.map((operand) => this.key(operand, depth + 1));
    return operands.includes(undefined) ? undefined : `${shapeOf(op)}#${op.results.indexOf(value)}(${operands.join()})`;
  }

  /** Writing through a descriptor leaves the descriptor as it is. */
  private mayChange(address: Value, loaded: Value): boolean {
    const accesses = this.accesses.get(variableOf(address)) ?? [];
    const isDescriptor = isVariable(loaded) && !isPointerLike(loaded.type);
    return isChanged(isDescriptor ? accesses.filter((access) => access.address.type === address.type) : accesses);
  }

  /** For a load of a variable that the loop assigns once, before anything else can happen: the value assigned. */
  private onlyStoredValue(load: Operation): Value | undefined {
    const { reads, writes } = load.definition.roles;
    if (!reads || writes) return undefined;
    const changes = this.accesses.get(variableOf(load.fields[reads] as Value))?.filter(({ kind }) => kind !== "read");
    if (changes?.length !== 1) return undefined;
    const [{ op: store, address, kind, whole }] = changes;
    if (kind !== "write" || !whole || store.block !== this.loop.body) return undefined;
    for (let op = store.previous; op; op = op.previous) if (op.contains(load)) return undefined;
    return store.operands.find((operand) => operand !== address && !isVariable(operand));
  }

  private nameOf(thing: unknown): string {
    if (!this.names.has(thing)) this.names.set(thing, `%${this.names.size}`);
    return this.names.get(thing)!;
  }
}
