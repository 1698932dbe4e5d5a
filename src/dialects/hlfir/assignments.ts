/** HLFIR's trees of `where`, `forall` and vector-subscript assignments, whose parts are evaluated as Fortran orders. */
import { anyType, defineOp } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { flag, string } from "../../ir/properties.ts";
import type { ArgumentDeclaration, Parser, Printer } from "../../ir/syntax.ts";
import { ref } from "../fir/index.ts";
import { many, maybe, operandTypes, TYPED } from "../fir/syntax.ts";
import { parseArgument } from "../syntax.ts";

/** A region that gives a value ends in `hlfir.yield`, and any other in `fir.end`. */
const tree = { implicitTerminator: "fir.end", traits: ["transparent"] } as const;

function printEnclosed(argument: Value, printer: Printer): string {
  return `(${printer.value(argument)}: ${printer.type(argument.type)})`;
}

function parseEnclosed(parser: Parser): ArgumentDeclaration {
  return parser.between("(", ")", () => parseArgument(parser));
}

export const YieldOp = defineOp("hlfir.yield", {
  ...tree,
  summary: "Gives a region's value or variable, and says how to clean up after its use.",
  operands: { entity: anyType },
  regions: ["cleanup"],
  traits: ["terminator"],
  roles: { updates: "entity" },
  format: "$entity attr-dict : type($entity) {{cleanup $cleanup}}",
});

export const ElementalAddrOp = defineOp("hlfir.elemental_addr", {
  ...tree,
  summary: "Gives the address of each element of a variable with vector subscripts.",
  operands: { shape: anyType, mold: maybe, typeparams: many },
  properties: { unordered: flag },
  regions: ["body", "cleanup"],
  traits: ["terminator"],
  format:
    "$shape {{mold $mold}} {{typeparams $typeparams}} {{unordered $unordered}} attr-dict : custom(types) $body " +
    "{{cleanup $cleanup}}",
  custom: { types: operandTypes("shape", "mold", "typeparams") },
});

export const RegionAssignOp = defineOp("hlfir.region_assign", {
  ...tree,
  summary: "An assignment whose sides are regions. A third region, given both sides, holds a defined assignment.",
  regions: ["rhs_region", "lhs_region", "user_defined_assignment"],
  verify({ regions: [, , defined] }, report) {
    if ((defined.blocks[0]?.arguments.length ?? 2) !== 2) report("expects a defined assignment to take both sides");
  },
  format: "$rhs_region to $lhs_region custom(defined)",
  custom: {
    defined: {
      print({ regions: [, , defined] }, printer) {
        if (defined.blocks.length === 0) return "";
        const [rhs, lhs] = defined.blocks[0].arguments.map((argument) => printEnclosed(argument, printer));
        return `user_defined_assign ${rhs} to ${lhs} ${printer.region(defined, { entryArguments: false })}`;
      },
      parse(parser, state) {
        if (!parser.accept("user_defined_assign")) return;
        const rhs = parseEnclosed(parser);
        parser.expect("to");
        state.regions[2] = parser.region([rhs, parseEnclosed(parser)]);
      },
    },
  },
});

const masked = { ...tree, regions: ["mask_region", "body"], format: "$mask_region attr-dict do $body" };

export const WhereOp = defineOp("hlfir.where", { ...masked, summary: "`where`" });
export const ForallMaskOp = defineOp("hlfir.forall_mask", { ...masked, summary: "The mask of a `forall`." });

export const ElseWhereOp = defineOp("hlfir.elsewhere", {
  ...masked,
  summary: "`elsewhere`, which ends the body of the `where` or `elsewhere` before it.",
  traits: ["terminator"],
  format: "{{mask $mask_region}} attr-dict do $body",
});

export const ForallOp = defineOp("hlfir.forall", {
  ...tree,
  summary: "One index of a `forall`, which its body takes as an argument.",
  regions: ["lb_region", "ub_region", "step_region", "body"],
  verify({ regions: [, , , body] }, report) {
    if (body.blocks[0]?.arguments.length !== 1) report("expects its body to take the index");
  },
  format: "attr-dict lb $lb_region ub $ub_region {{step $step_region}} custom(body)",
  custom: {
    body: {
      print: ({ regions: [, , , body] }, printer) =>
        `${printEnclosed(body.blocks[0].arguments[0], printer)} ${printer.region(body, { entryArguments: false })}`,
      parse(parser, state) {
        state.regions[3] = parser.region([parseEnclosed(parser)]);
      },
    },
  },
});

export const ForallIndexOp = defineOp("hlfir.forall_index", {
  summary: "Makes a variable of a `forall`'s index.",
  operands: { index: anyType },
  properties: { name: string },
  results: { result: anyType },
  traits: ["temporary"],
  inferResults: ({ index }) => [ref(index.type)],
  format: `$name $index ${TYPED}`,
});

export const ExactlyOnceOp = defineOp("hlfir.exactly_once", {
  ...tree,
  summary: "A part of a masked expression that is evaluated once and in full, such as a call that is not elemental.",
  results: { result: anyType },
  regions: ["body"],
  format: "attr-dict : type($result) $body",
});
