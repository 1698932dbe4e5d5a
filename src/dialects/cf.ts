/** The `cf` dialect: branches between the blocks of a region. */
import { DenseElementsAttr } from "../ir/attributes.ts";
import { anyInteger, anyType, defineOp, optional, variadic } from "../ir/definition.ts";
import type { Type } from "../ir/entity.ts";
import type { Block, Value } from "../ir/operation.ts";
import { attributeOf, denseInt32s, string } from "../ir/properties.ts";
import type { Parser } from "../ir/syntax.ts";
import { i1, VectorType } from "../ir/types.ts";

type Passing<S extends string> = Readonly<Record<`${S}Operands`, readonly Value[]>>;

/** The LLVM dialect's branches are declared by this and `conditionalBranch` too. */
export const branch = {
  summary: "Goes to a block.",
  operands: { destOperands: variadic(anyType) },
  successors: { dest: "one" },
  traits: ["terminator"],
  format: "$dest{{($destOperands : type($destOperands))}} attr-dict",
  successorOperands: ({ destOperands }: Passing<"dest">) => [destOperands],
} as const;

export const BranchOp = defineOp("cf.br", branch);

const branchWeights: typeof denseInt32s = {
  ...denseInt32s,
  inline: {
    print: (weights) => `[${weights.join(", ")}]`,
    parse: (parser) => parser.delimited("[", "]", () => Number(parser.integer())),
  },
};

export const conditionalBranch = {
  summary: "Goes to one of two blocks.",
  operands: { condition: i1, trueDestOperands: variadic(anyType), falseDestOperands: variadic(anyType) },
  properties: { branch_weights: optional(branchWeights) },
  successors: { trueDest: "one", falseDest: "one" },
  traits: ["terminator"],
  format:
    "$condition {{weights($branch_weights)}}, $trueDest{{($trueDestOperands : type($trueDestOperands))}}, " +
    "$falseDest{{($falseDestOperands : type($falseDestOperands))}} attr-dict",
  successorOperands: ({ trueDestOperands, falseDestOperands }: Passing<"trueDest" | "falseDest">) => [
    trueDestOperands,
    falseDestOperands,
  ],
} as const;

export const CondBranchOp = defineOp("cf.cond_br", conditionalBranch);

export const AssertOp = defineOp("cf.assert", {
  summary: "Stops the program with a message unless a condition holds.",
  operands: { arg: i1 },
  properties: { msg: string },
  format: "$arg, $msg attr-dict",
});

export interface SwitchCase {
  readonly value: bigint;
  readonly block: Block;
  readonly operands?: readonly Value[];
}

interface CaseFields {
  readonly case_values: { literal: string; type: Type } | undefined;
  readonly caseDestinations: readonly Block[];
  readonly caseOperands: readonly Value[];
  readonly case_operand_segments: readonly number[];
}

export function caseFields(type: Type, cases: readonly SwitchCase[]): CaseFields {
  const values = cases.map(({ value }) => value).join(", ");
  const literal = cases.length === 1 ? values : `[${values}]`;
  const vector = VectorType.get({ shape: [cases.length], element: type });
  return {
    case_values: cases.length > 0 ? { literal, type: vector } : undefined,
    caseDestinations: cases.map(({ block }) => block),
    caseOperands: cases.flatMap(({ operands = [] }) => operands),
    case_operand_segments: cases.map(({ operands = [] }) => operands.length),
  };
}

export function parseCase(parser: Parser): SwitchCase {
  const value = parser.integer();
  parser.expect(":");
  return { value, ...parser.successor() };
}

function caseValues({ case_values }: CaseFields): bigint[] {
  return (case_values?.literal.replace("true", "1").replace("false", "0").match(/-?\d+/g) ?? []).map(BigInt);
}

export function casesOf(fields: CaseFields): Required<SwitchCase>[] {
  const values = caseValues(fields);
  let end = 0;
  return fields.caseDestinations.map((block, position) => ({
    value: values[position] ?? values[0],
    block,
    operands: fields.caseOperands.slice(end, (end += fields.case_operand_segments[position])),
  }));
}

export const SwitchOp = defineOp("cf.switch", {
  summary: "Goes to the block that an integer selects.",
  operands: { flag: anyInteger, defaultOperands: variadic(anyType), caseOperands: variadic(anyType) },
  properties: { case_values: optional(attributeOf(DenseElementsAttr)), case_operand_segments: denseInt32s },
  successors: { defaultDestination: "one", caseDestinations: "variadic" },
  traits: ["terminator"],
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
        Object.assign(fields, fallback, caseFields(fields.flag!.type, cases));
      },
    },
  },
  successorOperands: (fields) => [fields.defaultOperands, ...casesOf(fields).map(({ operands }) => operands)],
  verify({ fields }, report) {
    const count = fields.case_values?.type.as(VectorType)?.shape?.[0] ?? 0;
    const destinations = fields.caseDestinations.length;
    if (count === destinations && fields.case_operand_segments.length === count) return;
    report(`number of case values (${count}) should match number of case destinations (${destinations})`);
  },
});
