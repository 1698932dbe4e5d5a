/**
 * Polynomials over a construct's inputs, which the host can compute and a remark can print. They are interned, so `===`
 * compares them.
 */
import { Integers, type Term } from "../../dialects/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import { operandNamed } from "../../ir/fields.ts";
import { loadedAddress } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import { Interned, remembered } from "../../source/maps.ts";
import { constantOf, difference, factorsOf, product as productOf, sum, term, type Polynomial } from "./polynomials.ts";
import { enclosingValues, variableName } from "./variables.ts";

interface Atom {
  readonly name: string;
  emit(builder: Builder): Term;
}

export interface Formula {
  /** The name of each factor is the index of its atom. */
  readonly terms: Polynomial;
  readonly constant: bigint | undefined;
}

const atomsIn = (product: string): number[] =>
  factorsOf(product)
    .map(Number)
    .sort((a, b) => a - b);

export class Formulas {
  private readonly atoms: Atom[] = [];
  private readonly byKey = new Map<string, Formula>();
  private readonly inputs = new Map<Value, Formula>();
  private readonly emitted = new Map<Atom, Term>();
  private readonly quotients = new Interned(
    (dividend: Formula) => new Interned((by: bigint) => this.quotient(dividend, by)),
  );

  of(number: bigint): Formula {
    return this.intern(term([], number));
  }

  /**
   * Returns the formula for a load from a data op's result, or from a member of it. The host computes it by loading its
   * own variable.
   */
  loaded(load: Operation): Formula {
    const address = known(loadedAddress(load), "the address of a load");
    const [root, ...parts] = enclosingValues(address).reverse();
    const emit = (builder: Builder): Term => {
      const cloner = new Cloner();
      cloner.values.set(root, known(operandNamed(root.producer, "var"), "a data op's variable"));
      for (const { producer } of parts) {
        for (const index of producer.operands.slice(1)) builder.insert(cloner.op(index.producer));
        builder.insert(cloner.op(producer));
      }
      const copy = cloner.op(load);
      builder.insert(copy);
      return copy.result;
    };
    const name = `${variableName(root) || "extent"}${parts.length > 0 ? ".member" : ""}`;
    return remembered(this.inputs, address, () => this.atom({ name, emit }));
  }

  add(a: Formula, b: Formula): Formula {
    return this.intern(sum(a.terms, b.terms));
  }

  subtract(a: Formula, b: Formula): Formula {
    return this.intern(difference(a.terms, b.terms));
  }

  multiply(a: Formula, b: Formula): Formula {
    return this.intern(productOf(a.terms, b.terms));
  }

  divide(dividend: Formula, by: bigint): Formula {
    return dividend.constant === undefined ? this.quotients.of(dividend).of(by) : this.of(dividend.constant / by);
  }

  /** Returns the minimum or the maximum of several formulas. One that is provably no better than another is dropped. */
  extreme(which: "min" | "max", formulas: readonly Formula[], notNegative: ReadonlySet<Formula>): Formula {
    const isPositive = ([product, factor]: [string, bigint]): boolean =>
      factor > 0n && atomsIn(product).every((atom) => notNegative.has(this.intern(term([String(atom)]))));
    const beats = (a: Formula, b: Formula): boolean =>
      [...(which === "max" ? this.subtract(a, b) : this.subtract(b, a)).terms].every(isPositive);
    let best: Formula[] = [];
    for (const formula of new Set(formulas))
      if (!best.some((each) => beats(each, formula))) best = [...best.filter((each) => !beats(formula, each)), formula];
    const [first, ...others] = best;
    if (others.length === 0) return first;
    return this.atom({
      name: `${which}(${[first, ...others].map((each) => this.text(each)).join(", ")})`,
      emit: (builder) =>
        others.reduce(
          (sofar, each) => new Integers(builder)[which](sofar, this.emit(builder, each)),
          this.emit(builder, first),
        ),
    });
  }

  /**
   * Emits the code that computes a formula. Atoms are emitted once, so every call must use the same insertion point.
   */
  emit(builder: Builder, { terms }: Formula): Value {
    const math = new Integers(builder);
    const valueOf = (atom: Atom): Term => remembered(this.emitted, atom, () => atom.emit(builder));
    const products = [...terms].map(([product, factor]) =>
      atomsIn(product).reduce<Term>((sofar, number) => math.multiply(sofar, valueOf(this.atoms[number])), factor),
    );
    return math.of(products.reduce((total, product) => math.add(total, product), 0));
  }

  text({ terms }: Formula): string {
    const ordered = [...terms].sort(([a], [b]) => atomsIn(b).length - atomsIn(a).length);
    const words = ordered.map(([product, factor]) => {
      const size = factor < 0n ? -factor : factor;
      const names = [
        ...(size === 1n && product ? [] : [size]),
        ...atomsIn(product).map((number) => this.atoms[number].name),
      ];
      return `${factor < 0n ? "-" : "+"}${names.join("*")}`;
    });
    return words.join("").replace(/^\+/, "") || "0";
  }

  private quotient(dividend: Formula, by: bigint): Formula {
    const name = dividend.terms.size > 1 ? `(${this.text(dividend)})` : this.text(dividend);
    return this.atom({
      name: `(${name}/${by})`,
      emit: (builder) => new Integers(builder).divide(this.emit(builder, dividend), by),
    });
  }

  private atom(atom: Atom): Formula {
    return this.intern(term([String(this.atoms.push(atom) - 1)]));
  }

  private intern(given: Polynomial): Formula {
    const terms = new Map([...given].sort(([a], [b]) => (atomsIn(a).join(" ") < atomsIn(b).join(" ") ? -1 : 1)));
    const key = [...terms].join(";");
    return remembered(this.byKey, key, () => ({ terms, constant: constantOf(terms) }));
  }
}
