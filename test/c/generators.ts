// Random C types, values and expressions whose behaviour is defined.
import fc from "fast-check";

// prettier-ignore
const integerTypes = [
  ["_Bool", 1], ["char", 8], ["signed char", 8], ["unsigned char", 8], ["short", 16], ["unsigned short", 16],
  ["int", 32], ["unsigned", 32], ["long", 64], ["unsigned long", 64], ["long long", 64], ["__int128", 64],
] as const;
const floatTypes = ["float", "double", "long double"];
const complexTypes = floatTypes.map((name) => `_Complex ${name}`);

export type CType =
  | { kind: "scalar"; name: string }
  | { kind: "array"; element: CType; length: number }
  | { kind: "struct" | "union"; members: Member[]; attribute: string; pack: number | undefined };

export interface Member {
  type: CType;
  width?: number;
  unnamed?: boolean;
  attribute?: string;
}

const rarely = <T>(value: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 7, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });
const scalar = (name: string): CType => ({ kind: "scalar", name });
const scalarType = fc
  .oneof(
    { weight: 5, arbitrary: fc.constantFrom(...integerTypes.map(([name]) => name)) },
    { weight: 5, arbitrary: fc.constantFrom("float", "double") },
    { weight: 1, arbitrary: fc.constantFrom("long double", ...complexTypes) },
  )
  .map(scalar);
const attribute = rarely(fc.constantFrom("packed", "aligned(2)", "aligned(8)", "aligned(16)", "aligned(32)")).map(
  (text) => (text ? ` __attribute__((${text}))` : ""),
);

const bitField = fc
  .constantFrom(...integerTypes.slice(0, -1))
  .chain(([name, bits]) =>
    fc
      .record({ width: fc.integer({ min: 0, max: bits }), unnamed: rarely(fc.constant(true)) })
      .map(({ width, unnamed }): Member => ({ type: scalar(name), width, unnamed: unnamed || width === 0 })),
  );

export function recordType(depth: number, mostMembers: number): fc.Arbitrary<CType> {
  const plain = depth > 0 ? fc.oneof(scalarType, scalarType, recordType(depth - 1, mostMembers)) : scalarType;
  const array = fc.record({
    kind: fc.constant("array" as const),
    element: plain,
    length: fc.integer({ min: 1, max: 3 }),
  });
  const member = fc.record({ type: fc.oneof(plain, plain, plain, array), attribute });
  return fc.record({
    kind: fc.constantFrom("struct", "struct", "struct", "union"),
    members: fc
      .array<Member>(fc.oneof(member, member, bitField), { minLength: 1, maxLength: mostMembers })
      .filter((members) => members.some(({ unnamed }) => !unnamed)),
    attribute,
    pack: rarely(fc.constantFrom(1, 2, 4)),
  });
}

/** Records that hold one floating type and nothing else, which some conventions pass in vector registers. */
const floatRecord = fc.constantFrom(...floatTypes).chain((name) => {
  const number = fc.constantFrom(scalar(name), scalar(name), scalar(`_Complex ${name}`));
  const array = fc.record({
    kind: fc.constant("array" as const),
    element: number,
    length: fc.integer({ min: 1, max: 3 }),
  });
  const recordOf = (type: fc.Arbitrary<CType>): fc.Arbitrary<CType> =>
    fc.record({
      kind: fc.constantFrom("struct", "struct", "union"),
      members: fc.array<Member>(fc.record({ type, attribute }), { minLength: 1, maxLength: 3 }),
      attribute,
      pack: rarely(fc.constantFrom(1, 2, 4)),
    });
  return recordOf(fc.oneof(number, number, array, recordOf(number)));
});

export const passedType = fc.oneof(scalarType, floatRecord, recordType(1, 2), recordType(0, 3), recordType(1, 3));

/** Gives each type a typedef. */
export class Typedefs {
  text = "";
  private count = 0;

  name(type: CType): string {
    if (type.kind === "scalar") return type.name;
    const name = `t${this.count++}`;
    if (type.kind === "array") {
      const element = this.name(type.element);
      this.text += `typedef ${element} ${name}[${type.length}];\n`;
      return name;
    }
    const members = type.members.map(
      ({ type, width, unnamed, attribute = "" }, at) =>
        `${this.name(type)} ${unnamed ? "" : `m${at}`}${width === undefined ? "" : `:${width}`}${attribute};`,
    );
    const definition = `typedef ${type.kind}${type.attribute} { ${members.join(" ")} } ${name};\n`;
    this.text += type.pack ? `#pragma pack(${type.pack})\n${definition}#pragma pack()\n` : definition;
    return name;
  }
}

export interface Leaf {
  path: string;
  name: string;
  isBitField: boolean;
}

/** The scalars of a type. Of a union, those of its last named member. */
export function leavesOf(type: CType, path = "", isBitField = false): Leaf[] {
  if (type.kind === "scalar") return [{ path, name: type.name, isBitField }];
  if (type.kind === "array") {
    return Array.from({ length: type.length }, (_, at) => leavesOf(type.element, `${path}[${at}]`)).flat();
  }
  const members = type.members.flatMap(({ type, width, unnamed }, at) =>
    unnamed ? [] : [leavesOf(type, `${path}.m${at}`, width !== undefined)],
  );
  return type.kind === "union" ? members.at(-1)! : members.flat();
}

/** A value that differs from leaf to leaf. */
export function valueFor({ name }: Leaf, seed: number) {
  if (name.startsWith("_Complex")) return `(${seed}.5 - ${seed}.25i)`;
  return floatTypes.includes(name) ? `${seed}.1L` : `(${name})(${seed}ul * 0x9e3779b97f4a7c15ul)`;
}

