/** HLFIR's ops that declare, designate and assign variables. */
import { anyType, defineOp, optional } from "../../ir/definition.ts";
import { quote } from "../../ir/literals.ts";
import { VIEW, type Step } from "../../ir/meaning.ts";
import type { Value } from "../../ir/operation.ts";
import { bool, denseBools, flag, string } from "../../ir/properties.ts";
import { i1, none } from "../../ir/types.ts";
import { array, elementType, polymorphicBox, ref, ShapeType } from "../fir/index.ts";
import { declaration, fortranFlags, many, maybe, TYPED } from "../fir/syntax.ts";
import { ExprType, shapeOf, variableType } from "./types.ts";

export const DeclareOp = defineOp("hlfir.declare", {
  ...declaration,
  summary: "Declares a variable. The first result carries its bounds and length; the second has the memory's type.",
  properties: { ...declaration.properties, skip_rebox: flag },
  results: { base: anyType, originalBase: anyType },
  roles: { viewOf: "memref" },
  inferResults: ({ memref, shape }) => [
    variableType(memref.type, shape !== undefined && !shape.type.is(ShapeType)),
    memref.type,
  ],
  format: `${declaration.format} {{skip_rebox $skip_rebox}} ${TYPED}`,
  mainFormat: `${declaration.format} {{skip_rebox $skip_rebox}} ${declaration.mainEnd}`,
});

interface Designator {
  readonly memref: Value;
  readonly component: string | undefined;
  readonly indices: readonly Value[];
  readonly is_triplet: readonly boolean[];
  readonly substring: readonly Value[];
  readonly complex_part: boolean | undefined;
}

function stepsOf({ memref, component, indices, is_triplet, substring, complex_part }: Designator): Step[] {
  const steps: Step[] = [];
  if (component !== undefined) steps.push({ kind: "member", record: elementType(memref.type), member: component });
  const subscripts: (Value | undefined)[] = [];
  let next = 0;
  for (const isTriplet of is_triplet) {
    subscripts.push(isTriplet ? undefined : indices[next]);
    next += isTriplet ? 3 : 1;
  }
  // The subscripts in `a%b(i)` are the component's, even where `a` is an array. Those of its result are then `a`'s.
  const isOfArray = component !== undefined && shapeOf(memref.type)?.length !== 0;
  if (subscripts.length > 0) steps.push({ kind: "element", subscripts });
  if (isOfArray || is_triplet.includes(true) || substring.length > 0 || complex_part !== undefined) steps.push(VIEW);
  return steps;
}

