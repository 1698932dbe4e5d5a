/** A variable's initializer: the type that it gives to `auto`, the value that it builds, and the temporaries that it keeps. */
import type { Span } from "../../../../source/text.ts";
import { boolExpr, integerExpr, load, variableExpr } from "../../../model/build.ts";
import type { Expr, TemporaryExpr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { walk } from "../../../model/walk.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { constantValue, dependsOnUnknown } from "../../constants/evaluate.ts";
import { frozen } from "../../constants/frozen.ts";
import { decltypeAutoType, hasPlaceholder, withCore } from "../../declarations/placeholders.ts";
import { discarded } from "../../expressions/conversions.ts";
import { fullOperand } from "../../expressions/expressions.ts";
import { fully, initializeAt } from "../../expressions/objects.ts";
import { asExpression, type Operand } from "../../expressions/operands.ts";
import { choice, sequence } from "../../expressions/operators.ts";
import type { Sema } from "../../sema.ts";
import { CONSTEXPR } from "../../declarations/specifiers.ts";
import { completedBy, checkObjectType, isUnchanging } from "../../declarations/variables.ts";
import { isUnknown } from "../expressions/objects.ts";
import { standardEntity } from "../scopes.ts";
import { deduceAuto } from "../templates/deduction.ts";
import { typeArgument } from "../templates/dependent.ts";
import { classOf } from "../entities.ts";
import type { Initializer } from "../overloading/initialization.ts";
import { expand } from "../templates/packs.ts";
import { declaredTypeOf } from "./specifiers.ts";
import { destroy, extendLifetimes, type Keep } from "../expressions/temporaries.ts";
import { checkNotAbstract } from "../classes/virtuals.ts";

/** Analyses the initializer that `owner` holds in its field `value` or `arguments`, if it has one. */
export function readInitializer(sema: Sema, owner: Syntax.Node): Initializer | undefined {
  const [value, list] = [owner.field("value") ?? owner.field("right"), owner.field("arguments")];
  if (value) return { style: "equals", operands: [fullOperand(sema, value)] };
  if (list?.kind === "initializer_list") return { style: "braces", operands: [fullOperand(sema, list)] };
  const read = (node: Syntax.Node): Operand[] =>
    node.kind === "pack_expansion"
      ? expand(sema, node.first, () => fullOperand(sema, node.first)).results
      : [fullOperand(sema, node)];
  return list && { style: "parentheses", operands: list.children.flatMap(read) };
}

function deduceList(sema: Sema, declared: Type, list: Operand & { kind: "braces" }): Type | undefined {
  const template = standardEntity(sema, "initializer_list");
  const [first] = list.items;
  const element =
    first &&
    "type" in first.value &&
    deduceAuto(sema, types.innermostElement(types.referent(declared)).unqualified, first.value);
  return element && template?.kind === "class-template"
    ? withCore(declared, sema.cppRecursion.instantiateType(sema, template, [typeArgument(element)], list.span))
    : undefined;
}

/** Deduces the `auto`, or the class template arguments, in a declared type. `written` is the initializer's syntax. */
export function deducedType(
  sema: Sema,
  declared: Type,
  initializer: Initializer | undefined,
  span: Span,
  written?: Syntax.Node,
): Type {
  if (!hasPlaceholder(declared)) return sema.cppRecursion.withDeducedArguments(sema, declared, initializer, span);
  const [first] = initializer?.operands ?? [];
  const given =
    initializer?.style === "braces" && first.kind === "braces"
      ? first.items.map((item) => item.value)
      : (initializer?.operands ?? []);
  if (given.length !== 1) return sema.mistyped(span, "'auto' needs one initializer to take its type from").type;
  const source = given[0].kind === "braces" ? given[0] : asExpression(sema, given[0]);
  if (isUnknown(source)) return types.unknownType;
  if (source.kind !== "braces" && source.type.kind === "void")
    return sema.mistyped(span, "'auto' cannot take its type from a void expression").type;
  if (declared === decltypeAutoType && source.kind !== "braces") return declaredTypeOf(sema, source, written);
  const type = source.kind === "braces" ? deduceList(sema, declared, source) : deduceAuto(sema, declared, source);
  return type ?? sema.mistyped(span, "the declared type cannot be deduced from this initializer").type;
}

/**
 * Records the value of a variable that never changes. A number is folded, so that reading it does not use the variable.
 */
export function noteConstant(sema: Sema, variable: Variable, value: Expr): void {
  const { type } = variable;
  if (types.isReference(type) && constantValue(sema, value)) sema.constants.set(variable, value);
  if (!isUnchanging(type) || variable.linkage === "weak" || classOf(types.innermostElement(type))?.hasMutable) return;
  const constant = types.isScalar(type) ? constantValue(sema, value) : undefined;
  const common = { type: type.unqualified, category: "prvalue", span: value.span } as const;
  if (constant?.kind === "integer" && type.kind === "integer")
    sema.constants.set(variable, integerExpr(constant.value, common.type, value.span));
  else if (constant?.kind === "float")
    sema.constants.set(variable, { kind: "float", ...common, value: constant.value });
  else if (constant || !types.isScalar(type) || dependsOnUnknown(sema, value)) sema.constants.set(variable, value);
}

/**
 * Completes a variable's type, and returns the expression that initializes it. `keep` receives each temporary whose
 * lifetime is extended.
 */
export function valueFor(
  sema: Sema,
  variable: Variable,
  read: () => Initializer | undefined,
  keep: Keep,
  flags: number,
  written?: Syntax.Node,
): Expr | undefined {
  const { span } = variable;
  return fully(sema, () => {
    const initializer = read();
    variable.type = types.qualify(
      deducedType(sema, variable.type, initializer, span, written),
      flags & CONSTEXPR ? types.CONST : 0,
    );
    if (variable.type.kind !== "array" || !initializer) checkObjectType(sema, variable);
    checkNotAbstract(sema, variable.type, span);
    const value = sema.cppRecursion.initializeObject(sema, variable.type, initializer, span);
    if (value && !types.isComplete(variable.type)) variable.type = completedBy(variable.type, value);
    const kept = value && extendLifetimes(value, keep, types.isReference(variable.type));
    return (kept && flags & CONSTEXPR && types.isArithmetic(variable.type) && frozen(sema, kept)) || kept;
  });
}

function hasCall(expr: Expr): boolean {
  let found = false;
  walk(expr, ({ kind }) => {
    found ||= kind === "call" || kind === "builtin";
    return !found;
  });
  return found;
}

/** Adds the statement that declares an automatic variable, after any for its temporaries. */
export function defineAutomatic(
  sema: Sema,
  variable: Variable,
  read: () => Initializer | undefined,
  out: Stmt[],
  flags = 0,
  written?: Syntax.Node,
): void {
  const declare = (declared: Variable, initializer: Expr | undefined, built?: Expr): Expr => {
    const named = variableExpr(declared, declared.span);
    let cleanup = types.isReference(declared.type) ? undefined : destroy(sema, named);
    if (built && cleanup) cleanup = choice(load(built), cleanup, discarded(built), declared.span);
    out.push({ kind: "declaration", span: declared.span, variable: declared, initializer, cleanup });
    return named;
  };
  const keep = (temporary: TemporaryExpr): Expr => {
    const { type, span, value, cleanup } = temporary;
    // Any temporary's storage lasts as long as its block, so only one with a destructor needs a variable.
    if (!cleanup) return temporary;
    // The variable is declared before the temporary is built, which may throw, so a flag says whether to destroy it.
    const built = declare(sema.newVariable("", types.boolType, span, "automatic"), boolExpr(false, span));
    const kept = declare(sema.newVariable("", type, span, "automatic"), undefined, built);
    return sequence(sequence(initializeAt(kept, value), initializeAt(built, boolExpr(true, span))), kept);
  };
  const value = valueFor(sema, variable, read, keep, flags, written);
  // A call may give another value in a constant expression than it does at run time.
  const isConstantNumber = variable.type.kind === "integer" && isUnchanging(variable.type) && value && hasCall(value);
  const isFolded = value && (flags & CONSTEXPR || isConstantNumber) && !types.isReference(variable.type);
  const initializer = (isFolded && frozen(sema, value)) || value;
  if (initializer) noteConstant(sema, variable, initializer);
  declare(variable, initializer);
}
