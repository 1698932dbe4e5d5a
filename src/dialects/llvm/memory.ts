/** Stack memory, addresses, loads, stores and atomic accesses. */
import type { Builder } from "../../ir/builder.ts";
import {
  anyInteger,
  anyType,
  defineOp,
  optional,
  variadic,
  type CustomSyntax,
  type OpOf,
} from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { VIEW, type Step } from "../../ir/meaning.ts";
import type { Value } from "../../ir/operation.ts";
import {
  anyAttribute,
  denseInt32s,
  flag,
  inlineOf,
  int64,
  numberedEnum,
  string,
  type,
  withDefault,
} from "../../ir/properties.ts";
import { i1 } from "../../ir/types.ts";
import { commonType } from "../syntax.ts";
import { ordering, properties } from "./attributes.ts";
import { anyPointer, ArrayType, ptr, structType, StructType } from "./types.ts";
import { constant } from "./values.ts";

export const AllocaOp = defineOp("llvm.alloca", {
  summary: "Reserves stack memory for a number of values.",
  operands: { arraySize: anyInteger },
  properties: { alignment: optional(int64), elem_type: type },
  results: { res: anyPointer },
  traits: ["alloca"],
  inferResults: () => [ptr],
  format: "$arraySize x $elem_type attr-dict : signature()",
});

/** Allocates stack memory for one value. */
export function alloca(builder: Builder, type: Type, alignment?: number): Value {
  return builder.value(AllocaOp, { arraySize: constant(builder, 1), elem_type: type, alignment });
}

/** This value in `rawConstantIndices` stands for the next of `dynamicIndices`. */
export const DYNAMIC_INDEX = -(2 ** 31);

export type Index = number | Value;

function splitIndices(indices: readonly Index[]): { rawConstantIndices: number[]; dynamicIndices: Value[] } {
  return {
    rawConstantIndices: indices.map((index) => (typeof index === "number" ? index : DYNAMIC_INDEX)),
    dynamicIndices: indices.filter((index) => typeof index !== "number"),
  };
}

export function indicesOf(fields: {
  rawConstantIndices: readonly number[];
  dynamicIndices: readonly Value[];
}): Index[] {
  let next = 0;
  return fields.rawConstantIndices.map((index) => (index === DYNAMIC_INDEX ? fields.dynamicIndices[next++] : index));
}

/** The first index moves the address. Each of the others selects a part of what the last one reached. */
function stepsThrough(element: Type, [first = 0, ...rest]: readonly Index[]): Step[] {
  const steps: Step[] = [{ kind: "offset", unit: element, count: first }];
  let current = element;
  for (const index of rest) {
    const member = typeof index === "number" ? current.as(StructType)?.members?.[index] : undefined;
    const part = member ?? current.as(ArrayType)?.element;
    if (!part) return [...steps, VIEW];
    if (member) steps.push({ kind: "member", record: current, member: Number(index) });
    else steps.push({ kind: "offset", unit: part, count: index });
    current = part;
  }
  return steps;
}

export const GepOp = defineOp("llvm.getelementptr", {
  summary: "The address of an element or member.",
  operands: { base: anyPointer, dynamicIndices: variadic(anyInteger) },
  properties: { rawConstantIndices: denseInt32s, elem_type: type, noWrapFlags: properties.noWrap },
  results: { res: anyPointer },
  traits: ["pure"],
  roles: { partOf: "base" },
  meaning: { steps: ({ fields }) => stepsThrough(fields.elem_type, indicesOf(fields)) },
  inferResults: ({ base }) => [base.type],
  verify({ fields: { rawConstantIndices, dynamicIndices } }, report) {
    if (rawConstantIndices.filter((index) => index === DYNAMIC_INDEX).length === dynamicIndices.length) return;
    report("expected as many dynamic indices as specified in 'rawConstantIndices'");
  },
  format: "{{$noWrapFlags}} $base[custom(indices)] attr-dict : signature(), $elem_type",
  custom: {
    indices: {
      fields: ["rawConstantIndices"],
      print: (op, printer) =>
        indicesOf(op.fields)
          .map((index) => (typeof index === "number" ? index : printer.value(index)))
          .join(", "),
      parse(parser, state) {
        const read = (): Index => (parser.at("%") ? parser.value() : Number(parser.integer()));
        Object.assign(state.fields, splitIndices(parser.at("]") ? [] : parser.list(read)));
      },
    },
  },
});

