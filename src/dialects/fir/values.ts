/** FIR's ops on values: constants, conversions, aggregates and complex arithmetic. */
import { DenseElementsAttr } from "../../ir/attributes.ts";
import { anyType, defineOp, optional } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { quote } from "../../ir/literals.ts";
import { computing, converting, isInteger, resizing, type Conversion } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { anyAttribute, arrayOf, int64, string, type, type Codec } from "../../ir/properties.ts";
import { ComplexType, FloatType, i1, index, TensorType, widthOf } from "../../ir/types.ts";
import { fastmath, floatPredicate } from "../arith.ts";
import { commonType } from "../syntax.ts";
import { bareName, discardable, many, TYPED } from "./syntax.ts";
import { isAddress, isBox, unwrap } from "./type-helpers.ts";
import { FieldType, LenType, LogicalType } from "./types.ts";

const nullary = { results: { intype: anyType }, traits: ["pure"], format: "type($intype) attr-dict" } as const;

export const UndefOp = defineOp("fir.undefined", { ...nullary, summary: "A value that is never used." });
export const ZeroOp = defineOp("fir.zero_bits", {
  ...nullary,
  traits: ["pure", "zero"],
  summary: "The value whose bits are all zero.",
});
export const AbsentOp = defineOp("fir.absent", { ...nullary, summary: "An optional argument that is absent." });

export const StringLitOp = defineOp("fir.string_lit", {
  summary: "A character constant: `value` for kind 1, and the code points in `xlist` for the others.",
  properties: {
    value: optional(discardable(string)),
    xlist: optional(discardable(anyAttribute)),
    size: discardable(int64),
  },
  results: { result: anyType },
  traits: ["pure"],
  verify({ fields: { value, xlist } }, report) {
    if ((value === undefined) === (xlist === undefined)) report("requires either 'value' or 'xlist'");
  },
  format: "custom(text)($size) attr-dict : type($result)",
  custom: {
    text: {
      fields: ["value", "xlist"],
      print: ({ fields }, printer) => (fields.xlist ? printer.attribute(fields.xlist) : quote(fields.value ?? "")),
      parse: (parser, { fields }) =>
        void Object.assign(fields, parser.at('"') ? { value: parser.string() } : { xlist: parser.attribute() }),
    },
  },
});

function conversionBetween(from: Type, to: Type): Conversion | undefined {
  if (from === to) return "exact";
  if ([from, to].every((type) => type === i1 || type.is(LogicalType))) return "truth";
  if (isInteger(from) && isInteger(to)) return resizing(from, to, from === i1 ? "unsigned" : "signed");
  const [source, target] = from.is(ComplexType) && to.is(ComplexType) ? [from.params, to.params] : [from, to];
  if (!source.is(FloatType) || !target.is(FloatType)) return undefined;
  return widthOf(source) < widthOf(target) ? "exact" : "rounds";
}

function haveSameData(from: Type, to: Type): boolean {
  const refer = (isAddress(from) && isAddress(to)) || (isBox(from) && isBox(to));
  return refer && unwrap(from) === unwrap(to);
}

type Cast = Operation<{ readonly value: Value }>;

const cast = {
  operands: { value: anyType },
  results: { res: anyType },
  traits: ["pure"],
  roles: { viewOf: "value" },
  meaning: {
    converts: ({ fields, result }: Cast) => conversionBetween(fields.value.type, result.type),
    steps: ({ fields, result }: Cast) =>
      haveSameData(fields.value.type, result.type) ? [] : [{ kind: "sequence" } as const],
  },
  format: `$value ${TYPED}`,
} as const;

export const ConvertOp = defineOp("fir.convert", { ...cast, summary: "Converts a number, a logical or an address." });
export const VolatileCastOp = defineOp("fir.volatile_cast", { ...cast, summary: "Adds or drops `volatile`." });

export const NoReassocOp = defineOp("fir.no_reassoc", {
  summary: "Parentheses, which arithmetic may not be regrouped across.",
  operands: { val: anyType },
  results: { res: anyType },
  traits: ["pure", "sameType"],
  meaning: converting("exact"),
  format: "$val attr-dict : type($val)",
});

/** Each step is an index, or a member's name and then its record's type. */
const path = arrayOf(anyAttribute);

export const ExtractValueOp = defineOp("fir.extract_value", {
  summary: "A part of a record, tuple, array or complex value.",
  operands: { adt: anyType },
  properties: { coor: path },
  results: { res: anyType },
  traits: ["pure"],
  format: `$adt, $coor ${TYPED}`,
});

