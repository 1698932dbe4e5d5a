/** Describes the values computed in a loop in terms of its induction variables and of what it leaves unchanged. */
import * as acc from "../../../dialects/acc/index.ts";
import { rangesOf } from "../../../dialects/acc/trip-count.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { index, IntegerType, isPointerLike, widthOf } from "../../../ir/types.ts";
import { isChanged, isDefinedWithin, variableOf, type Access } from "../../analysis/accesses.ts";
import { isVariable, shapeOf, type Identity } from "../../analysis/variables.ts";
import { constantOf, difference, divided, factorsOf, product, sum, term, type Polynomial } from "./polynomials.ts";

const CAST = /\.(?:sext|zext|trunc|extsi|extui|trunci|index_cast|convert|no_reassoc)$/;
const MOST_DEPTH = 64;
const MOST_TERMS = 16;

/** Whether a conversion may give one result for different subscripts. Subscripts fit in 32 bits, or are not cut to that. */
function losesValues({ type: from }: Value, { type: to }: Value): boolean {
  const isInteger = (type: Type): boolean => type === index || type.is(IntegerType);
  return !isInteger(from) || !isInteger(to) || widthOf(to) < Math.min(widthOf(from), 32);
}

/** The least and the greatest value. */
type Span = readonly [Polynomial, Polynomial];

const ONE = term([]);

export class Subscripts {
  private readonly names = new Map<unknown, string>();
  private readonly forms = new Map<Value, Polynomial | undefined>();
  /** By their names in those forms. */
  private readonly counters = new Map<string, Value>();

  constructor(
    private readonly loop: Operation,
    private readonly accesses: ReadonlyMap<Identity, readonly Access[]>,
  ) {}

  /** The level whose iterations two subscripts keep apart, if there is one. */
  levelApart(left: Value, right: Value): number | undefined {
    const forms = [left, right].flatMap((value) => this.formOf(value) ?? []);
    if (forms.length < 2) return undefined;
    const level = this.loop.body.arguments.findIndex((counter) => {
      const [[stride, mine], [other, theirs]] = forms.map((form) => divided(form, this.nameOf(counter)));
      const [a, b] = [this.spanOf(mine), this.spanOf(theirs)];
      if (!a || !b || stride.size === 0 || difference(stride, other).size > 0 || !this.isInvariant(stride))
        return false;
      // As in a[i * n + j], what is added to each iteration's start must not reach the next one's.
      const size = (constantOf(stride) ?? 0n) < 0n ? difference(sum(), stride) : stride;
      return [difference(a[1], b[0]), difference(b[1], a[0])].every(
        (reach) => (constantOf(difference(size, reach)) ?? 0n) > 0n,
      );
    });
    return level < 0 ? undefined : level;
  }

  private isInvariant(form: Polynomial): boolean {
    return [...form.keys()].flatMap(factorsOf).every((name) => !this.counters.has(name));
  }

  /** Over the iterations of the loops within, in terms of what stays the same. */
  private spanOf(form: Polynomial): Span | undefined {
    const name = [...form.keys()].flatMap(factorsOf).find((factor) => this.counters.has(factor));
    if (name === undefined) return [form, form];
    const [quotient, rest] = divided(form, name);
    const [factor, own, others] = [constantOf(quotient), this.rangeOf(this.counters.get(name)!), this.spanOf(rest)];
    if (!factor || !own || !others) return undefined;
    const [least, greatest] = (factor > 0n ? own : own.toReversed()).map((end, at) =>
      sum(product(end, quotient), others[at]),
    );
    return [least, greatest];
  }

  private rangeOf(counter: Value): Span | undefined {
    const loop = counter.block!.region!.owner!;
    if (loop === this.loop || !loop.is(acc.LoopOp)) return undefined;
    const { lower, upper, step, inclusive } = rangesOf(loop)[loop.body.arguments.indexOf(counter)];
    const [first, end] = [this.formOf(lower), this.formOf(upper)];
    if (!step.constant || !first || !end || !this.isInvariant(first) || !this.isInvariant(end)) return undefined;
    const margin = inclusive ? sum() : ONE;
    return step.constant > 0n ? [first, difference(end, margin)] : [sum(end, margin), first];
  }

  /** In terms of the counters of this loop and those within it, and of values that stay the same. */
  private formOf(value: Value, depth = 0): Polynomial | undefined {
    if (value.constant !== undefined) return term([], value.constant);
    if (!this.forms.has(value)) {
      const form = depth > MOST_DEPTH ? undefined : this.expand(value, depth + 1);
      this.forms.set(value, form && form.size <= MOST_TERMS ? form : this.asFactor(value));
    }
    return this.forms.get(value);
  }

  private asFactor(value: Value): Polynomial | undefined {
    const key = this.key(value);
    return key === undefined ? undefined : term([this.nameOf(key)]);
  }

  private expand(value: Value, depth: number): Polynomial | undefined {
    const op = value.definingOp;
    if (!op) {
      const owner = value.block!.region!.owner!;
      if (!owner.is(acc.LoopOp) || value.block !== owner.body || !this.loop.contains(owner)) return undefined;
      this.counters.set(this.nameOf(value), value);
      return term([this.nameOf(value)]);
    }
    const source = CAST.test(op.name) ? op.operands[0] : this.onlyStoredValue(op);
    if (source) return losesValues(source, value) ? undefined : this.formOf(source, depth);
    const operation = /\.(add|sub|mul)i?$/.exec(op.name)?.[1];
    const [left, right] = operation ? op.operands.map((operand) => this.formOf(operand, depth)) : [];
    return left && right && { add: sum, sub: difference, mul: product }[operation!]!(left, right);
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

  /** For a load of a variable that is assigned in one place, earlier in each iteration of a loop around it: the value assigned. */
  private onlyStoredValue(load: Operation): Value | undefined {
    const { reads, writes } = load.definition.roles;
    if (!reads || writes) return undefined;
    const changes = this.accesses.get(variableOf(load.fields[reads] as Value))?.filter(({ kind }) => kind !== "read");
    if (changes?.length !== 1) return undefined;
    const [{ op: store, address, kind, whole }] = changes;
    const loop = store.parent!;
    if (kind !== "write" || !whole || !loop.is(acc.LoopOp) || store.block !== loop.body || !loop.contains(load))
      return undefined;
    for (let op = store.previous; op; op = op.previous) if (op.contains(load)) return undefined;
    return store.operands.find((operand) => operand !== address && !isVariable(operand));
  }

  private nameOf(thing: unknown): string {
    if (!this.names.has(thing)) this.names.set(thing, `%${this.names.size}`);
    return this.names.get(thing)!;
  }
}
