/** HLFIR's ops that make, read and drop array and character values. */
import { anyType, defineOp, optional } from "../../ir/definition.ts";
import { converting } from "../../ir/meaning.ts";
import { flag, int32, integerOf, numberedEnum } from "../../ir/properties.ts";
import { i1, index } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { integerPredicate } from "../arith.ts";
import { ShapeType } from "../fir/index.ts";
import { many, maybe, TYPED } from "../fir/syntax.ts";
import { shapeOf } from "./types.ts";

const results = { result: anyType };

export const ElementalOp = defineOp("hlfir.elemental", {
  summary: "An array whose elements its region computes from their one-based indices.",
  operands: { shape: anyType, mold: maybe, typeparams: many },
  properties: { unordered: flag },
  results,
  regions: ["region"],
  traits: ["singleBlock", "transparent"],
  format: `$shape {{mold $mold}} {{typeparams $typeparams}} {{unordered $unordered}} ${TYPED} $region`,
});

export const YieldElementOp = defineOp("hlfir.yield_element", {
  summary: "Gives an `hlfir.elemental` an element.",
  operands: { element_value: anyType },
  traits: ["terminator", "pure", "readsOperands"],
  format: "$element_value attr-dict : type($element_value)",
});

export const ApplyOp = defineOp("hlfir.apply", {
  summary: "An element of an array value, by one-based indices.",
  operands: { expr: anyType, indices: many, typeparams: many },
  results: { element_value: anyType },
  traits: ["transparent"],
  format: `$expr, $indices {{typeparams $typeparams}} ${TYPED}`,
});

export const EvaluateInMemoryOp = defineOp("hlfir.eval_in_mem", {
  summary: "The value that its region writes to the address that it is given.",
  operands: { shape: maybe, typeparams: many },
  results,
  regions: ["body"],
  traits: ["singleBlock", "transparent"],
  implicitTerminator: "fir.end",
  format: `{{shape $shape}} {{typeparams $typeparams}} ${TYPED} $body`,
});

export const AsExprOp = defineOp("hlfir.as_expr", {
  summary: "The value of a variable. With `must_free`, it takes the variable's memory instead of copying it.",
  operands: { var: anyType, must_free: optional(i1) },
  results,
  traits: ["readsOperands"],
  format: `$var {{move $must_free}} ${TYPED}`,
});

export const DestroyOp = defineOp("hlfir.destroy", {
  summary: "Ends the life of a value.",
  operands: { expr: anyType },
  properties: { finalize: flag },
  traits: ["transparent"],
  meaning: { isVolatile: ({ finalize }) => finalize },
  format: "$expr {{finalize $finalize}} attr-dict : type($expr)",
});

export const NoReassocOp = defineOp("hlfir.no_reassoc", {
  summary: "Parentheses, which arithmetic may not be regrouped across.",
  operands: { val: anyType },
  results,
  traits: ["pure", "sameType"],
  meaning: converting("exact"),
  format: "$val attr-dict : type($val)",
});

export const ShapeOfOp = defineOp("hlfir.shape_of", {
  summary: "The shape of an array value.",
  operands: { expr: anyType },
  results,
  traits: ["pure"],
  inferResults: ({ expr }) => [ShapeType.get(known(shapeOf(expr.type), "the rank of an array value").length)],
  format: `$expr ${TYPED}`,
});

export const GetExtentOp = defineOp("hlfir.get_extent", {
  summary: "One extent of a shape, counted from zero.",
  operands: { shape: anyType },
  properties: { dim: integerOf(index) },
  results: { result: index },
  traits: ["pure"],
  format: `$shape ${TYPED}`,
});

export const GetLengthOp = defineOp("hlfir.get_length", {
  summary: "The length of a character value.",
  operands: { expr: anyType },
  results: { result: index },
  traits: ["pure", "inquiry"],
  format: `$expr ${TYPED}`,
});

export const SetLengthOp = defineOp("hlfir.set_length", {
  summary: "A string cut or padded to a length.",
  operands: { string: anyType, length: anyType },
  results,
  traits: ["readsOperands"],
  format: `$string len $length ${TYPED}`,
});

export const ConcatOp = defineOp("hlfir.concat", {
  summary: "Strings joined. `length` is the sum of their lengths.",
  operands: { strings: many, length: anyType },
  results,
  traits: ["readsOperands"],
  format: `$strings len $length ${TYPED}`,
});

export const CmpCharOp = defineOp("hlfir.cmpchar", {
  summary: "Compares strings, the shorter padded with blanks.",
  operands: { lchr: anyType, rchr: anyType },
  properties: { predicate: integerPredicate },
  results: { result: i1 },
  traits: ["readsOperands"],
  format: `$predicate $lchr $rchr ${TYPED}`,
});

export const CharExtremumOp = defineOp("hlfir.char_extremum", {
  summary: "`min` or `max` of strings.",
  operands: { strings: many },
  properties: { predicate: numberedEnum(["min", "max"], int32) },
  results,
  traits: ["readsOperands"],
  format: `$predicate, $strings ${TYPED}`,
});
