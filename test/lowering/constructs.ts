// Random compute constructs whose results are defined, so that every device must give the host's.
import fc from "fast-check";
import { fortran, type Language } from "./languages.ts";

type Choice<T> = () => T;

class Generator {
  private readonly numbers: number[];

  constructor(
    protected readonly l: Language,
    seed: number,
  ) {
    this.numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 20_000 });
  }

  protected pick<T>(items: readonly T[]): T {
    return items[this.numbers.pop()! % items.length];
  }

  protected either(...choices: (Choice<string> | false)[]): string {
    return this.pick(choices.filter((choice) => choice !== false))();
  }

  protected some(make: Choice<string>): string {
    return Array.from({ length: this.pick([1, 1, 2, 2, 3]) }, make).join("\n");
  }
}

/** Any code at all is right in `kernels`: the compiler must find what may run in parallel. */
export class Kernels extends Generator {
  construct(): string {
    const body = [0, 1].map(() => this.some(() => this.statement([], true))).join("\n");
    const queue = this.pick(["", "", " async(1)"]);
    return `${this.l.construct("kernels", `if(device)${queue}`, body)}\n${this.l.acc("wait")}`;
  }

  private subscript(counters: string[]): string {
    const i = this.pick([...counters, ...counters.slice(-1), ...counters.slice(-1), "2"]);
    return this.pick([i, i, i, i, i, i, i, `${i} + 1`, `${i} - 1`, `n - ${i}`]);
  }

  private element(counters: string[], arrays = ["a", "b", "c", "g", "h"]): string {
    const array = this.pick(arrays);
    const subscripts = (array < "g" ? [0] : [0, 1]).map(() => this.subscript(counters));
    return this.l.at(array, ...subscripts);
  }

  private value(counters: string[]): string {
    const term = (): string =>
      this.pick([this.element(counters), this.element(counters), this.pick([...counters, "t", "u", "x", "3"])]);
    return this.l.mod(`${term()} + ${term()}`, 101);
  }

  private statement(counters: string[], mayRepeat: boolean): string {
    const { l } = this;
    const value = (): string => this.value(counters);
    const block = (): string => this.some(() => this.statement(counters, false));
    const counter = ["i", "j", "k"].at(counters.length);
    const loop = (): string => {
      const [first, last, step] = this.pick([
        ["1", "n", 1],
        ["1", "n", 1],
        ["n", "1", -1],
        ["1", "3", 1],
        ["2", counters.at(-1) ?? "n", 3],
      ] as const);
      return l.loop(
        counter!,
        first,
        last,
        step,
        this.some(() => this.statement([...counters, counter!], mayRepeat)),
      );
    };
    /** One that is parallel, unless a statement of any kind joins it. */
    const likelyParallel = (): string => {
      const [written, ...read] = this.pick(["abgh", "bcgh", "cagh", "gabh", "hbcg"]).split("");
      const inner = [...counters, counter!];
      const target = written < "g" ? l.at(written, counter!) : l.at(written, counter!, this.subscript(counters));
      const term = (): string =>
        l.mod(`${this.element(inner, read)} + ${this.pick([...inner, "t", "u", target])}`, 101);
      const step = (): string =>
        this.either(
          () => l.set(target, term()),
          () => `${l.set("y", term())}\n${l.set(target, "y")}`,
          () => `${l.set("x", term())}\n${l.when("x > 9", l.set(target, "x"))}`,
          () => l.set("v", `v + ${term()}`),
          () =>
            this.either(
              () => this.statement(inner, false),
              () => l.set(target, term()),
            ),
        );
      return l.loop(counter!, "1", "n", 1, this.some(step));
    };
    const store = (): string => l.set(this.element(counters), value());
    const scalar = this.pick(["t", "u", "x"]);
    const section = (): string =>
      this.pick(["a(1:n)", "b(n:1:-1)", "c(2:n + 1)", "a(0:n - 1)", `g(1:n, ${this.subscript(counters)})`]);
    const loops = counters.length < 2 ? [loop, loop, loop, ...Array<Choice<string>>(6).fill(likelyParallel)] : [];
    return this.either(
      ...loops,
      ...Array<Choice<string>>(3).fill(store),
      () => l.set(scalar, value()),
      () => l.set("v", `v + ${value()}`),
      () => l.set(scalar, l.max(scalar, this.element(counters))),
      () => l.when(`${value()} > 9`, block(), this.pick([0, 1]) ? store() : undefined),
      counters.length > 0 &&
        this.pick([true, false]) &&
        (() => l.when(`${value()} > 19`, this.pick([l.leave, l.skip]))),
      l === fortran &&
        counters.length < 2 &&
        (() => l.set(section(), l.mod(`${section()} + ${section()} + ${scalar}`, 101))),
      mayRepeat &&
        counters.length === 0 &&
        (() => `${l.set("w", "3")}\n${l.repeat("w > 0", `${l.set("w", "w - 1")}\n${block()}`)}`),
    );
  }
}

interface Nest {
  /** The counters of the parallel loops around, which pick the data that this iteration owns. */
  own: string[];
  free: string[];
  /** The scalars that it may read, and the one among them that is its own. */
  known: string[];
  scalar: string;
  /** The variables that it may only add to. */
  sums: string[];
  /** Whether the gang's `row` is being filled, and so cannot be read. */
  fillsRow: boolean;
}

