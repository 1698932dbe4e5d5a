/**
 * Adapts the device library's complex functions to callers that follow AAPCS64. Those pass a complex number as an LLVM
 * array, which no C function for a GPU can take. So the library's functions are renamed, and adapters with the original
 * names call them with the array's elements.
 */
import { gpuTarget } from "../../passes/lowering/targets.ts";

interface ComplexFunction {
  readonly name: string;
  readonly isFloat: boolean;
  readonly argumentCount: number;
  readonly returnsComplex: boolean;
}

function doubleAndFloat(names: string, argumentCount: number, returnsComplex: boolean): ComplexFunction[] {
  return names.split(" ").flatMap((name) => [
    { name, isFloat: false, argumentCount, returnsComplex },
    { name: `${name}f`, isFloat: true, argumentCount, returnsComplex },
  ]);
}

const functions = (): ComplexFunction[] => [
  ...doubleAndFloat("cabs carg creal cimag", 1, false),
  ...doubleAndFloat("conj cexp clog csin ccos ctan csinh ccosh ctanh csqrt", 1, true),
  ...doubleAndFloat("cpow", 2, true),
];

const renamed = (name: string): string => `__acc_parts_${name}`;

/** Returns the compiler flags that rename the library's own functions. */
export function complexRenames(): string[] {
  return functions().map(({ name }) => `-D${name}=${renamed(name)}`);
}

/** The library takes two doubles or one vector of two floats, and returns a structure or such a vector. */
function adapterOf({ name, isFloat, argumentCount, returnsComplex }: ComplexFunction): string {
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
  const callee = `${returnsComplex ? whole : real} @${renamed(name)}`;
  const parameters = numbers.map((z) => `${array} ${z}`).join(", ");
  return [
    `declare ${callee}(${operands.map(([type]) => type).join(", ")})`,
    `define ${returnsComplex ? pair : real} @${name}(${parameters}) alwaysinline {`,
    ...unpacking,
    `%result = call ${callee}(${operands.map((operand) => operand.join(" ")).join(", ")})`,
    ...(returnsComplex ? packing : [`ret ${real} %result`]),
    "}",
  ].join("\n");
}

/** Returns the adapters, as a module of LLVM IR. */
export function complexAdapters(): string {
  const head = [`target datalayout = "${gpuTarget.dataLayout}"`, `target triple = "${gpuTarget.triple}"`];
  return [...head, "%Complex = type { double, double }", ...functions().map(adapterOf), ""].join("\n");
}
