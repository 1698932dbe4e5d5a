/** The LLVM dialect's attributes, and the codecs of its ops' enumerated properties. */
import { defineEnum, defineFlags } from "../../ir/attributes.ts";
import { defineAttribute, withoutParameters, type AttributeKind } from "../../ir/entity.ts";
import { symbolName } from "../../ir/literals.ts";
import {
  asKeyword,
  attributeOf,
  int32,
  int64,
  numberedEnum,
  withDefault,
  type Codec,
  type Defaulted,
} from "../../ir/properties.ts";
import type { Parser } from "../../ir/syntax.ts";
import { keysOf } from "../../source/tables.ts";
import { closed, keyed } from "../syntax.ts";

// prettier-ignore
const linkages = [
  "external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal",
  "private", "extern_weak", "common",
] as const;
export type Linkage = (typeof linkages)[number];

// prettier-ignore
const conventions = [
  "ccc", "fastcc", "coldcc", "tailcc", "preserve_mostcc", "preserve_allcc", "ptx_kernelcc", "ptx_devicecc",
  "spir_funccc", "spir_kernelcc", "amdgpu_kernelcc", "x86_64_sysvcc", "win64cc",
] as const;
const tailCallKinds = ["none", "tail", "musttail", "notail"] as const;
const fastFlags = ["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"] as const;

export const LinkageAttr = defineEnum("llvm.linkage", linkages);
export const ConventionAttr = defineEnum("llvm.cconv", conventions);
export const TailCallAttr = defineEnum("llvm.tailcallkind", tailCallKinds);
export const FastMathAttr = defineFlags("llvm.fastmath", fastFlags, { separator: ", ", groups: { fast: fastFlags } });
export const ZeroAttr = defineAttribute<null>("llvm.zero", withoutParameters);

function parseTag(parser: Parser): number {
  return closed(parser, Number(keyed(parser, "<", "id", () => parser.integer())));
}

export const BlockTagAttr = defineAttribute<number>("llvm.blocktag", {
  print: (id) => `<id = ${id}>`,
  parse: parseTag,
});

export const BlockAddressAttr = defineAttribute<{ function: string; tag: number }>("llvm.blockaddress", {
  print: (address) => `<function = ${symbolName(address.function)}, tag = <id = ${address.tag}>>`,
  parse: (parser) =>
    closed(parser, {
      function: keyed(parser, "<", "function", () => parser.symbol()),
      tag: keyed(parser, ",", "tag", () => parseTag(parser)),
    }),
});

/** A bare word in the custom form, left out while it is the first case. */
function keywordProperty<C extends string>(kind: AttributeKind<C>, cases: readonly C[]): Defaulted<C> {
  return withDefault(asKeyword(attributeOf(kind), cases), cases[0]);
}

/** Flags that MLIR stores as the bits of an integer. */
function bitFlags<const C extends string>(bits: Readonly<Record<C, number>>, separator: string): Codec<readonly C[]> {
  const cases = keysOf(bits);
  const decode = (mask: number): C[] =>
    cases.filter((word) => {
      const present = (mask & bits[word]) === bits[word];
      if (present) mask &= ~bits[word];
      return present;
    });
  return {
    description: `any of ${cases.join(", ")}`,
    toAttribute: (words) => int32.toAttribute(words.reduce((mask, word) => mask | bits[word], 0)),
    fromAttribute(attribute) {
      const mask = int32.fromAttribute(attribute);
      return mask === undefined ? undefined : decode(mask);
    },
    inline: {
      print: (words) => words.join(separator),
      at: (parser) => cases.some((word) => parser.at(word)),
      parse(parser) {
        let mask = 0;
        do if (!parser.accept("none")) mask |= bits[parser.oneOf(cases)];
        while (parser.accept(separator.trim()));
        return decode(mask);
      },
    },
  };
}

/** Position 3 is C's `consume`, which LLVM does not have. */
// prettier-ignore
export const ordering = numberedEnum([
  "not_atomic", "unordered", "monotonic", "consume", "acquire", "release", "acq_rel", "seq_cst",
]);
export type Ordering = typeof ordering extends Codec<infer C> ? C : never;

export const properties = {
  linkage: keywordProperty(LinkageAttr, linkages),
  convention: keywordProperty(ConventionAttr, conventions),
  tailCall: keywordProperty(TailCallAttr, tailCallKinds),
  visibility: withDefault(numberedEnum(["default", "hidden", "protected"], int64), "default"),
  unnamedAddress: withDefault(numberedEnum(["none", "local_unnamed_addr", "unnamed_addr"], int64), "none"),
  fastMath: withDefault(attributeOf(FastMathAttr), []),
  overflow: withDefault(bitFlags({ nsw: 1, nuw: 2 }, ", "), []),
  noWrap: withDefault(bitFlags({ inbounds: 3, nusw: 2, nuw: 4 }, "|"), []),
};
