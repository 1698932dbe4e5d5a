/**
 * Reads GNU's and the standard's attributes, `_Alignas` and `asm` labels, and records their effects on a
 * declaration.
 */
import { attributeTreatment, withoutUnderscores, type AttributeEffect } from "../../../preprocess/attribute-table.ts";
import { visibilities, type Visibility } from "../../../source/options.ts";
import type { Span } from "../../../source/text.ts";
import { refusalOf, type Treatment } from "../../../source/treatment.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { alignOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { isDeclarator } from "../../syntax/declarators.ts";
import { typed } from "../../syntax/kinds.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { integerOfSize } from "../expressions/arithmetic.ts";
import { valueOf } from "../expressions/conversions.ts";
import { fullValue, stringBytes } from "../expressions/expressions.ts";
import { hasLayout } from "../expressions/queries.ts";
import { withVectorSize } from "../expressions/vectors.ts";
import { quoted, type Sema } from "../sema.ts";
import { applyOptimizeOptions } from "./optimize-options.ts";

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
  /** The tags of `abi_tag`. An inline namespace with an empty list has its own name as a tag. */
  tags?: readonly string[];
  /** These three are the priorities from `init_priority`, `constructor` and `destructor`. */
  initializedAt?: number;
  runsFirst?: number;
  runsLast?: number;
  alias?: string;
  section?: string;
  asmLabel?: string;
  cleanup?: SyntaxNode;
  mode?: SyntaxNode;
  vector?: { readonly size: bigint | undefined; readonly span: Span };
  /** Whether an attribute has been refused. It might have changed the type, so the type is then unknown. */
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

function raised({ aligned = 1 }: Attributes, alignment: number | undefined): Attributes {
  return alignment === undefined ? {} : { aligned: Math.max(aligned, alignment) };
}

