/** The `cf` dialect: branches between the blocks of a region. */
import { anyInteger, defineOp } from "../ir/definition.ts";
import { valueIn } from "../ir/fields.ts";
import { string } from "../ir/properties.ts";
import { i1 } from "../ir/types.ts";
import {
  branch,
  caseFields,
  casesOf,
  conditionalBranch,
  multiwayBranch,
  parseCase,
  type SwitchCase,
} from "./branches.ts";

export const BranchOp = defineOp("cf.br", branch);
export const CondBranchOp = defineOp("cf.cond_br", conditionalBranch);

export const AssertOp = defineOp("cf.assert", {
  summary: "Stops the program with a message unless a condition holds.",
  operands: { arg: i1 },
  properties: { msg: string },
  format: "$arg, $msg attr-dict",
});

export const SwitchOp = defineOp("cf.switch", {
  ...multiwayBranch,
  operands: { flag: anyInteger, ...multiwayBranch.operands },
  format: "$flag : type($flag), custom(cases) attr-dict",
  custom: {
    cases: {
      fields: ["case_values", "case_operand_segments"],
      print({ fields }, printer) {
        const lines = [
          `default: ${printer.successor(fields.defaultDestination, fields.defaultOperands)}`,
          ...casesOf(fields).map(({ value, block, operands }) => `${value}: ${printer.successor(block, operands)}`),
        ];
        return `[${lines.map((line) => `${printer.newline()}  ${line}`).join(",")}${printer.newline()}]`;
      },
      parse(parser, { fields }) {
        for (const token of ["[", "default", ":"]) parser.expect(token);
        const { block, operands } = parser.successor();
        const cases: SwitchCase[] = [];
        while (parser.accept(",")) cases.push(parseCase(parser));
        parser.expect("]");
        const fallback = { defaultDestination: block, defaultOperands: operands };
        Object.assign(fields, fallback, caseFields(valueIn(fields, "flag").type, cases));
      },
    },
  },
});
