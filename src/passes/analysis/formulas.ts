/** Sums of products of a construct's inputs, which the host can compute and a remark can spell. Equal ones are the same object. */
import { Integers, type Term } from "../../dialects/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import { loadedAddress } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { Interned } from "../../source/maps.ts";
import { constantOf, difference, factorsOf, product as productOf, sum, term, type Polynomial } from "./polynomials.ts";
import { enclosingValues, variableName } from "./variables.ts";

interface Atom {
  readonly name: string;
  emit(builder: Builder): Term;
}

export interface Formula {
  /** Its factors are named by the numbers of their atoms. */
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
    return this.shared(term([], number));
  }

  /** What a load of a data op's result, or of a member of it, gives. */
  loaded(load: Operation): Formula {
    const chain = enclosingValues(loadedAddress(load)!).reverse();
    const emit = (builder: Builder): Term => {
      const cloner = new Cloner();
      cloner.values.set(chain[0], chain[0].definingOp!.fields.var as Value);
      for (const { definingOp } of chain.slice(1)) {
        for (const index of definingOp!.operands.slice(1)) builder.insert(cloner.op(index.definingOp!));
        builder.insert(cloner.op(definingOp!));
      }
      const copy = cloner.op(load);
      builder.insert(copy);
      return copy.result;
    };
    const name = `${variableName(chain[0]) || "extent"}${chain.length > 1 ? ".member" : ""}`;
    if (!this.inputs.has(chain.at(-1)!)) this.inputs.set(chain.at(-1)!, this.atom({ name, emit }));
    return this.inputs.get(chain.at(-1)!)!;
  }

  add(a: Formula, b: Formula): Formula {
    return this.shared(sum(a.terms, b.terms));
  }

  subtract(a: Formula, b: Formula): Formula {
    return this.shared(difference(a.terms, b.terms));
  }

  multiply(a: Formula, b: Formula): Formula {
    return this.shared(productOf(a.terms, b.terms));
  }

  divide(dividend: Formula, by: bigint): Formula {
    return dividend.constant === undefined ? this.quotients.of(dividend).of(by) : this.of(dividend.constant / by);
  }

  /** The least or the greatest of several. Those whose difference has a known sign are decided here. */
  extreme(which: "min" | "max", formulas: readonly Formula[], notNegative: ReadonlySet<Formula>): Formula {
    const isPositive = ([product, factor]: [string, bigint]): boolean =>
      factor > 0n && atomsIn(product).every((atom) => notNegative.has(this.shared(term([String(atom)]))));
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

  /** Every call must be given the same place. */
  emit(builder: Builder, { terms }: Formula): Value {
    const math = new Integers(builder);
    const valueOf = (atom: Atom): Term => {
      if (!this.emitted.has(atom)) this.emitted.set(atom, atom.emit(builder));
      return this.emitted.get(atom)!;
    };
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
    return this.shared(term([String(this.atoms.push(atom) - 1)]));
  }

  private shared(given: Polynomial): Formula {
    const terms = new Map([...given].sort(([a], [b]) => (atomsIn(a).join(" ") < atomsIn(b).join(" ") ? -1 : 1)));
    const key = [...terms].join(";");
    if (!this.byKey.has(key)) this.byKey.set(key, { terms, constant: constantOf(terms) });
    return this.byKey.get(key)!;
  }
}
