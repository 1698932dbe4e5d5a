// Seeded Fortran expressions of any type and shape, made of operators, sections and intrinsic calls.
// Each name of data starts with `@`, which stands for `v` (a variable) or `c` (a named constant of the same value).
import fc from "fast-check";

type Category = "integer" | "real" | "complex" | "logical" | "character";
type Shape = number[];

const SIZE = 6;
const LOWER = [-2, 3];
const kinds = { integer: [4, 8, 4, 2], real: [4, 8], complex: [4, 8], logical: [4, 1], character: [1] };

class Generator {
  private next = 0;

  constructor(private readonly choices: number[]) {}

  between(low: number, high: number) {
    return low + (this.choices[this.next++ % this.choices.length] % (high - low + 1));
  }

  pick<T>(options: readonly T[]) {
    return options[this.between(0, options.length - 1)];
  }

  literal(category: Category, kind: number): string {
    const number = () => this.between(-9, 9);
    if (category === "integer") return `(${number()}_${kind})`;
    if (category === "real") return `(${(number() / 4).toFixed(2)}_${kind})`;
    if (category === "complex") return `(${number() / 2}e0_${kind}, ${number() / 2}e0_${kind})`;
    if (category === "logical") return `${this.pick([".true.", ".false."])}_${kind}`;
    return `"${Array.from({ length: 4 }, () => this.pick([..."ab c A"])).join("")}"`;
  }

  /** Selects `extent` indices of a dimension that starts at `lower`. */
  subscript(lower: number, extent: number) {
    const stride = this.pick(extent > 3 ? [1, -1] : [1, 2, -1, -2]);
    const reach = Math.max(extent - 1, 0) * Math.abs(stride);
    const low = lower + this.between(0, SIZE - 1 - reach);
    const [first, last] = stride > 0 ? [low, low + reach] : [low + reach, low];
    if (extent === 0) return `${first}:${first - stride}:${stride}`;
    const vector = () => `[${Array.from({ length: extent }, () => lower + this.between(0, SIZE - 1))}]`;
    const forms = [`${first}:${last}:${stride}`, `@zero+(${first}):${last}:@one*(${stride})`, vector()];
    return this.pick(stride === 1 && last === lower + SIZE - 1 ? [...forms, `${first}:`] : forms);
  }

  leaf(category: Category, kind: number, shape: Shape) {
    if (shape.length === 0 && this.between(0, 2) === 0) return this.literal(category, kind);
    const extents = shape.length === 1 ? this.pick([[shape[0]], [undefined, shape[0]]]) : shape;
    const subscripts = LOWER.map((lower, at) =>
      extents[at] === undefined ? lower + this.between(0, SIZE - 1) : this.subscript(lower, extents[at]),
    );
    return `@${category}${kind}(${subscripts})`;
  }

  expression(category: Category, kind: number, shape: Shape, depth: number): string {
    if (depth === 0) return this.leaf(category, kind, shape);
    const of = (other: Category, otherKind = this.pick(kinds[other]), otherShape = shape) =>
      this.expression(other, otherKind, otherShape, this.between(0, depth - 1));
    const same = (otherShape = shape) => of(category, kind, otherShape);
    const scalarOrSame = () => same(this.pick([shape, []]));
    const rules = [
      ...this.elemental(category, kind, of, same, scalarOrSame),
      ...this.transformational(category, kind, shape, of, same),
    ];
    return this.pick(rules)();
  }

