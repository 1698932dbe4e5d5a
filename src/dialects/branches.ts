/** The declarations and syntax that the branches of the `cf` and LLVM dialects share. */
import { DenseElementsAttr } from "../ir/attributes.ts";
import { anyType, optional, variadic, type Report } from "../ir/definition.ts";
import type { Type } from "../ir/entity.ts";
import type { Block, Value } from "../ir/operation.ts";
import { attributeOf, denseInt32s } from "../ir/properties.ts";
import type { Parser } from "../ir/syntax.ts";
import { i1, VectorType } from "../ir/types.ts";
import { after } from "./syntax.ts";

type Passing<S extends string> = Readonly<Record<`${S}Operands`, readonly Value[]>>;

export const branch = {
  summary: "Goes to a block.",
  operands: { destOperands: variadic(anyType) },
  successors: { dest: "one" },
  traits: ["terminator"],
  format: "$dest{{($destOperands : type($destOperands))}} attr-dict",
  successorOperands: ({ destOperands }: Passing<"dest">) => [destOperands],
} as const;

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
  traits: ["terminator", "conditional"],
  format:
    "$condition {{weights($branch_weights)}}, $trueDest{{($trueDestOperands : type($trueDestOperands))}}, " +
    "$falseDest{{($falseDestOperands : type($falseDestOperands))}} attr-dict",
  successorOperands: ({ trueDestOperands, falseDestOperands }: Passing<"trueDest" | "falseDest">) => [
    trueDestOperands,
    falseDestOperands,
  ],
} as const;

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
  return { value: parser.integer(), ...after(parser, ":", () => parser.successor()) };
}

function caseValues({ case_values }: CaseFields): bigint[] {
  return (case_values?.literal.replace("true", "1").replace("false", "0").match(/-?\d+/g) ?? []).map(BigInt);
}

/** Cuts a list into consecutive groups of the given sizes. */
export function splitBy<T>(items: readonly T[], sizes: readonly number[]): T[][] {
  let end = 0;
  return sizes.map((size) => {
    end += size;
    return items.slice(end - size, end);
  });
}

export function casesOf(fields: CaseFields): Required<SwitchCase>[] {
  const values = caseValues(fields);
  const operands = splitBy(fields.caseOperands, fields.case_operand_segments);
  return fields.caseDestinations.map((block, position) => ({
    value: values[position] ?? values[0],
    block,
    operands: operands[position] ?? [],
  }));
}

type SwitchFields = CaseFields & { readonly defaultOperands: readonly Value[] };

/** The parts of a switch's definition that all dialects share, which is all but its selector and its syntax. */
export const multiwayBranch = {
  summary: "Goes to the block that an integer selects.",
  operands: { defaultOperands: variadic(anyType), caseOperands: variadic(anyType) },
  properties: { case_values: optional(attributeOf(DenseElementsAttr)), case_operand_segments: denseInt32s },
  successors: { defaultDestination: "one", caseDestinations: "variadic" },
  traits: ["terminator"],
  successorOperands: (fields: SwitchFields) => [
    fields.defaultOperands,
    ...casesOf(fields).map(({ operands }) => operands),
  ],
  verify({ fields }: { fields: CaseFields }, report: Report): void {
    const count = fields.case_values?.type.as(VectorType)?.shape?.[0] ?? 0;
    const destinations = fields.caseDestinations.length;
    if (count === destinations && fields.case_operand_segments.length === count) return;
    report(`number of case values (${count}) should match number of case destinations (${destinations})`);
  },
} as const;