export const InsertValueOp = defineOp("fir.insert_value", {
  summary: "A record, tuple, array or complex value with one part replaced.",
  operands: { adt: anyType, val: anyType },
  properties: { coor: path },
  results: { result: anyType },
  traits: ["pure"],
  inferResults: ({ adt }) => [adt.type],
  format: `$adt, $val, $coor ${TYPED}`,
});

/** The first and the last subscript of each dimension, in turn. */
const range: Codec<readonly number[]> = {
  description: "index elements attribute",
  toAttribute: (pairs) =>
    DenseElementsAttr.get({
      literal: `[${pairs.join(", ")}]`,
      type: TensorType.get({ shape: [pairs.length], element: index }),
    }),
  fromAttribute(attribute) {
    const dense = attribute.as(DenseElementsAttr);
    const numbers = dense?.literal.match(/\d+/g)?.map(Number);
    const length = dense?.type.as(TensorType)?.shape?.[0];
    return numbers && length ? Array.from({ length }, (_, at) => numbers[at] ?? numbers[0]) : undefined;
  },
  inline: {
    print(pairs) {
      const [from, to] = [0, 1].map((side) => pairs.filter((_, at) => at % 2 === side).join(", "));
      return `from (${from}) to (${to})`;
    },
    parse(parser) {
      const [from, to] = ["from", "to"].map((keyword) => {
        parser.expect(keyword);
        return parser.delimited("(", ")", () => Number(parser.integer()));
      });
      if (from.length !== to.length) parser.fail("expected as many subscripts after 'to' as after 'from'");
      return from.flatMap((first, at) => [first, to[at]]);
    },
  },
};

export const InsertOnRangeOp = defineOp("fir.insert_on_range", {
  summary: "An array value with a run of elements replaced by one value.",
  operands: { seq: anyType, val: anyType },
  properties: { coor: range },
  results: { result: anyType },
  traits: ["pure"],
  inferResults: ({ seq }) => [seq.type],
  format: `$seq, $val $coor ${TYPED}`,
});

const selector = {
  operands: { typeparams: many },
  properties: { field_id: bareName, on_type: type },
  traits: ["pure"],
  format: "$field_id, $on_type{{($typeparams : type($typeparams))}}",
} as const;

export const FieldIndexOp = defineOp("fir.field_index", {
  ...selector,
  summary: "Names a component.",
  results: { res: FieldType.get(null) },
});

export const LenParamIndexOp = defineOp("fir.len_param_index", {
  ...selector,
  summary: "Names a length parameter.",
  results: { res: LenType.get(null) },
});

const complexArithmetic = {
  operands: { lhs: anyType, rhs: anyType },
  properties: { fastmath },
  results: { result: anyType },
  traits: ["pure", "sameType"],
  format: "$lhs, $rhs attr-dict : type($result)",
} as const;

export const AddcOp = defineOp("fir.addc", {
  ...complexArithmetic,
  summary: "Adds complex numbers.",
  meaning: computing("add", "complex"),
});
export const SubcOp = defineOp("fir.subc", {
  ...complexArithmetic,
  summary: "Subtracts complex numbers.",
  meaning: computing("sub", "complex"),
});
export const MulcOp = defineOp("fir.mulc", {
  ...complexArithmetic,
  summary: "Multiplies complex numbers.",
  meaning: computing("mul", "complex"),
});
export const DivcOp = defineOp("fir.divc", { ...complexArithmetic, summary: "Divides complex numbers, unscaled." });

export const NegcOp = defineOp("fir.negc", {
  summary: "Negates a complex number.",
  operands: { operand: anyType },
  results: { result: anyType },
  traits: ["pure", "sameType"],
  format: "$operand attr-dict : type($result)",
});

export const CmpcOp = defineOp("fir.cmpc", {
  summary: "Compares complex numbers, with `oeq` or `une`.",
  operands: { lhs: anyType, rhs: anyType },
  properties: { predicate: discardable(floatPredicate), fastmath },
  results: { result: i1 },
  traits: ["pure", "sameOperandType"],
  format: "custom(predicate), $lhs, $rhs attr-dict : custom(type)",
  custom: {
    predicate: {
      fields: ["predicate"],
      print: ({ fields }) => quote(fields.predicate),
      parse(parser, { fields }) {
        const predicate = parser.string();
        if (predicate !== "oeq" && predicate !== "une") parser.fail('expected "oeq" or "une"');
        Object.assign(fields, { predicate });
      },
    },
    type: commonType("lhs", "rhs"),
  },
});
