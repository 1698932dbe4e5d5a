/** Where an exception enters and leaves a function. `llvm.invoke` is with the calls. */
import { anyInteger, anyType, defineOp, variadic } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { flag } from "../../ir/properties.ts";
import { anyPointer } from "./types.ts";

export const LandingPadOp = defineOp("llvm.landingpad", {
  summary: "Starts the block that an `llvm.invoke` unwinds to. Its operands are the types that the function catches.",
  operands: { clauses: variadic(anyPointer) },
  properties: { cleanup: flag },
  results: { res: anyType },
  format: "{{cleanup $cleanup}} custom(clauses) attr-dict : type($res)",
  custom: {
    clauses: {
      print: ({ fields }, printer) =>
        fields.clauses.map((value) => `(catch ${printer.value(value)} : ${printer.type(value.type)})`).join(" "),
      parse(parser, { fields }) {
        const clauses: Value[] = [];
        while (parser.accept("(")) {
          parser.expect("catch");
          clauses.push(parser.value());
          parser.expect(":");
          parser.typed(clauses.slice(-1), [parser.type()]);
          parser.expect(")");
        }
        Object.assign(fields, { clauses });
      },
    },
  },
});

export const TypeIdOp = defineOp("llvm.intr.eh.typeid.for", {
  summary: "The number that a landing pad gives for a type's descriptor.",
  operands: { type_info: anyPointer },
  results: { res: anyInteger },
  format: "$type_info attr-dict : signature()",
});

export const ResumeOp = defineOp("llvm.resume", {
  summary: "Passes an exception on to the caller.",
  operands: { value: anyType },
  traits: ["terminator"],
  format: "$value attr-dict : type($value)",
});
