/** The ops that a `reduction` clause is lowered to. */
import {
  anyType,
  defineOp,
  optional,
  pointerLike,
  variadic,
  type CustomSyntax,
  type Fields,
} from "../../ir/definition.ts";
import { valueIn } from "../../ir/fields.ts";
import type { Value } from "../../ir/operation.ts";
import { attributeOf } from "../../ir/properties.ts";
import type { Parser } from "../../ir/syntax.ts";
import { pointee } from "../../ir/types.ts";
import { ReductionOperatorAttr } from "./attributes.ts";
import { named } from "./clauses.ts";
import { parDims } from "./codegen-ops.ts";
import * as rules from "./rules/constructs.ts";
import { boundsType, pointerOrMappable } from "./types.ts";

const anyOperator = attributeOf(ReductionOperatorAttr);
const reductionOperator = {
  ...anyOperator,
  inline: anyOperator.inline && { ...anyOperator.inline, at: (parser: Parser) => parser.at("<") },
};

const DIMS = `{{${named("par_dims")}}}`;
const NO_DIMS = "par_dims must specify at least one parallel dimension";

/** The type of one operand, and then that of another if it differs. */
function typesOfPair(...names: [first: string, second: string]): CustomSyntax<Fields> {
  const pair = (fields: Partial<Fields>): Value[] => names.map((name) => valueIn(fields, name));
  return {
    print: ({ fields }, printer) => printer.types([...new Set(pair(fields).map(({ type }) => type))]),
    parse(parser, { fields }) {
      const first = parser.type();
      parser.typed(pair(fields), [first, parser.accept(",") ? parser.type() : first]);
    },
  };
}

function haveOneElementType(one: Value, other: Value): boolean {
  const elementOf = ({ type }: Value): unknown => pointee(type) ?? type;
  return elementOf(one) === elementOf(other);
}

export const ReductionInitOp = defineOp("acc.reduction_init", {
  summary: "Makes the copy of `var` that one gang or thread reduces into.",
  operands: { var: pointerOrMappable, bounds: variadic(boundsType) },
  properties: { reductionOperator: optional(reductionOperator) },
  results: { result: pointerOrMappable },
  regions: ["region"],
  traits: ["transparent"],
  inferResults: (fields) => [fields.var.type],
  format: "$var {{bounds($bounds)}} {{$reductionOperator}} : type($var) $region attr-dict",
  verify: rules.reductionInit,
});

export const ReductionCombineOp = defineOp("acc.reduction_combine_region", {
  summary: "Combines the copies in all of its `acc.par_dims` into `destVar`. Its region combines one.",
  operands: { destVar: pointerOrMappable, srcVar: pointerOrMappable },
  regions: ["region"],
  traits: ["transparent"],
  implicitTerminator: "acc.yield",
  format: "$srcVar into $destVar : custom(types) $region attr-dict",
  custom: { types: typesOfPair("srcVar", "destVar") },
  verify: rules.reductionCombine,
});

export const ReductionCombineByOperatorOp = defineOp("acc.reduction_combine", {
  summary: "Combines a copy into the variable with one of OpenACC's operators.",
  operands: { destMemref: pointerOrMappable, srcMemref: pointerOrMappable },
  properties: { reductionOperator, par_dims: optional(parDims) },
  format: "$srcMemref into $destMemref $reductionOperator : custom(types) attr-dict",
  mainFormat: `$srcMemref into $destMemref $reductionOperator ${DIMS} : custom(types) attr-dict`,
  custom: { types: typesOfPair("destMemref", "srcMemref") },
  verify({ fields: { destMemref, srcMemref } }, report) {
    if (!haveOneElementType(destMemref, srcMemref)) report("requires its operands to have one element type");
  },
});

export const ReductionAccumulateOp = defineOp("acc.reduction_accumulate", {
  summary: "Combines the values that the threads of some launch dimensions have into a variable.",
  operands: { value: anyType, memref: pointerLike },
  properties: { reductionOperator, par_dims: parDims },
  format: "$value to $memref $reductionOperator : type($value) -> type($memref) attr-dict",
  mainFormat: `$value to $memref $reductionOperator ${DIMS} : type($value) -> type($memref) attr-dict`,
  verify({ fields: { value, memref, par_dims } }, report) {
    const element = pointee(memref.type);
    if (!element) report("pointer-like destination must have an element type");
    else if (element !== value.type) report("pointer-like element type must match value type");
    else if (par_dims.length === 0) report(NO_DIMS);
  },
});

export const ReductionAccumulateArrayOp = defineOp("acc.reduction_accumulate_array", {
  summary: "Combines, element by element, the copies of an array that the threads of some launch dimensions have.",
  operands: { memref: pointerLike, bounds: boundsType },
  properties: { reductionOperator, par_dims: parDims },
  format: "$memref bounds($bounds) $reductionOperator : type($memref) attr-dict",
  mainFormat: `$memref bounds($bounds) $reductionOperator ${DIMS} : type($memref) attr-dict`,
  verify({ fields }, report) {
    if (fields.par_dims.length === 0) report(NO_DIMS);
  },
});
