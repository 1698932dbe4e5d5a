/**
 * The device library's complex functions, for callers that follow AAPCS64. Those pass a complex number as an LLVM array, which
 * no C function for a GPU can take. So the library's functions are renamed, and these call them with the array's parts.
 */
import { gpuTarget } from "../../passes/lowering/targets.ts";

interface ComplexFunction {
  readonly name: string;
  readonly isFloat: boolean;
  readonly argumentCount: number;
  readonly givesComplex: boolean;
}

function both(names: string, argumentCount: number, givesComplex: boolean): ComplexFunction[] {
  return names.split(" ").flatMap((name) => [
    { name, isFloat: false, argumentCount, givesComplex },
    { name: `${name}f`, isFloat: true, argumentCount, givesComplex },
  ]);
}

const functions = (): ComplexFunction[] => [
  ...both("cabs carg creal cimag", 1, false),
  ...both("conj cexp clog csin ccos ctan csinh ccosh ctanh csqrt", 1, true),
  ...both("cpow", 2, true),
];

const renamed = (name: string): string => `__acc_parts_${name}`;

/** The flags that give the library's own functions their other names. */
export function complexRenames(): string[] {
  return functions().map(({ name }) => `-D${name}=${renamed(name)}`);
}

/** The library takes two doubles or one vector of two floats, and returns a structure or such a vector. */
function adapterOf({ name, isFloat, argumentCount, givesComplex }: ComplexFunction): string {
  const real = isFloat ? "float" : "double";
  const [array, pair] = [`[2 x ${real}]`, `{ ${real}, ${real} }`];
  const whole = isFloat ? "<2 x float>" : "%Complex";
  const numbers = Array.from({ length: argumentCount }, (_, at) => `%z${at}`);
  const unpacking = numbers.flatMap((z) => [
    `${z}.re = extractvalue ${array} ${z}, 0`,
    `${z}.im = extractvalue ${array} ${z}, 1`,
    ...(isFloat ? [`${z}.half = insertelement ${whole} poison, float ${z}.re, i32 0`] : []),
    ...(isFloat ? [`${z}.both = insertelement ${whole} ${z}.half, float ${z}.im, i32 1`] : []),
  ]);
  const operands = numbers.flatMap((z) =>
    isFloat
      ? [[whole, `${z}.both`]]
      : [
          [real, `${z}.re`],
          [real, `${z}.im`],
        ],
  );
  const part = (at: number): string =>
    isFloat ? `extractelement ${whole} %result, i32 ${at}` : `extractvalue ${whole} %result, ${at}`;
  const packing = [
    `%re = ${part(0)}`,
    `%im = ${part(1)}`,
    `%half = insertvalue ${pair} poison, ${real} %re, 0`,
    `%both = insertvalue ${pair} %half, ${real} %im, 1`,
    `ret ${pair} %both`,
  ];
  const callee = `${givesComplex ? whole : real} @${renamed(name)}`;
  const parameters = numbers.map((z) => `${array} ${z}`).join(", ");
  return [
    `declare ${callee}(${operands.map(([type]) => type).join(", ")})`,
    `define ${givesComplex ? pair : real} @${name}(${parameters}) alwaysinline {`,
    ...unpacking,
    `%result = call ${callee}(${operands.map((operand) => operand.join(" ")).join(", ")})`,
    ...(givesComplex ? packing : [`ret ${real} %result`]),
    "}",
  ].join("\n");
}

/** A module of LLVM IR. */
export function complexAdapters(): string {
  const head = [`target datalayout = "${gpuTarget.dataLayout}"`, `target triple = "${gpuTarget.triple}"`];
  return [...head, "%Complex = type { double, double }", ...functions().map(adapterOf), ""].join("\n");
}
