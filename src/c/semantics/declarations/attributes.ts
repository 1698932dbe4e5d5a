/** GNU's and the standard's attributes, `_Alignas`, and `asm` labels. One that changes no result is passed over. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { alignOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { integerOfSize } from "../expressions/arithmetic.ts";
import { typeOrExpression } from "./declarators.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { fullValue, stringBytes } from "../expressions/expressions.ts";
import { valueOf } from "../expressions/conversions.ts";
import { quoted, type Sema } from "../sema.ts";

export interface Attributes {
  aligned?: number;
  packed?: boolean;
  weak?: boolean;
  used?: boolean;
  noreturn?: boolean;
  noinline?: boolean;
  always_inline?: boolean;
  gnu_inline?: boolean;
  returns_twice?: boolean;
  transparent_union?: boolean;
  /** Priorities. */
  runsFirst?: number;
  runsLast?: number;
  alias?: string;
  section?: string;
  asmLabel?: string;
  cleanup?: SyntaxNode;
  mode?: SyntaxNode;
  /** An attribute that makes the type one that we lack. */
  unsupported?: SyntaxNode;
}

export const NO_ATTRIBUTES: Attributes = Object.freeze({});
export const DEFAULT_PRIORITY = 65535;
const LARGEST_ALIGNMENT = 16;
const FLAGS = [
  "packed",
  "weak",
  "used",
  "noreturn",
  "noinline",
  "always_inline",
  "gnu_inline",
  "returns_twice",
  "transparent_union",
] as const;
const TYPE_CHANGING = new Set([
  "vector_size",
  "ext_vector_type",
  "ms_abi",
  "ms_struct",
  "scalar_storage_order",
  "address_space",
]);
const SYMBOL_CHANGING = new Set(["ifunc", "weakref", "naked", "overloadable"]);
const MODE_SIZES: Readonly<Record<string, number>> = {
  QI: 1,
  byte: 1,
  HI: 2,
  SI: 4,
  DI: 8,
  word: 8,
  pointer: 8,
  TI: 16,
};
const FLOAT_MODES: Readonly<Record<string, types.FloatType>> = {
  H: types.halfType,
  S: types.floatType,
  D: types.doubleType,
  X: types.longDoubleType,
  T: types.float128Type,
};

const bareName = (node: SyntaxNode): string => node.text.replace(/^__(.+)__$/, "$1");

function checkedAlignment(sema: Sema, value: bigint | undefined, span: Span): number | undefined {
  if (!value) return undefined;
  if (value > 0n && (value & (value - 1n)) === 0n && value <= 2n ** 28n) return Number(value);
  sema.error("type", span, `an alignment must be a power of two up to 2^28, not ${value}`);
  return undefined;
}

function raise(attributes: Attributes, alignment: number | undefined): void {
  if (alignment !== undefined) attributes.aligned = Math.max(attributes.aligned ?? 1, alignment);
}

function readAttribute(sema: Sema, node: SyntaxNode, attributes: Attributes): void {
  const name = bareName(node.field("name")!);
  const argument = node.field("arguments")?.first;
  const number = (given: SyntaxNode): bigint | undefined =>
    requireInteger(sema, fullValue(sema, given), `the argument of '${name}'`);
  const flag = FLAGS.find((known) => known === name);
  if (flag) attributes[flag] = true;
  else if (name === "may_alias") sema.forbidden.add("strict-aliasing");
  else if (name === "aligned")
    raise(attributes, argument ? checkedAlignment(sema, number(argument), argument) : LARGEST_ALIGNMENT);
  else if (name === "constructor" || name === "destructor") {
    attributes[name === "constructor" ? "runsFirst" : "runsLast"] = Number(
      (argument && number(argument)) ?? DEFAULT_PRIORITY,
    );
  } else if ((name === "alias" || name === "section") && argument) attributes[name] = stringBytes(sema, argument);
  else if (name === "cleanup" || name === "mode") attributes[name] = argument;
  else if (TYPE_CHANGING.has(name) || SYMBOL_CHANGING.has(name)) attributes.unsupported = node;
}

/** Adds what a node says, if it is an attribute, an alignment or an `asm` label. */
export function addAttributes(sema: Sema, node: SyntaxNode, earlier: Attributes): Attributes {
  if (node.kind !== "attribute_specifier" && node.kind !== "alignas_specifier" && node.kind !== "asm_label")
    return earlier;
  const attributes = { ...earlier };
  if (node.kind === "asm_label") attributes.asmLabel = stringBytes(sema, node.first!);
  else if (node.kind === "attribute_specifier") for (const one of node.children) readAttribute(sema, one, attributes);
  else {
    const subject = typeOrExpression(sema, node.field("operand")!);
    if (!("category" in subject)) raise(attributes, alignOf(types.referent(subject)));
    else raise(attributes, checkedAlignment(sema, requireInteger(sema, valueOf(sema, subject), "an alignment"), node));
  }
  return attributes;
}

export function attributesAmong(sema: Sema, nodes: readonly SyntaxNode[], earlier = NO_ATTRIBUTES): Attributes {
  return nodes.reduce((attributes, node) => addAttributes(sema, node, attributes), earlier);
}

function withMode(type: Type, mode: string): Type | undefined {
  if (type.kind === "integer") return integerOfSize(MODE_SIZES[mode], type.signed);
  const real = /^.[FC]$/.test(mode) ? FLOAT_MODES[mode[0]] : undefined;
  return real && (type.kind === "complex" ? types.complexOf(real) : type.kind === "float" ? real : undefined);
}

/** The declared type, as `mode` and its like change it. */
export function attributedType(sema: Sema, type: Type, { mode, unsupported }: Attributes): Type {
  if (unsupported)
    return sema.unsupported(unsupported, `the attribute ${quoted(bareName(unsupported.field("name")!))}`).type;
  if (!mode || type.kind === "unknown") return type;
  const changed = withMode(type, bareName(mode));
  return changed
    ? types.withQualifiers(changed, type.qualifiers)
    : sema.unsupported(mode, `the mode ${quoted(mode.text)} of ${quoted(type)}`).type;
}
