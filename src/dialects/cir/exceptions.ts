/** The way that a C++ exception takes through a function. A `cir.call` names the label at which it starts. */
import { defineOp, variadic } from "../../ir/definition.ts";
import { string } from "../../ir/properties.ts";
import { anyInt, anyPointer, s32i, voidPointer } from "./types.ts";

export const UnwindOp = defineOp("cir.eh.unwind", {
  summary: "Code that only an exception reaches, by this label. Other code passes over it.",
  properties: { label: string },
  regions: ["body"],
  format: "$label $body attr-dict",
});

export const LandingPadOp = defineOp("cir.eh.landing_pad", {
  summary: "Gives an exception, and the number of the type that catches it. A null type catches all.",
  operands: { types: variadic(anyPointer) },
  results: { exception: anyPointer, selector: anyInt },
  inferResults: () => [voidPointer, s32i],
  format: "($types) attr-dict : signature()",
});

export const TypeIdOp = defineOp("cir.eh.typeid", {
  summary: "The number that a landing pad gives for a type's descriptor.",
  operands: { descriptor: anyPointer },
  results: { selector: anyInt },
  inferResults: () => [s32i],
  format: "$descriptor attr-dict : signature()",
});

export const ResumeOp = defineOp("cir.resume", {
  summary: "Passes an exception on to the caller.",
  operands: { exception: anyPointer, selector: anyInt },
  traits: ["terminator"],
  format: "$exception, $selector attr-dict : type($exception), type($selector)",
});
