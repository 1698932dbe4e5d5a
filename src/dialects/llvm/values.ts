/** Constants, and the parts of aggregates and vectors. */
import { IntegerAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import { anyInteger, anyType, defineOp, type CustomSyntax } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { family } from "../../ir/family.ts";
import { valueIn } from "../../ir/fields.ts";
import type { Value } from "../../ir/operation.ts";
import { anyAttribute, denseInt64s, type Codec } from "../../ir/properties.ts";
import { i1, i64, IntegerType, VectorType } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { memberType } from "./types.ts";

export const ConstantOp = defineOp("llvm.mlir.constant", {
  summary: "A number, a string or an array of numbers.",
  properties: { value: anyAttribute },
  results: { res: anyType },
  traits: ["pure"],
  integerValue: ({ value }) => value.as(IntegerAttr)?.value,
  format: "($value) attr-dict : type($res)",
});

export const {
  zero: ZeroOp,
  undef: UndefOp,
  poison: PoisonOp,
} = family(["zero", "undef", "poison"], (name) =>
  defineOp(`llvm.mlir.${name}`, {
    summary: `The ${name} value of any type.`,
    results: { res: anyType },
    traits: name === "zero" ? ["pure", "zero"] : ["pure"],
    format: "attr-dict : type($res)",
  }),
);

/** Emits an integer constant, reduced to the width of its type. */
export function constant(builder: Builder, value: number | bigint, type: Type = i64): Value {
  const bits = type === i1 ? BigInt(value) & 1n : BigInt.asIntN(type.cast(IntegerType).width, BigInt(value));
  return builder.value(ConstantOp, { value: IntegerAttr.get({ value: bits, type }) }, type);
}

const position: Codec<readonly bigint[]> = {
  ...denseInt64s,
  inline: { print: (path) => path.join(", "), parse: (parser) => parser.list(() => parser.integer()) },
};

/** The syntax for the type of the field `whole`, from which the type of the part follows. */
function wholeType<F extends { value?: Value }>(
  whole: keyof F & string,
  partType: (fields: Partial<F>, type: Type) => Type | undefined,
): CustomSyntax<F> {
  return {
    print: (op, printer) => printer.type(valueIn(op.fields, whole).type),
    parse(parser, { fields }) {
      const type = parser.type();
      const part = partType(fields, type) ?? parser.fail("this type has no such part");
      parser.typed([valueIn(fields, whole)], [type]);
      if (fields.value) parser.typed([fields.value], [part]);
    },
  };
}

const member = wholeType<{ container: Value; value?: Value; position: readonly bigint[] }>(
  "container",
  (fields, type) => memberType(type, fields.position ?? []),
);
const lane = wholeType<{ vector: Value; value?: Value }>("vector", (_, type) => type.as(VectorType)?.element);

export const ExtractValueOp = defineOp("llvm.extractvalue", {
  summary: "A part of a struct or array value.",
  operands: { container: anyType },
  properties: { position },
  results: { res: anyType },
  traits: ["pure"],
  inferResults: ({ container, position }) => [known(memberType(container.type, position), "a member's type")],
  format: "$container[$position] attr-dict : custom(member)",
  custom: { member },
});

export const InsertValueOp = defineOp("llvm.insertvalue", {
  summary: "A struct or array value with one part replaced.",
  operands: { container: anyType, value: anyType },
  properties: { position },
  results: { res: anyType },
  traits: ["pure"],
  inferResults: ({ container }) => [container.type],
  format: "$value, $container[$position] attr-dict : custom(member)",
  custom: { member },
  verify({ fields: { container, value, position } }, report) {
    if (memberType(container.type, position) !== value.type) report("inserts a value of the wrong type");
  },
});

/** Emits a struct or an array value from all of its members. */
export function aggregate(builder: Builder, members: readonly Value[], type: Type): Value {
  return members.reduce(
    (container, value, at) => builder.value(InsertValueOp, { container, value, position: [BigInt(at)] }),
    builder.value(PoisonOp, {}, type),
  );
}

const anyVector = { description: "vector", test: (type: Type) => type.is(VectorType) };

export const ExtractElementOp = defineOp("llvm.extractelement", {
  summary: "A lane of a vector.",
  operands: { vector: anyVector, position: anyInteger },
  results: { res: anyType },
  traits: ["pure"],
  inferResults: ({ vector }) => [vector.type.cast(VectorType).element],
  format: "$vector[$position : type($position)] attr-dict : custom(lane)",
  custom: { lane },
});

export const InsertElementOp = defineOp("llvm.insertelement", {
  summary: "A vector with one lane replaced.",
  operands: { vector: anyType, value: anyType, position: anyInteger },
  results: { res: anyType },
  traits: ["pure"],
  inferResults: ({ vector }) => [vector.type],
  format: "$value, $vector[$position : type($position)] attr-dict : custom(lane)",
  custom: { lane },
});
