/** Pieces of declaration and custom syntax that several FIR and HLFIR ops share. */
import { anyType, optional, variadic, type CustomSyntax, type TypeConstraint } from "../../ir/definition.ts";
import { valuesIn } from "../../ir/fields.ts";
import { typesOf } from "../../ir/operation.ts";
import { anyAttribute, attributeOf, integerOf, string, withDefault, type Codec } from "../../ir/properties.ts";
import { IntegerType } from "../../ir/types.ts";
import { VariableFlagsAttr } from "./attributes.ts";
import { isAddress, isBox } from "./type-helpers.ts";

export const anyAddress: TypeConstraint = { description: "a FIR address", test: isAddress };
export const anyBox: TypeConstraint = { description: "a descriptor", test: isBox };
export const maybe = optional(anyType);
export const many = variadic(anyType);

/** The end of most formats. */
export const TYPED = "attr-dict : signature()";

export function discardable<T>(codec: Codec<T>): Codec<T> {
  return { ...codec, discardable: true };
}

export const fortranFlags = optional(attributeOf(VariableFlagsAttr));

/** A string that is written without quotes. */
export const bareName: Codec<string> = { ...string, inline: { print: String, parse: (parser) => parser.keyword() } };

/** `type(operands)`, for an op with these operand fields. */
export function operandTypes<F>(...names: readonly string[]): CustomSyntax<F> {
  return {
    print: (op, printer) => printer.types(typesOf(op.operands)),
    parse(parser, state) {
      const values = names.flatMap((name) => valuesIn(state.fields, name));
      parser.typed(
        values,
        parser.list(() => parser.type()),
      );
    },
  };
}

/** What `fir.declare` and `hlfir.declare` have in common. */
export const declaration = {
  operands: { memref: anyType, shape: maybe, typeparams: many, dummy_scope: maybe, storage: maybe },
  properties: {
    storage_offset: withDefault(integerOf(IntegerType.get({ width: 64, sign: "u" })), 0),
    uniq_name: string,
    fortran_attrs: fortranFlags,
    data_attr: optional(anyAttribute),
    dummy_arg_no: optional(integerOf(IntegerType.get({ width: 32, sign: "u" }))),
  },
  format:
    "$memref{{($shape)}} {{typeparams $typeparams}} {{dummy_scope $dummy_scope}} {{arg $dummy_arg_no}} " +
    "{{storage($storage[$storage_offset])}}",
  /** What LLVM's main branch writes after the rest, where LLVM 22 has attributes. */
  mainEnd: `uniq_name($uniq_name) {{fortran_attrs$fortran_attrs}} {{data_attr($data_attr)}} ${TYPED}`,
};
