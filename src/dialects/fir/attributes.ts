/** The FIR dialect's attributes. */
import { defineEnum, defineFlags } from "../../ir/attributes.ts";
import { defineAttribute, withoutParameters, wrappingType } from "../../ir/entity.ts";
import { quote, symbolName } from "../../ir/literals.ts";

// prettier-ignore
export const variableFlags = [
  "allocatable", "asynchronous", "bind_c", "contiguous", "intent_in", "intent_inout", "intent_out", "optional",
  "parameter", "pointer", "target", "value", "volatile", "host_assoc", "internal_assoc", "cray_pointer", "cray_pointee",
] as const;
export type VariableFlag = (typeof variableFlags)[number];
export const VariableFlagsAttr = defineFlags("fir.var_attrs", variableFlags, { separator: ", ", empty: "None" });

export const procedureFlags = ["elemental", "pure", "non_recursive", "simple", "bind_c"] as const;
export const ProcedureFlagsAttr = defineFlags("fir.proc_attrs", procedureFlags, { separator: ", " });

export const InlineAttr = defineFlags("fir.inline_attrs", ["no_inline", "always_inline", "inline_hint"], {
  separator: ", ",
});

// prettier-ignore
export const ReduceAttr = defineEnum("fir.reduce_attr", [
  "add", "multiply", "and", "or", "eqv", "neqv", "max", "min", "iand", "ior", "ieor",
]);

/** The tags of `fir.select_case`. The default case's tag is `unit`. */
export const PointIntervalAttr = defineAttribute("fir.point", withoutParameters);
export const ClosedIntervalAttr = defineAttribute("fir.interval", withoutParameters);
export const LowerBoundAttr = defineAttribute("fir.lower", withoutParameters);
export const UpperBoundAttr = defineAttribute("fir.upper", withoutParameters);

/** The tags of `fir.select_type`. */
export const ExactTypeAttr = defineAttribute("fir.type_is", wrappingType);
export const SubclassAttr = defineAttribute("fir.class_is", wrappingType);

export const LocalityAttr = defineAttribute<"local" | "local_init">("fir.locality_specifier_type", {
  print: (locality) => `{type = ${locality}}`,
  parse: (parser) =>
    parser.between("{", "}", () => {
      parser.expect("type");
      parser.expect("=");
      return parser.oneOf(["local", "local_init"]);
    }),
});

export const UseRenameAttr = defineAttribute<{ localName: string; symbol: string }>("fir.use_rename", {
  print: ({ localName, symbol }) => `<${quote(localName)}, ${symbolName(symbol)}>`,
  parse: (parser) =>
    parser.between("<", ">", () => {
      const localName = parser.string();
      parser.expect(",");
      return { localName, symbol: parser.symbol() };
    }),
});