/** Nests of `gang`, `worker` and `vector` loops with private variables, reductions, atomics and calls in every mode. */
export class Parallel extends Generator {
  construct(): string {
    const { l } = this;
    const sizes = [
      this.pick(["", "num_gangs(3)", "num_gangs(n)"]),
      this.pick(["", "num_workers(3)", "num_workers(8)"]),
      this.pick(["", "vector_length(32)", "vector_length(96)"]),
    ];
    const nest: Nest = {
      own: [],
      free: ["gang", "worker", "vector"],
      known: ["n"],
      scalar: "",
      sums: ["t"],
      fillsRow: false,
    };
    return l.construct("parallel", `if(device) reduction(+:t) ${sizes.join(" ")}`, this.loop(nest));
  }

  private loop(outer: Nest): string {
    const { l } = this;
    const depth = outer.own.length;
    const [counter, scalar] = [["i", "j", "k"][depth], ["x", "y", "z"][depth]];
    const first = depth === 0 ? 0 : this.pick([0, outer.free.length - 1]);
    const levels = outer.free.slice(first, first + this.pick([1, 1, 1, 2]));
    const free = outer.free.slice(first + levels.length);
    const reduces = depth > 0 && this.pick([true, false]);
    const sums = [
      ...(depth === 0 ? outer.sums : outer.sums.filter(() => this.pick([true, false]))),
      ...(reduces ? [outer.scalar] : []),
    ];
    const fillsRow = depth === 1 ? this.pick([true, false, false]) : outer.fillsRow;
    const known = [...outer.known.filter((name) => !sums.includes(name)), counter];
    const nest: Nest = { own: [...outer.own, counter], free, known, scalar, sums, fillsRow };
    const start = [l.set(scalar, this.value({ ...nest, fillsRow: fillsRow || depth === 0 }))];
    nest.known = [...known, scalar];
    if (depth === 0) start.push(l.loop("m", "0", "n + 2", 1, l.set(l.at("row", "m"), `m + ${scalar}`)));
    const end = [l.set(this.place(nest), l.mod(`${this.place(nest)} + ${scalar}`, 101))];
    if (depth === 1 && fillsRow) end.push(l.set(l.at("row", counter), scalar));
    const clauses = [
      ...levels,
      `private(${scalar}${depth === 0 ? ", row, m" : ""})`,
      ...sums.map((name) => `reduction(+:${name})`),
    ];
    const [from, to, step] = this.pick([
      ["0", "n", 1],
      ["n", "1", -2],
      ["1", outer.own.at(-1) ?? "n", 1],
      ["0", "4", 1],
    ] as const);
    const body = [...start, this.some(() => this.statement(nest, 1)), ...end];
    const after = reduces ? `\n${l.set(outer.scalar, l.mod(outer.scalar, 101))}` : "";
    return `${l.acc(`loop ${clauses.join(" ")}`)}\n${l.loop(counter, from, to, step, body.join("\n"))}${after}`;
  }

  private place({ own }: Nest): string {
    return this.l.at(["a", "g", "cube"][own.length - 1], ...own);
  }

  private value(nest: Nest): string {
    const { l } = this;
    const last = nest.own.at(-1)!;
    const terms = [
      ...nest.known,
      this.place(nest),
      l.at("c", last),
      l.at("h", nest.own[0], last),
      ...(nest.fillsRow ? [] : [l.at("row", `n - ${last}`)]),
    ];
    return l.mod(`${this.pick(terms)} + ${this.pick(terms)}`, 101);
  }

  private statement(nest: Nest, room: number): string {
    const { l } = this;
    const value = (): string => this.value(nest);
    const block = (): string => this.some(() => this.statement(nest, room - 1));
    const counted = l.at("b", this.pick(["0", l.mod(nest.own.at(-1)!, 7)]));
    const sum = this.pick([...nest.sums, ""].slice(0, nest.sums.length || 1));
    const step = ["p", "q"].at(nest.own.length - 1);
    const loop = nest.free.length > 0 && (() => this.loop(nest));
    return this.either(
      loop,
      loop,
      loop,
      () => l.set(nest.scalar, value()),
      () => l.set(this.place(nest), value()),
      () => `${l.acc("atomic update")}\n${l.set(counted, `${counted} + (${value()})`)}`,
      () => l.call("bump", `&${this.pick([nest.scalar, this.place(nest)])}`, l.mod(nest.own[0], 9)),
      sum !== "" && (() => l.set(sum, `${sum} + ${l.mod(value(), 3)}`)),
      nest.free.includes("vector") &&
        (() =>
          l.call(
            "scale",
            "n",
            `&${nest.own.length === 1 ? l.at("g", "i", "0") : l.at("cube", "i", "j", "0")}`,
            value(),
          )),
      nest.free.includes("vector") && nest.own.length === 1 && (() => l.call("scale", "n", "row", value())),
      room > 0 && (() => l.when(`${value()} > 20`, block(), this.pick([0, 1]) ? block() : undefined)),
      room > 0 && step !== undefined && (() => `${l.acc("loop seq")}\n${l.loop(step, "1", "2", 1, block())}`),
    );
  }
}
