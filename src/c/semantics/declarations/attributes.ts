/** GNU's and the standard's attributes, `_Alignas`, and `asm` labels: what each says of a declaration. */
import { attributeTreatment, withoutUnderscores, type AttributeEffect } from "../../../preprocess/attribute-table.ts";
import { visibilities, type Visibility } from "../../../source/options.ts";
import type { Span } from "../../../source/text.ts";
import { refusalOf, type Treatment } from "../../../source/treatment.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { alignOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { integerOfSize } from "../expressions/arithmetic.ts";
import { hasLayout } from "../expressions/queries.ts";
import { withVectorSize } from "../expressions/vectors.ts";
import { typeOrExpression } from "./declarators.ts";
import { applyOptimizeOptions } from "./pragmas.ts";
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
  no_unique_address?: boolean;
  common?: boolean;
  weakref?: boolean;
  visibility?: Visibility;
  /** From `abi_tag`. An inline namespace with an empty list has its own name as a tag. */
  tags?: readonly string[];
  /** Priorities. */
  initializedAt?: number;
  runsFirst?: number;
  runsLast?: number;
  alias?: string;
  section?: string;
  asmLabel?: string;
  cleanup?: SyntaxNode;
  mode?: SyntaxNode;
  vector?: { readonly size: bigint | undefined; readonly span: Span };
  /** Whether one is refused, so that the type may be one that we lack. */
  refused?: boolean;
}

export const NO_ATTRIBUTES: Attributes = Object.freeze({});
export const DEFAULT_PRIORITY = 65535;
const LARGEST_ALIGNMENT = 16;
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

function floatOfMode({ types: { longDouble, quad } }: Sema, letter: string): types.FloatType | undefined {
  const extended = longDouble === quad ? undefined : longDouble;
  return { H: types.halfType, S: types.floatType, D: types.doubleType, X: extended, T: quad }[letter];
}

const bareName = (node: SyntaxNode): string => withoutUnderscores(node.text);

function checkedAlignment(sema: Sema, value: bigint | undefined, span: Span): number | undefined {
  if (!value) return undefined;
  if (value > 0n && (value & (value - 1n)) === 0n && value <= 2n ** 28n) return Number(value);
  sema.error("type", span, `an alignment must be a power of two up to 2^28, not ${value}`);
  return undefined;
}

function raise(attributes: Attributes, alignment: number | undefined): void {
  if (alignment !== undefined) attributes.aligned = Math.max(attributes.aligned ?? 1, alignment);
}

/** One attribute as it is written. */
interface Written {
  readonly sema: Sema;
  readonly node: SyntaxNode;
  readonly name: string;
  readonly argument: SyntaxNode | undefined;
}

function numberIn({ sema, name, argument }: Written): bigint | undefined {
  return argument && requireInteger(sema, fullValue(sema, argument), `the argument of '${name}'`);
}

function priorityIn(written: Written): number {
  const priority = Number(numberIn(written) ?? DEFAULT_PRIORITY);
  if (priority >= 0 && priority <= DEFAULT_PRIORITY) return priority;
  written.sema.error("type", written.node, `a priority must be from 0 to ${DEFAULT_PRIORITY}`);
  return DEFAULT_PRIORITY;
}

function stringIn({ sema, node, name, argument }: Written): string | undefined {
  if (argument?.kind === "string_literal" || argument?.kind === "concatenated_string")
    return stringBytes(sema, argument);
  sema.error("syntax", node, `'${name}' takes a string`);
  return undefined;
}

function visibilityIn(written: Written): Visibility | undefined {
  const text = stringIn(written);
  const visibility = visibilities.find((each) => each === text);
  if (text !== undefined && !visibility)
    written.sema.error("type", written.node, `a visibility is one of ${visibilities.join(", ")}`);
  return visibility;
}

const effects: Readonly<Record<AttributeEffect, (to: Attributes, written: Written) => unknown>> = {
  abi_tag: (to, { sema, node }) =>
    (to.tags = node.field("arguments")?.children.map((tag) => stringBytes(sema, tag)) ?? []),
  alias: (to, written) => (to.alias = stringIn(written)),
  aligned(to, written) {
    const { sema, argument } = written;
    raise(to, argument ? checkedAlignment(sema, numberIn(written), argument) : LARGEST_ALIGNMENT);
  },
  always_inline: (to) => (to.always_inline = true),
  cleanup: (to, { argument }) => (to.cleanup = argument),
  common: (to) => (to.common = true),
  constructor: (to: Attributes, written: Written) => (to.runsFirst = priorityIn(written)),
  destructor: (to, written) => (to.runsLast = priorityIn(written)),
  gnu_inline: (to) => (to.gnu_inline = true),
  init_priority: (to, written) => (to.initializedAt = priorityIn(written)),
  may_alias: (_, { sema }) => sema.forbidden.add("strict-aliasing"),
  mode: (to, { argument }) => (to.mode = argument),
  no_unique_address: (to) => (to.no_unique_address = true),
  nocommon: (to) => (to.common = false),
  noinline: (to) => (to.noinline = true),
  noreturn: (to) => (to.noreturn = true),
  optimize: (_, { sema, node }) => applyOptimizeOptions(sema, node),
  packed: (to) => (to.packed = true),
  returns_twice: (to) => (to.returns_twice = true),
  section: (to, written) => (to.section = stringIn(written)),
  transparent_union: (to) => (to.transparent_union = true),
  used: (to) => (to.used = true),
  vector_size: (to, written) => (to.vector = { size: numberIn(written), span: written.node }),
  visibility: (to, written) => (to.visibility = visibilityIn(written)),
  weak: (to) => (to.weak = true),
  weakref(to, written) {
    to.weakref = true;
    if (written.argument) to.alias = stringIn(written);
  },
};

