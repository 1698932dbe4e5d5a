/** The rules of the `atomic` construct's ops. */
import type { Report } from "../../../ir/definition.ts";
import type { Type } from "../../../ir/entity.ts";
import { valueIn } from "../../../ir/fields.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { pointee } from "../../../ir/types.ts";
import { never, rules } from "./clauses.ts";

function pointsTo(address: Value, type: Type): boolean {
  return (pointee(address.type) ?? type) === type;
}

export const read = rules(
  never("read and write must not be to the same location for atomic reads", ({ x, v }) => x === v),
);

export const write = rules(
  never(
    "address must dereference to value type",
    (fields) => !pointsTo(valueIn(fields, "x"), valueIn(fields, "expr").type),
  ),
);

export const update = rules(({ fields, body }) => {
  if (body?.arguments.length !== 1) return "the region must accept exactly one argument";
  const [{ type }] = body.arguments;
  if (!pointsTo(valueIn(fields, "x"), type)) {
    return "the type of the operand must be a pointer type whose element type is the same as that of the region argument";
  }
  const yielded = body.last?.operands;
  if (yielded?.length !== 1) return "only updated value must be returned";
  return yielded[0].type === type ? undefined : "input and yielded value must have the same type";
});

/** The message for each valid pair of ops in a capture, if their variables differ. */
const sequences: Readonly<Record<string, string | undefined>> = {
  "acc.atomic.update acc.atomic.read": "updated variable in atomic.update must be captured in second operation",
  "acc.atomic.read acc.atomic.update": "captured variable in atomic.read must be updated in second operation",
  "acc.atomic.read acc.atomic.write": "captured variable in atomic.read must be updated in second operation",
};

export function capture({ body }: Operation<unknown>, report: Report): void {
  const [first, second, ...rest] = body?.ops ?? [];
  if (rest.length !== 1) {
    return report("expected three operations in atomic.capture region (one terminator, and two atomic ops)");
  }
  const mismatch = sequences[`${first.name} ${second.name}`];
  if (mismatch === undefined) report("invalid sequence of operations in the capture region", first);
  else if (first.fields.x !== second.fields.x) report(mismatch, first);
}