  private elemental(category: Category, kind: number, of: Of, same: Same, other: () => string): (() => string)[] {
    const small = (low: number, high: number) => this.between(low, high);
    const text = () => of("character");
    const back = () => this.pick(["", ", back=.true."]);
    const nonzero = () => `(abs(${other()}) + 1) * (${this.pick([1, -1])})`;
    const typed = (value: string) => `${category === "integer" ? "int" : "real"}(${value}, ${kind})`;
    const arithmetic = [
      () => `(${same()} ${this.pick(["+", "-"])} ${other()})`,
      () => `(${same()} * ${this.literal(category, kind)})`,
      () => `(-${same()})`,
    ];
    const ordered = [
      ...arithmetic,
      () => `${this.pick(["max", "min"])}(${same()}, ${other()}, ${other()})`,
      () => `${this.pick(["mod", "modulo"])}(${same()}, ${typed(nonzero())})`,
      () => `dim(${same()}, ${other()})`,
      () => `abs(${same()})`,
      () => `sign(${same()}, ${typed(nonzero())})`,
      () => typed(of(this.pick(["integer", "real", "complex"]))),
    ];
    const compared = () => this.pick<Category>(["integer", "real"]);
    const relation = () => this.pick(["==", "/=", "<", ".le.", ">", ".ge."]);
    return {
      integer: [
        ...ordered,
        () => `(${same()} / ${typed(nonzero())})`,
        () => `(mod(${same()}, 4_${kind}) ** ${small(1, 3)}_${kind})`,
        () => `${this.pick(["iand", "ior", "ieor"])}(${same()}, ${other()})`,
        () => `not(${same()})`,
        () => `${this.pick(["ibset", "ibclr", "shifta"])}(${same()}, ${small(0, 3)})`,
        () => `ibits(${this.pick(["ishft", "ishftc"])}(${same()}, ${small(-5, 5)}), ${small(0, 8)}, ${small(0, 5)})`,
        () => typed(`${this.pick(["popcnt", "poppar", "leadz", "trailz"])}(${of("integer")})`),
        () => `${this.pick(["nint", "floor", "ceiling"])}(${of("real")}, ${kind})`,
        () => typed(`exponent(${of("real")})`),
        () => `len_trim(${text()}, ${kind})`,
        () =>
          `${this.pick(["index", "scan", "verify"])}(${text()}, "${this.pick(["a", "b ", " ", ""])}"${back()}, kind=${kind})`,
      ],
      real: [
        ...ordered,
        () => `(${same()} / ${this.pick([2, -4])})`,
        () => `(${same()} + ${of("integer")})`,
        () => `(mod(${same()}, 4.0_${kind}) ** 2)`,
        () => `${this.pick(["aint", "anint"])}(${of("real")}, ${kind})`,
        () => `aimag(${of("complex", kind)})`,
        () => `fraction(${same()})`,
        () => `scale(${same()}, ${small(-2, 2)})`,
      ],
      complex: [
        ...arithmetic,
        () => `conjg(${same()})`,
        () => `cmplx(${of("real")}, ${of("integer")}, ${kind})`,
        () => `(${same()} * ${of("real", 4)})`,
      ],
      logical: [
        () => `(${same()} ${this.pick([".and.", ".or.", ".eqv.", ".neqv."])} ${other()})`,
        () => `(.not. ${same()})`,
        () => `logical(${of(compared())} ${relation()} ${of(compared())}, ${kind})`,
        () => `logical(${text()} ${relation()} ${text()} // "${this.pick(["", " ", "a"])}", ${kind})`,
        () => `logical(btest(${of("integer")}, ${small(0, 4)}), ${kind})`,
      ],
      character: [() => `${this.pick(["adjustl", "adjustr"])}(${same()})`],
    }[category];
  }

