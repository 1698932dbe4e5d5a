/** The intrinsics that have ops of their own and that we use. `llvm.call_intrinsic` reaches the rest. */
import { anyInteger, anyType, defineOp, variadic } from "../../ir/definition.ts";
import { family } from "../../ir/family.ts";
import { computing, type Arithmetic } from "../../ir/meaning.ts";
import type { Value } from "../../ir/operation.ts";
import { bool, withDefault } from "../../ir/properties.ts";
import { i8 } from "../../ir/types.ts";
import { properties } from "./attributes.ts";
import { anyPointer, ptr } from "./types.ts";

// prettier-ignore
const floatFunctions = [
  "fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint", "nearbyint", "exp", "exp2", "log", "log2", "log10", "sin",
  "cos", "pow", "copysign", "maxnum", "minnum", "maximum", "minimum", "fma", "fmuladd",
] as const;
const integerFunctions = ["smax", "smin", "umax", "umin", "ctpop", "bswap", "bitreverse", "fshl", "fshr"] as const;

const sameTyped = {
  operands: { args: variadic(anyType) },
  results: { res: anyType },
  traits: ["pure"],
  inferResults: ({ args }: { args: readonly Value[] }) => [args[0].type],
  format: "($args) attr-dict : signature()",
} as const;

const extrema: Partial<Record<string, { readonly arithmetic: Arithmetic }>> = {
  maxnum: computing("max", "float"),
  minnum: computing("min", "float"),
  smax: computing("max", "signed"),
  smin: computing("min", "signed"),
  umax: computing("max", "unsigned"),
  umin: computing("min", "unsigned"),
};

/** Functions whose arguments and result have one type. */
export const math = {
  ...family(floatFunctions, (name) =>
    defineOp(`llvm.intr.${name}`, {
      ...sameTyped,
      summary: `LLVM's '${name}' intrinsic.`,
      properties: { fastmathFlags: properties.fastMath },
      meaning: extrema[name],
    }),
  ),
  ...family(integerFunctions, (name) =>
    defineOp(`llvm.intr.${name}`, { ...sameTyped, summary: `LLVM's '${name}' intrinsic.`, meaning: extrema[name] }),
  ),
};

const isVolatile = withDefault(bool, false);

export const { memcpy: MemcpyOp, memmove: MemmoveOp } = family(["memcpy", "memmove"], (name) =>
  defineOp(`llvm.intr.${name}`, {
    summary: `Copies bytes, as C's '${name}' does.`,
    operands: { dst: anyPointer, src: anyPointer, len: anyInteger },
    properties: { isVolatile },
    roles: { reads: "src", writes: "dst" },
    meaning: { isVolatile: (fields) => fields.isVolatile },
  }),
);

export const MemsetOp = defineOp("llvm.intr.memset", {
  summary: "Fills bytes.",
  operands: { dst: anyPointer, val: i8, len: anyInteger },
  properties: { isVolatile },
  roles: { writes: "dst" },
  meaning: { isVolatile: (fields) => fields.isVolatile },
});

export const { vastart: VaStartOp, vaend: VaEndOp } = family(["vastart", "vaend"], (name) =>
  defineOp(`llvm.intr.${name}`, {
    summary: `C's 'va_${name.slice(2)}'.`,
    operands: { arg_list: anyPointer },
    format: "$arg_list attr-dict : type($arg_list)",
  }),
);

export const VaCopyOp = defineOp("llvm.intr.vacopy", {
  summary: "C's 'va_copy'.",
  operands: { dest_list: anyPointer, src_list: anyPointer },
  format: "$src_list to $dest_list attr-dict : type($dest_list), type($src_list)",
});

export const StackSaveOp = defineOp("llvm.intr.stacksave", {
  summary: "The state of the stack.",
  results: { res: anyPointer },
  traits: ["transparent"],
  inferResults: () => [ptr],
  format: "attr-dict : type($res)",
});

export const {
  stackrestore: StackRestoreOp,
  "lifetime.start": LifetimeStartOp,
  "lifetime.end": LifetimeEndOp,
} = family(["stackrestore", "lifetime.start", "lifetime.end"], (name) =>
  defineOp(`llvm.intr.${name}`, {
    summary: `LLVM's '${name}' intrinsic.`,
    operands: { ptr: anyPointer },
    traits: ["inquiry", "transparent"],
    format: "$ptr attr-dict : type($ptr)",
  }),
);

export const TrapOp = defineOp("llvm.intr.trap", { summary: "Stops the program.", format: "attr-dict" });