interface Classified {
  readonly node: SyntaxNode;
  readonly prefix: string;
  readonly name: string;
  readonly treatment: Treatment<AttributeEffect> | undefined;
}

function attributesIn(specifier: SyntaxNode): Classified[] {
  const implied = specifier.source.text[specifier.start] === "[" ? "" : "gnu";
  return specifier.children.flatMap((node) => {
    const name = node.field("name");
    if (!name) return [];
    const prefix = node.start === name.start ? implied : (node.first?.text ?? "");
    return { node, prefix, name: bareName(name), treatment: attributeTreatment(prefix, name.text) };
  });
}

function readAttributes(sema: Sema, specifier: SyntaxNode, to: Attributes): void {
  for (const { node, name, treatment } of attributesIn(specifier)) {
    if (treatment && "refused" in treatment) to.refused = true;
    if (treatment && "effect" in treatment)
      effects[treatment.effect](to, { sema, node, name, argument: node.field("arguments")?.first });
  }
}

/** Reports each attribute that is refused or unknown, wherever it stands. */
export function checkAttributes(sema: Sema, root: SyntaxNode): void {
  const { diagnostics, options } = sema.context;
  if (sema.attributesChecked.has(root.start)) return;
  sema.attributesChecked.add(root.start);
  for (const { node, prefix, name, treatment } of root.all("attribute_specifier").flatMap(attributesIn)) {
    if (prefix === "omp" && options.openmp) diagnostics.unsupported(node, "an OpenMP directive as an attribute");
    else if (!treatment || "refused" in treatment)
      diagnostics.error("unsupported", node, refusalOf(`the attribute ${quoted(name)}`, treatment));
  }
}

/** The attributes after the `*` that is nearest a declarator's name, which are the declaration's own. */
export function attributesAfterStar(declarator: SyntaxNode | undefined): SyntaxNode[] {
  let nearest: SyntaxNode | undefined;
  for (let node = declarator; node?.kind.endsWith("_declarator"); node = node.field("declarator")) {
    if (node.kind === "pointer_declarator") nearest = node;
  }
  return nearest?.children.filter(({ kind }) => kind === "attribute_specifier") ?? [];
}

/** Adds what a node says, if it is an attribute, an alignment or an `asm` label. */
export function addAttributes(sema: Sema, node: SyntaxNode, earlier: Attributes): Attributes {
  if (node.kind !== "attribute_specifier" && node.kind !== "alignas_specifier" && node.kind !== "asm_label")
    return earlier;
  const attributes = { ...earlier };
  if (node.kind === "asm_label") attributes.asmLabel = stringBytes(sema, node.first!);
  else if (node.kind === "attribute_specifier") readAttributes(sema, node, attributes);
  else {
    const operand = node.field("operand") ?? node;
    const pattern = operand.kind === "pack_expansion" ? operand.first : undefined;
    const read = (): void => raise(attributes, alignmentIn(sema, pattern ?? operand));
    if (pattern) sema.cpp?.expand(sema, pattern, read);
    else read();
  }
  return attributes;
}

function alignmentIn(sema: Sema, node: SyntaxNode): number | undefined {
  const subject = typeOrExpression(sema, node);
  if ("category" in subject)
    return checkedAlignment(sema, requireInteger(sema, valueOf(sema, subject), "an alignment"), node);
  return hasLayout(sema, types.referent(subject), node) ? alignOf(types.referent(subject)) : undefined;
}

/** Reads only `abi_tag`, since the others may depend on a template's parameters. */
export function tagsAmong(sema: Sema, nodes: readonly SyntaxNode[]): readonly string[] {
  return (
    attributesAmong(
      sema,
      nodes.filter(({ kind, text }) => kind === "attribute_specifier" && text.includes("abi_tag")),
    ).tags ?? []
  );
}

export function attributesAmong(sema: Sema, nodes: readonly SyntaxNode[], earlier = NO_ATTRIBUTES): Attributes {
  return nodes.reduce((attributes, node) => addAttributes(sema, node, attributes), earlier);
}

function withMode(sema: Sema, type: Type, mode: string): Type | undefined {
  if (type.kind === "integer") return integerOfSize(MODE_SIZES[mode], type.signed);
  const real = /^.[FC]$/.test(mode) ? floatOfMode(sema, mode[0]) : undefined;
  return real && (type.kind === "complex" ? types.complexOf(real) : type.kind === "float" ? real : undefined);
}

/** The declared type, as `mode` and its like change it. */
export function attributedType(sema: Sema, type: Type, { mode, refused, vector }: Attributes): Type {
  if (refused || (vector && vector.size === undefined)) return types.unknownType;
  if (vector) return withVectorSize(sema, attributedType(sema, type, { mode }), Number(vector.size), vector.span);
  if (!mode || type.kind === "unknown") return type;
  const changed = withMode(sema, type, bareName(mode));
  return changed
    ? types.withQualifiers(changed, type.qualifiers)
    : sema.unsupported(mode, `the mode ${quoted(mode.text)} of ${quoted(type)}`).type;
}