/** One attribute as it is written. */
interface Written {
  readonly sema: Sema;
  readonly node: Syntax.Attribute;
  readonly name: string;
  readonly argument: Syntax.Node | undefined;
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

type Effect = (written: Written, earlier: Attributes) => Attributes;

/** Each effect returns the fields that its attribute sets. */
const effects: Readonly<Record<AttributeEffect, Effect>> = {
  abi_tag: ({ sema, node }) => ({ tags: node.field("arguments")?.children.map((tag) => stringBytes(sema, tag)) ?? [] }),
  alias: (written) => ({ alias: stringIn(written) }),
  aligned(written, earlier) {
    const { sema, argument } = written;
    return raised(earlier, argument ? checkedAlignment(sema, numberIn(written), argument) : LARGEST_ALIGNMENT);
  },
  always_inline: () => ({ always_inline: true }),
  cleanup: ({ argument }) => ({ cleanup: argument }),
  common: () => ({ common: true }),
  constructor: (written: Written) => ({ runsFirst: priorityIn(written) }),
  destructor: (written) => ({ runsLast: priorityIn(written) }),
  gnu_inline: () => ({ gnu_inline: true }),
  init_priority: (written) => ({ initializedAt: priorityIn(written) }),
  may_alias({ sema }) {
    sema.forbidden.add("strict-aliasing");
    return {};
  },
  mode: ({ argument }) => ({ mode: argument }),
  no_unique_address: () => ({ no_unique_address: true }),
  nocommon: () => ({ common: false }),
  noinline: () => ({ noinline: true }),
  noreturn: () => ({ noreturn: true }),
  optimize({ sema, node }) {
    applyOptimizeOptions(sema, node);
    return {};
  },
  packed: () => ({ packed: true }),
  returns_twice: () => ({ returns_twice: true }),
  section: (written) => ({ section: stringIn(written) }),
  transparent_union: () => ({ transparent_union: true }),
  used: () => ({ used: true }),
  vector_size: (written) => ({ vector: { size: numberIn(written), span: written.node } }),
  visibility: (written) => ({ visibility: visibilityIn(written) }),
  weak: () => ({ weak: true }),
  weakref: (written) => (written.argument ? { weakref: true, alias: stringIn(written) } : { weakref: true }),
};

interface Classified<Node> {
  readonly node: Node;
  readonly prefix: string;
  readonly name: string;
  readonly treatment: Treatment<AttributeEffect> | undefined;
}

/** Looks up the attributes of a specifier. The nodes may be untyped, since code with syntax errors is checked too. */
function classify<Node extends SyntaxNode>(specifier: Span, nodes: readonly Node[]): Classified<Node>[] {
  const implied = specifier.source.text[specifier.start] === "[" ? "" : "gnu";
  return nodes.flatMap((node) => {
    const name = node.field("name");
    if (!name) return [];
    const prefix = node.start === name.start ? implied : (node.first?.text ?? "");
    return { node, prefix, name: bareName(name), treatment: attributeTreatment(prefix, name.text) };
  });
}

function readAttributes(sema: Sema, specifier: Syntax.AttributeSpecifier, to: Attributes): void {
  for (const { node, name, treatment } of classify<Syntax.Attribute>(specifier, specifier.children)) {
    if (treatment && "refused" in treatment) to.refused = true;
    if (!treatment || !("effect" in treatment)) continue;
    const written = { sema, node, name, argument: node.field("arguments")?.first };
    Object.assign(to, effects[treatment.effect](written, to));
  }
}

/** Reports each attribute that is refused or unknown, wherever it stands. */
export function checkAttributes(sema: Sema, root: SyntaxNode): void {
  const { diagnostics, options } = sema.context;
  if (sema.attributesChecked.has(root.start)) return;
  sema.attributesChecked.add(root.start);
  const all = root.all("attribute_specifier").flatMap((specifier) => classify(specifier, specifier.children));
  for (const { node, prefix, name, treatment } of all) {
    if (prefix === "omp" && options.openmp) diagnostics.unsupported(node, "an OpenMP directive as an attribute");
    else if (!treatment || "refused" in treatment)
      diagnostics.error("unsupported", node, refusalOf(`the attribute ${quoted(name)}`, treatment));
  }
}

/** Returns the attributes after the `*` that is nearest to a declarator's name. They belong to the declaration. */
export function attributesAfterStar(declarator: SyntaxNode | undefined): SyntaxNode[] {
  let nearest: SyntaxNode[] = [];
  for (let node = declarator; isDeclarator(node); node = node.field("declarator")) {
    if (node.kind === "pointer_declarator") nearest = node.children;
  }
  return nearest.filter(({ kind }) => kind === "attribute_specifier");
}

/** Adds the effects of a node that is an attribute, an alignment or an `asm` label. Any other node adds nothing. */
export function addAttributes(sema: Sema, node: Syntax.Node, earlier: Attributes): Attributes {
  if (node.kind !== "attribute_specifier" && node.kind !== "alignas_specifier" && node.kind !== "asm_label")
    return earlier;
  const attributes = { ...earlier };
  if (node.kind === "asm_label") attributes.asmLabel = stringBytes(sema, node.first);
  else if (node.kind === "attribute_specifier") readAttributes(sema, node, attributes);
  else {
    const operand = node.field("operand");
    const pattern = operand.kind === "pack_expansion" ? operand.first : undefined;
    const read = (): void => void Object.assign(attributes, raised(attributes, alignmentIn(sema, pattern ?? operand)));
    if (pattern) sema.cpp?.expand(sema, pattern, read);
    else read();
  }
  return attributes;
}

function alignmentIn(sema: Sema, node: SyntaxNode): number | undefined {
  const subject = sema.recursion.typeOrExpression(sema, node);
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
  return nodes.reduce((attributes, node) => addAttributes(sema, typed(node), attributes), earlier);
}

function withMode(sema: Sema, type: Type, mode: string): Type | undefined {
  if (type.kind === "integer") return integerOfSize(MODE_SIZES[mode], type.signed);
  const real = /^.[FC]$/.test(mode) ? floatOfMode(sema, mode[0]) : undefined;
  if (type.kind === "complex") return real && types.complexOf(real);
  return type.kind === "float" ? real : undefined;
}

/** Applies the attributes that change a declared type: `mode` and `vector_size`. */
export function attributedType(sema: Sema, type: Type, { mode, refused, vector }: Attributes): Type {
  if (refused || (vector && vector.size === undefined)) return types.unknownType;
  if (vector) return withVectorSize(sema, attributedType(sema, type, { mode }), Number(vector.size), vector.span);
  if (!mode || type.kind === "unknown") return type;
  const changed = withMode(sema, type, bareName(mode));
  return changed
    ? types.withQualifiers(changed, type.qualifiers)
    : sema.unsupported(mode, `the mode ${quoted(mode.text)} of ${quoted(type)}`).type;
}
