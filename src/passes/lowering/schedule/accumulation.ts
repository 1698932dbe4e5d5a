/** Recognises a scalar that a loop only accumulates into, as in `s = s + a(i)`. */
import type { ReductionOperator } from "../../../dialects/acc/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import type { Recipes } from "../../../openacc/emit/recipes.ts";
import type { Access } from "../../analysis/accesses.ts";
import { calledSymbol } from "../../analysis/variables.ts";

/** By the last part of an op's name, or by the function that it calls. */
const operators: readonly (readonly [RegExp, ReductionOperator])[] = [
  [/^f?(?:add|sub)[if]?$/, "add"],
  [/^f?mul[if]?$/, "mul"],
  [/^(?:smax|maxsi|maxnumf?|maximumf|fmaxf?)$/, "max"],
  [/^(?:smin|minsi|minnumf?|minimumf|fminf?)$/, "min"],
  [/^andi?$/, "iand"],
  [/^ori?$/, "ior"],
  [/^xori?$/, "xor"],
];

/** Conversions that C puts around the arithmetic of a narrow variable, and that keep its sums and products. */
const WIDENING = /^llvm\.(?:fpext|fptrunc|sext|zext|trunc)$/;

/** The operator, if every access is part of a step that applies it to the variable. */
export function accumulatedBy(accesses: readonly Access[], recipes: Recipes): ReductionOperator | undefined {
  const stores = new Set(accesses.filter(({ kind }) => kind === "write").map(({ op }) => op));
  const found = new Set<ReductionOperator | undefined>();
  for (const { op, kind, whole } of accesses) {
    if (!whole || kind === "atomic" || kind === "other") return undefined;
    if (kind === "reduce") found.add(recipes.operatorOf(op.fields.recipe as string));
    if (kind === "read") found.add(op.results.length === 1 ? followStep(op.result, stores) : undefined);
  }
  return found.size === 1 && stores.size === 0 ? [...found][0] : undefined;
}

/** Follows a loaded value to the store that ends its step, which is taken out of `stores`. */
function followStep(loaded: Value, stores: Set<Operation>): ReductionOperator | undefined {
  const applied = new Set<ReductionOperator | undefined>();
  let converted = false;
  for (let value = loaded; ;) {
    const users = value.users;
    const user = users.length === 2 ? users.find(({ name }) => name.endsWith(".select")) : users.at(0);
    if (!user || users.length > 2 || user.block !== loaded.block) return undefined;
    if (stores.delete(user)) break;
    if (WIDENING.test(user.name)) converted = true;
    else applied.add(users.length === 2 ? operatorOfSelection(user, value) : operatorOf(user, value));
    if (user.results.length !== 1) return undefined;
    value = user.result;
  }
  const [operator] = applied;
  return applied.size === 1 && (!converted || (operator !== "max" && operator !== "min")) ? operator : undefined;
}

function operatorOf(op: Operation, total: Value): ReductionOperator | undefined {
  const name = calledSymbol(op) ?? op.name.slice(op.name.lastIndexOf(".") + 1);
  if (op.uses.length !== 2 || (name.includes("sub") && op.operands[0] !== total)) return undefined;
  return operators.find(([pattern]) => pattern.test(name))?.[1];
}

/** `a > b ? a : b` and its like. */
function operatorOfSelection(select: Operation, total: Value): ReductionOperator | undefined {
  const [condition, whenTrue, whenFalse] = select.operands;
  const comparison = condition.definingOp;
  const order = /^[so]([gl])[te]$/.exec(String(comparison?.fields.predicate))?.[1];
  if (!order || condition.users.length !== 1 || (total !== whenTrue && total !== whenFalse)) return undefined;
  const [left, right] = comparison!.operands;
  const same = left === whenTrue && right === whenFalse;
  if (!same && (left !== whenFalse || right !== whenTrue)) return undefined;
  return same === (order === "g") ? "max" : "min";
}