export const INBOUNDS = ["inbounds"] as const;

/** Emits a `getelementptr`. An index that is a number must fit in 29 bits. */
export function gep(builder: Builder, base: Value, element: Type, indices: readonly Index[], inbounds = false): Value {
  const { rawConstantIndices, dynamicIndices } = splitIndices(indices);
  const noWrapFlags = inbounds ? INBOUNDS : undefined;
  return builder.value(GepOp, { base, dynamicIndices, rawConstantIndices, elem_type: element, noWrapFlags });
}

const access = {
  alignment: optional(int64),
  volatile_: flag,
  syncscope: optional(string),
  tbaa: optional(anyAttribute),
};
/** The fields that loads, stores and atomic accesses all have. */
export type AccessFields = Pick<OpOf<typeof LoadOp>["fields"], keyof typeof access>;

const plainAccess = { ...access, ordering: withDefault(ordering, "not_atomic") };
const plainMeaning = {
  isVolatile: (fields: { volatile_: boolean; ordering: string }) =>
    fields.volatile_ || fields.ordering !== "not_atomic",
};
const scope = "{{syncscope($syncscope)}}";
const volatile = "{{volatile $volatile_}}";

/** `atomic syncscope("x") monotonic`, or nothing. */
const atomic: CustomSyntax<{ ordering: string; syncscope?: string }> = {
  fields: ["ordering", "syncscope"],
  print({ fields: { ordering, syncscope } }, printer) {
    if (ordering === "not_atomic") return "";
    if (syncscope === undefined) return `atomic ${ordering}`;
    return `atomic syncscope(${inlineOf(string).print(syncscope, printer)}) ${ordering}`;
  },
  parse(parser, { fields }) {
    if (!parser.accept("atomic")) return;
    if (parser.accept("syncscope")) fields.syncscope = parser.between("(", ")", () => parser.string());
    fields.ordering = inlineOf(ordering).parse(parser);
  },
};

export const LoadOp = defineOp("llvm.load", {
  summary: "Reads memory.",
  operands: { addr: anyPointer },
  properties: plainAccess,
  results: { res: anyType },
  roles: { reads: "addr" },
  meaning: plainMeaning,
  format: `${volatile} $addr custom(atomic) attr-dict : type($addr) -> type($res)`,
  custom: { atomic },
});

export const StoreOp = defineOp("llvm.store", {
  summary: "Writes memory.",
  operands: { value: anyType, addr: anyPointer },
  properties: plainAccess,
  roles: { writes: "addr", stored: "value" },
  meaning: plainMeaning,
  format: `${volatile} $value, $addr custom(atomic) attr-dict : type($value), type($addr)`,
  custom: { atomic },
});

// prettier-ignore
const atomicOperators = [
  "xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
  "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
] as const;
export type AtomicOperator = (typeof atomicOperators)[number];

export const AtomicRmwOp = defineOp("llvm.atomicrmw", {
  summary: "Updates memory atomically, and gives the old value.",
  operands: { ptr: anyPointer, val: anyType },
  properties: { ...access, bin_op: numberedEnum(atomicOperators), ordering },
  results: { res: anyType },
  roles: { reads: "ptr", writes: "ptr" },
  traits: ["atomic"],
  inferResults: ({ val }) => [val.type],
  format: `${volatile} $bin_op $ptr, $val ${scope} $ordering attr-dict : type($ptr), type($val)`,
});

export const CmpXchgOp = defineOp("llvm.cmpxchg", {
  summary: "Stores atomically if memory holds the expected value. Gives the old value, and whether it did.",
  operands: { ptr: anyPointer, cmp: anyType, val: anyType },
  properties: { ...access, success_ordering: ordering, failure_ordering: ordering, weak: flag },
  results: { res: anyType },
  roles: { reads: "ptr", writes: "ptr" },
  traits: ["atomic"],
  inferResults: ({ val }) => [structType([val.type, i1])],
  format: `{{weak $weak}} ${volatile} $ptr, $cmp, $val ${scope} $success_ordering $failure_ordering attr-dict : type($ptr), custom(type)`,
  custom: { type: commonType("val", "cmp") },
});

export const FenceOp = defineOp("llvm.fence", {
  summary: "Orders memory accesses.",
  properties: { ordering, syncscope: optional(string) },
  format: `${scope} $ordering attr-dict`,
});