  private transformational(category: Category, kind: number, shape: Shape, of: Of, same: Same): (() => string)[] {
    const [extent, rank] = [this.between(1, 3), shape.length];
    const dim = this.between(1, rank + 1);
    const larger = shape.toSpliced(dim - 1, 0, extent);
    const mask = (masked: Shape) => this.pick([() => "", () => `, mask=${of("logical", 4, masked)}`])();
    const count = shape.reduce((a, b) => a * b, 1);
    const numeric = category !== "logical" && category !== "character";
    const when = (applies: boolean, ...rules: (() => string)[]) => (applies ? rules : []);
    const along = () => `dim=${this.between(1, rank)}`;
    const searched = () => of(this.pick(["integer", "real"]), 4, larger);
    return [
      () => `merge(${same()}, ${same()}, ${of("logical")})`,
      ...when(rank > 0, () => `${this.pick(["cshift", "eoshift"])}(${same()}, ${this.between(-4, 4)}, ${along()})`),
      ...when(rank > 0, () => `spread(${same(shape.slice(1))}, 1, ${shape[0]})`),
      ...when(rank > 0 && count <= SIZE, () => `unpack(${same([count])}, ${of("logical")}, ${same()})`),
      ...when(rank === 1, () => `pack(${same()}, ${of("logical")}, ${same()})`),
      ...when(rank === 1 && count > 1, () => `[${same([])}, ${same([count - 1])}]`),
      ...when(rank === 2, () => `transpose(${same(shape.toReversed())})`),
      ...when(
        rank === 2,
        () => `reshape(${same([extent])}, [${shape}], pad=${same([SIZE - 3])}, order=[${this.pick(["1,2", "2,1"])}])`,
      ).filter(() => count >= extent),
      ...when(
        rank === 2 && category !== "character",
        () => `matmul(${same([shape[0], extent])}, ${this.leaf(category, kind, [extent, shape[1]])})`,
      ),
      ...when(
        rank === 0 && category !== "character",
        () => `dot_product(${same([extent])}, ${this.leaf(category, kind, [extent])})`,
      ),
      ...when(rank < 2 && numeric, () => `sum(${same(larger)}, ${dim}${mask(larger)})`),
      ...when(
        rank < 2 && category !== "logical" && category !== "complex",
        () => `${this.pick(["maxval", "minval"])}(${same(larger)}, ${dim})`,
      ),
      ...when(
        rank < 2 && category === "logical",
        () => `${this.pick(["all", "any", "parity"])}(${same(larger)}, ${dim})`,
      ),
      ...when(
        rank < 2 && category === "integer",
        () => `count(${of("logical", 4, larger)}, ${dim}, ${kind})`,
        () => `${this.pick(["iall", "iany", "iparity"])}(${same(larger)}, ${dim})`,
        () =>
          `${this.pick(["maxloc", "minloc"])}(${searched()}, ${dim}${mask(larger)}, kind=${kind}, back=${this.literal("logical", 4)})`,
        () => `findloc(${searched()}, ${this.between(-2, 2)}, ${dim}, kind=${kind})`,
      ),
      ...when(
        rank === 0 && category === "integer",
        () => `${this.pick(["size", "lbound", "ubound"])}(${of("real", 4, [extent, 2])}, 1, ${kind})`,
      ),
    ];
  }
}

type Of = (category: Category, kind?: number, shape?: Shape) => string;
type Same = (shape?: Shape) => string;

const generator = fc
  .array(fc.noBias(fc.nat(1e6)), { minLength: 400, maxLength: 400 })
  .map((choices) => new Generator(choices));
const categories = Object.keys(kinds) as Category[];
const SMOOTH = [
  "sqrt(1 + abs(X))",
  "exp(X / 64)",
  "log(1 + abs(X))",
  "sin(X)",
  "atan(X)",
  "tanh(X)",
  "(1 + abs(X)) ** 0.75",
  "1 / (3 + abs(X))",
];

/** Rounding may differ only in the outermost function, so that no comparison or truncation can magnify it. */
export const typedExpression = generator.map((random) => {
  const category = random.pick<Category>([...categories, "integer", "real"]);
  const shape = Array.from({ length: random.between(0, 2) }, () => random.pick([1, 2, 3, 3, 4]));
  const value = random.expression(category, random.pick(kinds[category].slice(0, 2)), shape, 3);
  const smooth = category === "real" && random.between(0, 2) === 0;
  return { category, shape, text: smooth ? random.pick(SMOOTH).replace("X", () => value) : value };
});

export const expression = typedExpression.map(({ text }) => text);

export const declarations = generator.map((random) => {
  const bounds = LOWER.map((lower) => `${lower}:${lower + SIZE - 1}`);
  const arrays = categories.flatMap((category) =>
    [...new Set(kinds[category])].flatMap((kind) => {
      const type = category === "character" ? "character(4)" : `${category}(${kind})`;
      const values = Array.from({ length: SIZE * SIZE }, () => random.literal(category, kind));
      const name = category + kind;
      return [
        `${type}, parameter :: c${name}(${bounds}) = reshape([${values}], [${SIZE}, ${SIZE}])`,
        `${type} :: v${name}(${bounds}) = c${name}`,
      ];
    }),
  );
  return [...arrays, "integer, parameter :: czero = 0, cone = 1", "integer :: vzero = 0, vone = 1"];
});