export function initializerFor(type: CType, seed: number) {
  const leaves = leavesOf(type);
  if (type.kind === "scalar") return valueFor(leaves[0], seed);
  return `{${leaves.map((leaf, at) => `${leaf.path} = ${valueFor(leaf, seed + at)}`).join(", ")}}`;
}

export const prelude = `int printf(const char *, ...);
#define SHOW(x) printf(" %La %La", (long double)__real__(x), (long double)__imag__(x))
`;

export function showAll(type: CType, variable: string) {
  return `${leavesOf(type)
    .map(({ path }) => `SHOW(${variable}${path} + 0);`)
    .join(" ")} printf("\\n");`;
}

/** The variables that expressions use: one of each arithmetic type, and bit-fields. */
export const operands = [...integerTypes.map(([name]) => name), ...floatTypes].map((name, at) => ({
  name: `v${at}`,
  type: name,
  isInteger: !floatTypes.includes(name),
}));
export const bitFields = "struct { int a:5; unsigned b:9; unsigned c:32; long d:33; _Bool e:1; } bits";

const integerVariable = fc.constantFrom(
  ...operands.filter(({ isInteger }) => isInteger).map(({ name }) => name),
  ...["a", "b", "c", "e"].map((name) => `bits.${name}`),
);
const floatVariable = fc.constantFrom(...operands.filter(({ isInteger }) => !isInteger).map(({ name }) => name));
const integerLiteral = fc.oneof(
  fc.constantFrom("'a'", "'\\377'", "2147483648", "0x80000000", "0xffffffffffffffff", "077u", "sizeof(long)", "0"),
  fc.tuple(fc.nat(70000), fc.constantFrom("", "u", "l", "ull")).map((parts) => parts.join("")),
);
const floatLiteral = fc
  .tuple(fc.nat(99), fc.nat(999), fc.constantFrom("", "f", "L"))
  .map(([a, b, s]) => `${a}.${b}${s}`);
const integerCast = fc.constantFrom(...integerTypes.map(([name]) => `(${name})`));
const form = (build: (...parts: string[]) => string, ...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((texts) => `(${build(...texts)})`);

/** Signed operands are made small first, so nothing overflows. Floats are bounded before they become integers. */
export function expressions(withVariables: boolean) {
  return fc.letrec<{ integer: string; float: string; any: string }>((tie) => {
    const [integer, float, any] = [tie("integer"), tie("float"), tie("any")];
    const depth = { maxDepth: 4, depthIdentifier: "expression" };
    const operator = (...texts: string[]) => fc.constantFrom(...texts);
    return {
      integer: fc.oneof(
        depth,
        withVariables ? fc.oneof(integerVariable, integerVariable, integerLiteral) : integerLiteral,
        form((a, o, b) => `${a} ${o} ${b}`, integer, operator("&", "|", "^"), integer),
        form((a, o, b) => `${a} % 30011 ${o} ${b} % 30011`, integer, operator("+", "-", "*"), integer),
        form((a, o, b) => `(unsigned long)${a} ${o} (unsigned)${b}`, integer, operator("+", "-", "*"), integer),
        form((a, o, b) => `${a} ${o} (${b} & 126 | 2)`, integer, operator("/", "%"), integer),
        form((a, b) => `${a} >> (${b} & 31)`, integer, integer),
        form((a, b) => `(${a} & 255) << (${b} & 15)`, integer, integer),
        form((a, o, b) => `${a} ${o} ${b}`, any, operator("<", "<=", ">", ">=", "==", "!=", "&&", "||"), any),
        form((o, a) => `${o}${a}`, fc.oneof(operator("~", "!", "+", "sizeof +"), integerCast), integer),
        form((c, a, b) => `${c} ? ${a} : ${b}`, any, integer, integer),
        form((t, a) => `${a} > 0 && ${a} < 100 ? ${t}${a} : 0`, integerCast, float),
      ),
      float: fc.oneof(
        depth,
        withVariables ? fc.oneof(floatVariable, floatLiteral) : floatLiteral,
        form((a, o, b) => `${a} ${o} ${b}`, float, operator("+", "-"), any),
        // The cast keeps Clang from fusing a product of constants with a sum.
        form((a, b) => `(long double)(float)(${a} * (char)${b})`, float, integer),
        form((a, b) => `${a} / (${b} & 6 | 1)`, float, integer),
        form((t, a) => `(${t})${a}`, operator(...floatTypes), any),
        form((a) => `-${a}`, float),
        form((c, a, b) => `${c} ? ${a} : ${b}`, any, float, any),
      ),
      any: fc.oneof(integer, float),
    };
  });
}

/** A statement that changes one variable. */
export function assignments() {
  const { integer, float } = expressions(true);
  const unsigned = fc.constantFrom("v0", "v3", "v7", "v9", "bits.b", "bits.c", "bits.e");
  return fc.oneof(
    form((v, o, e) => `${v} ${o} ${e}`, integerVariable, fc.constantFrom("=", "^=", "|=", "&="), integer),
    form(
      (v, o, e) => `${v} ${o} (unsigned char)${e} | 1`,
      unsigned,
      fc.constantFrom("+=", "-=", "*=", "/=", "%="),
      integer,
    ),
    form((v, o) => `${v}${o}`, unsigned, fc.constantFrom("++", "--", " >>= 3")),
    form(
      (v, o, e) => `${v} ${o} (signed char)(${e} > 5 ? 3 : -2) * 0.75`,
      floatVariable,
      fc.constantFrom("=", "+=", "/="),
      float,
    ),
  );
}