export const DesignateOp = defineOp("hlfir.designate", {
  summary: "A part of a variable. `indices` has three values for each subscript that `is_triplet` marks, else one.",
  operands: { memref: anyType, component_shape: maybe, indices: many, substring: many, shape: maybe, typeparams: many },
  properties: {
    component: optional(string),
    is_triplet: denseBools,
    complex_part: optional(bool),
    fortran_attrs: fortranFlags,
  },
  results: { result: anyType },
  traits: ["pure"],
  roles: { partOf: "memref" },
  meaning: { steps: ({ fields }) => stepsOf(fields) },
  verify({ fields: { indices, is_triplet } }, report) {
    if (indices.length === is_triplet.reduce((count, triplet) => count + (triplet ? 3 : 1), 0)) return;
    report("expects three indices for each triplet, and one for each other subscript");
  },
  format:
    "custom(base) {{<$component_shape>}} custom(subscripts) {{substr $substring}} custom(part) " +
    `{{shape $shape}} {{typeparams $typeparams}} ${TYPED}`,
  custom: {
    base: {
      fields: ["component"],
      print: ({ fields: { memref, component } }, printer) =>
        printer.value(memref) + (component === undefined ? "" : `{${quote(component)}}`),
      parse(parser, { fields }) {
        Object.assign(fields, { memref: parser.value() });
        if (!parser.match(/\{(?=\s*")/y)) return;
        Object.assign(fields, { component: parser.string() });
        parser.expect("}");
      },
    },
    subscripts: {
      fields: ["is_triplet"],
      print({ fields: { indices, is_triplet } }, printer) {
        let next = 0;
        const take = (): string => printer.value(indices[next++]);
        const subscripts = is_triplet.map((triplet) => (triplet ? `${take()}:${take()}:${take()}` : take()));
        return subscripts.length > 0 ? `(${subscripts.join(", ")})` : "";
      },
      parse(parser, { fields }) {
        const subscript = (): Value[] => {
          const first = parser.value();
          if (!parser.accept(":")) return [first];
          const last = parser.value();
          parser.expect(":");
          return [first, last, parser.value()];
        };
        const subscripts = parser.at("(") ? parser.delimited("(", ")", subscript) : [];
        Object.assign(fields, { indices: subscripts.flat(), is_triplet: subscripts.map(({ length }) => length > 1) });
      },
    },
    part: {
      fields: ["complex_part"],
      print: ({ fields: { complex_part } }) => {
        if (complex_part === undefined) return "";
        return complex_part ? "imag" : "real";
      },
      parse(parser, { fields }) {
        const part = parser.acceptOneOf(["real", "imag"]);
        Object.assign(fields, { complex_part: part && part === "imag" });
      },
    },
  },
});

export const ParentComponentOp = defineOp("hlfir.parent_comp", {
  summary: "The part of a variable that has its parent type.",
  operands: { memref: anyType, shape: maybe, typeparams: many },
  results: { result: anyType },
  traits: ["pure"],
  roles: { partOf: "memref" },
  format: `$memref {{shape $shape}} {{typeparams $typeparams}} ${TYPED}`,
});

export const AssignOp = defineOp("hlfir.assign", {
  summary: "Fortran's intrinsic assignment, of a value or a variable.",
  operands: { rhs: anyType, lhs: anyType },
  properties: { realloc: flag, keep_lhs_length_if_realloc: flag, temporary_lhs: flag },
  roles: { reads: "rhs", writes: "lhs", stored: "rhs" },
  format:
    "$rhs to $lhs {{realloc $realloc}} {{keep_lhs_len $keep_lhs_length_if_realloc}} " +
    "{{temporary_lhs $temporary_lhs}} attr-dict : type($rhs), type($lhs)",
});

export const AssociateOp = defineOp("hlfir.associate", {
  summary: "Puts a value in memory. The results are those of `hlfir.declare`, and whether the memory must be freed.",
  operands: { source: anyType, shape: maybe, typeparams: many },
  properties: { uniq_name: optional(string), fortran_attrs: fortranFlags },
  results: { base: anyType, originalBase: anyType, mustFree: i1 },
  traits: ["temporary", "readsOperands"],
  inferResults({ source }) {
    const value = source.type.as(ExprType);
    const data = value ? array(value.shape, value.element) : source.type;
    const memory = value?.polymorphic ? polymorphicBox(data) : ref(data);
    return [variableType(memory, false), memory, i1];
  },
  format: `$source{{($shape)}} {{typeparams $typeparams}} ${TYPED}`,
});

export const EndAssociateOp = defineOp("hlfir.end_associate", {
  summary: "Ends the life of an `hlfir.associate`'s variable.",
  operands: { var: anyType, must_free: i1 },
  traits: ["inquiry", "transparent"],
  format: "$var, $must_free attr-dict : type($var), type($must_free)",
});

export const CopyInOp = defineOp("hlfir.copy_in", {
  summary: "A contiguous copy of a variable, if it needs one, and whether it did.",
  operands: { var: anyType, tempBox: anyType, var_is_present: optional(i1) },
  results: { copiedIn: anyType, wasCopied: i1 },
  inferResults: (fields) => [fields.var.type, i1],
  format: `$var to $tempBox {{handle_optional $var_is_present}} ${TYPED}`,
});

export const CopyOutOp = defineOp("hlfir.copy_out", {
  summary: "Frees an `hlfir.copy_in`'s copy, after writing it back if a variable is given.",
  operands: { temp: anyType, was_copied: i1, var: maybe },
  format: `$temp, $was_copied {{to $var}} ${TYPED}`,
});

export const NullOp = defineOp("hlfir.null", {
  summary: "`null()` without a mold.",
  results: { result: ref(none) },
  traits: ["pure"],
  format: "type($result) attr-dict",
});
