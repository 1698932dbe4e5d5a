/** Branches and other terminators. */
import { anyInteger, anyType, defineOp, optional, type InitialOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { valueIn } from "../../ir/fields.ts";
import type { Block, Value } from "../../ir/operation.ts";
import { attributeOf, denseInt32s } from "../../ir/properties.ts";
import {
  branch,
  caseFields,
  casesOf,
  conditionalBranch,
  multiwayBranch,
  parseCase,
  type SwitchCase,
} from "../branches.ts";
import { BlockAddressAttr, BlockTagAttr } from "./attributes.ts";
import { anyPointer } from "./types.ts";

export const ReturnOp = defineOp("llvm.return", {
  summary: "Leaves a function, or gives a global its value.",
  operands: { arg: optional(anyType) },
  traits: ["terminator", "return"],
  format: "attr-dict {{$arg : type($arg)}}",
});

export const UnreachableOp = defineOp("llvm.unreachable", {
  summary: "Ends a block whose end is never reached.",
  traits: ["terminator", "unreachable"],
  format: "attr-dict",
});

export const BrOp = defineOp("llvm.br", branch);
export const CondBrOp = defineOp("llvm.cond_br", conditionalBranch);

export const SwitchOp = defineOp("llvm.switch", {
  ...multiwayBranch,
  operands: { value: anyInteger, ...multiwayBranch.operands },
  format:
    "$value : type($value), $defaultDestination{{($defaultOperands : type($defaultOperands))}} [custom(cases)] attr-dict",
  custom: {
    cases: {
      fields: ["case_values", "case_operand_segments"],
      print({ fields }, printer) {
        const lines = casesOf(fields).map(
          ({ value, block, operands }) => `${printer.newline()}  ${value}: ${printer.successor(block, operands)}`,
        );
        return lines.join(",") + printer.newline();
      },
      parse(parser, { fields }) {
        const cases = parser.at("]") ? [] : parser.list(() => parseCase(parser));
        Object.assign(fields, caseFields(valueIn(fields, "value").type, cases));
      },
    },
  },
});

export function switchFields(
  value: Value,
  type: Type,
  otherwise: Block,
  cases: readonly SwitchCase[],
): InitialOf<typeof SwitchOp> {
  return { value, defaultDestination: otherwise, ...caseFields(type, cases) };
}

export const BlockTagOp = defineOp("llvm.blocktag", {
  summary: "Marks a block whose address is taken.",
  properties: { tag: attributeOf(BlockTagAttr) },
  format: "$tag attr-dict",
});

export const BlockAddressOp = defineOp("llvm.blockaddress", {
  summary: "The address of a marked block.",
  properties: { block_addr: attributeOf(BlockAddressAttr) },
  results: { res: anyPointer },
  traits: ["pure"],
  format: "$block_addr attr-dict : type($res)",
});

export const IndirectBrOp = defineOp("llvm.indirectbr", {
  summary: "Goes to the block at an address.",
  operands: { addr: anyPointer },
  properties: { indbr_operand_segments: denseInt32s },
  successors: { successors: "variadic" },
  traits: ["terminator"],
  format: "$addr : type($addr), [custom(successors)] attr-dict",
  custom: {
    successors: {
      print: (op, printer) => op.fields.successors.map((block) => printer.block(block)).join(", "),
      fields: ["indbr_operand_segments"],
      parse(parser, state) {
        const successors = parser.at("]") ? [] : parser.list(() => parser.block());
        Object.assign(state.fields, { successors, indbr_operand_segments: successors.map(() => 0) });
      },
    },
  },
});
