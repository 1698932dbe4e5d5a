/** FIR's many-way branches. */
import { unit } from "../../ir/attributes.ts";
import { anyType, defineOp, optional, type CustomSyntax, type Report } from "../../ir/definition.ts";
import type { Attribute } from "../../ir/entity.ts";
import { valueIn } from "../../ir/fields.ts";
import type { Block, Value } from "../../ir/operation.ts";
import { anyAttribute, arrayOf, denseInt32s } from "../../ir/properties.ts";
import { splitBy } from "../branches.ts";
import { ClosedIntervalAttr } from "./attributes.ts";
import { discardable, many } from "./syntax.ts";

export interface Case {
  /** The tag is `unit` for the default case. */
  readonly tag: Attribute;
  /** What `fir.select_case` compares the selector with: two values for an interval, else one. */
  readonly bounds?: readonly Value[];
  readonly target: Block;
  readonly operands?: readonly Value[];
}

interface CaseFields {
  readonly compareArgs: readonly Value[];
  readonly targetArgs: readonly Value[];
  readonly targets: readonly Block[];
  readonly case_tags: readonly Attribute[];
  /** These hold counts, despite their names. */
  readonly compare_operand_offsets: readonly number[] | undefined;
  readonly target_operand_offsets: readonly number[];
}

/** Returns all the fields of a select op except its `selector`. */
export function cases(list: readonly Case[]): CaseFields {
  return {
    compareArgs: list.flatMap(({ bounds = [] }) => bounds),
    targetArgs: list.flatMap(({ operands = [] }) => operands),
    targets: list.map(({ target }) => target),
    case_tags: list.map(({ tag }) => tag),
    compare_operand_offsets: list.some(({ bounds }) => bounds)
      ? list.map(({ bounds = [] }) => bounds.length)
      : undefined,
    target_operand_offsets: list.map(({ operands = [] }) => operands.length),
  };
}

export function casesOf(fields: CaseFields): Case[] {
  const bounds = splitBy(fields.compareArgs, fields.compare_operand_offsets ?? []);
  const operands = splitBy(fields.targetArgs, fields.target_operand_offsets);
  return fields.case_tags.map((tag, at) => ({
    tag,
    bounds: bounds[at] ?? [],
    target: fields.targets[at],
    operands: operands[at] ?? [],
  }));
}

function caseList<F extends CaseFields>(compares: boolean): CustomSyntax<F> {
  return {
    fields: ["case_tags", "compare_operand_offsets", "target_operand_offsets"],
    print({ fields }, printer) {
      const items = casesOf(fields).map(({ tag, bounds = [], target, operands = [] }) => {
        const values = bounds.map((bound) => `${printer.value(bound)}, `).join("");
        return `${printer.element(tag)}, ${values}${printer.successor(target, operands)}`;
      });
      return `[${items.join(", ")}]`;
    },
    parse(parser, state) {
      const selector = valueIn(state.fields, "selector");
      const list = parser.delimited("[", "]", (): Case => {
        const tag = parser.attribute();
        parser.expect(",");
        const boundsOfTag = tag.is(ClosedIntervalAttr) ? 2 : 1;
        const count = compares && tag !== unit ? boundsOfTag : 0;
        const bounds = Array.from({ length: count }, () => {
          const bound = parser.value();
          parser.typed([bound], [selector.type]);
          parser.expect(",");
          return bound;
        });
        const { block, operands } = parser.successor();
        return { tag, bounds: compares ? bounds : undefined, target: block, operands };
      });
      Object.assign(state.fields, cases(list));
    },
  };
}

const select = {
  operands: { selector: anyType, compareArgs: many, targetArgs: many },
  properties: {
    case_tags: discardable(arrayOf(anyAttribute)),
    compare_operand_offsets: optional(discardable(denseInt32s)),
    target_operand_offsets: discardable(denseInt32s),
  },
  successors: { targets: "variadic" },
  traits: ["terminator"],
  successorOperands: (fields: CaseFields) => casesOf(fields).map(({ operands = [] }) => operands),
  verify({ fields }: { fields: CaseFields }, report: Report): void {
    const { targets, case_tags, target_operand_offsets, compare_operand_offsets = targets } = fields;
    if ([case_tags, target_operand_offsets, compare_operand_offsets].every(({ length }) => length === targets.length))
      return;
    report("number of conditions and successors don't match");
  },
  format: "$selector : type($selector) custom(cases) attr-dict",
} as const;

export const SelectOp = defineOp("fir.select", {
  ...select,
  summary: "Branches on an integer. Its tags are integer attributes.",
  custom: { cases: caseList(false) },
});

export const SelectRankOp = defineOp("fir.select_rank", {
  ...select,
  summary: "Branches on a rank.",
  custom: { cases: caseList(false) },
});

export const SelectCaseOp = defineOp("fir.select_case", {
  ...select,
  summary: "Branches on the first value or interval that holds the selector.",
  custom: { cases: caseList(true) },
});

export const SelectTypeOp = defineOp("fir.select_type", {
  ...select,
  summary: "Branches on a dynamic type.",
  custom: { cases: caseList(false) },
});
