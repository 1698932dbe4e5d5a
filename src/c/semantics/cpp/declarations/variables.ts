/** Declares and initializes variables: with `auto`, constructors, destructors, guards and structured bindings. */
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { boolExpr, dereference, integerExpr, load, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr, TemporaryExpr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { compatible, composite } from "../../declarations/compatibility.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { constantValue, dependsOnUnknown } from "../../constants/evaluate.ts";
import { discarded } from "../../expressions/conversions.ts";
import { asExpression, fullOperand } from "../../expressions/expressions.ts";
import { applyLinkAttributes } from "../../declarations/linkage.ts";
import { declareName } from "../../expressions/names.ts";
import type { Operand } from "../../expressions/operands.ts";
import { choice, sequence } from "../../expressions/operators.ts";
import { lookUpIn, type Entity, type Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { CONSTEXPR, EXTERN, INLINE, STATIC, THREAD } from "../../declarations/specifiers.ts";
import { completedBy, checkObjectType, hiddenStatic, isUnchanging } from "../../declarations/variables.ts";
import { restrictAccess } from "../classes/access.ts";
import { declareBindings } from "./bindings.ts";
import { defineOutOfLine, instantiateType } from "../templates/class-templates.ts";
import { scopeAfter } from "./declarations.ts";
import { deduceAuto, withCore } from "../templates/deduction.ts";
import { typeArgument } from "../templates/dependent.ts";
import { classOf, staticMembers, type Instance } from "../entities.ts";
import { withDeducedArguments } from "../templates/guides.ts";
import { initializeObject, type Initializer } from "../overloading/initialization.ts";
import { declaringScope, enclosingNamespace, homeOfName, nameKey } from "../lookup.ts";
import { mangleVariable } from "../mangle.ts";
import { isUnknown } from "../overloading/overloads.ts";
import { expand } from "../templates/packs.ts";
import { declaredTypeOf, decltypeAutoType, hasPlaceholder } from "./specifiers.ts";
import { instantiating } from "../state.ts";
import { initializeStatic } from "./statics.ts";
import { destroy, extendLifetimes, fully, initializeAt } from "../expressions/temporaries.ts";
import { checkNotAbstract } from "../classes/virtuals.ts";

/** `owner` has the initializer as its `value` or its `arguments`. */
export function readInitializer(sema: Sema, owner: SyntaxNode): Initializer | undefined {
  const [value, list] = [owner.field("value"), owner.field("arguments")];
  if (value || list?.kind === "initializer_list")
    return { style: value ? "equals" : "braces", operands: [fullOperand(sema, value ?? list!)] };
  const read = (node: SyntaxNode): Operand[] =>
    node.kind === "pack_expansion"
      ? expand(sema, node.first!, () => fullOperand(sema, node.first!)).results
      : [fullOperand(sema, node)];
  return list && { style: "parentheses", operands: list.children.flatMap(read) };
}

/** A member of the standard library, if its header has been included. */
export function standardEntity(sema: Sema, name: string): Entity | undefined {
  const std = sema.fileScope.own("std");
  return std?.kind === "namespace" ? lookUpIn(std.scope, name) : undefined;
}

function deduceList(sema: Sema, declared: Type, list: Operand & { kind: "braces" }): Type | undefined {
  const template = standardEntity(sema, "initializer_list");
  const [first] = list.items;
  const element =
    first &&
    "type" in first.value &&
    deduceAuto(sema, types.innermostElement(types.referent(declared)).unqualified, first.value);
  return element && template?.kind === "class-template"
    ? withCore(declared, instantiateType(sema, template, [typeArgument(element)], list.span))
    : undefined;
}

/** A declared type with its `auto`, or its class's template arguments, deduced. `written` is the initializer's syntax. */
export function deducedType(
  sema: Sema,
  declared: Type,
  initializer: Initializer | undefined,
  span: Span,
  written?: SyntaxNode,
): Type {
  if (!hasPlaceholder(declared)) return withDeducedArguments(sema, declared, initializer, span);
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

/** Notes the value of a variable that never changes. A number's is folded, so that reading it is no use of the variable. */
function noteConstant(sema: Sema, variable: Variable, value: Expr): void {
  const { type } = variable;
  if (!isUnchanging(type) || variable.linkage === "weak" || classOf(types.innermostElement(type))?.hasMutable) return;
  const constant = types.isScalar(type) ? constantValue(sema, value) : undefined;
  const common = { type: type.unqualified, category: "prvalue", span: value.span } as const;
  if (constant?.kind === "integer" && type.kind === "integer")
    sema.constants.set(variable, integerExpr(constant.value, common.type, value.span));
  else if (constant?.kind === "float")
    sema.constants.set(variable, { kind: "float", ...common, value: constant.value });
  else if (constant || !types.isScalar(type) || dependsOnUnknown(sema, value)) sema.constants.set(variable, value);
}

/** Settles a variable's type, and gives what builds it. `keep` is given the temporaries that must last as long. */
function valueFor(
  sema: Sema,
  variable: Variable,
  read: () => Initializer | undefined,
  keep: (temporary: TemporaryExpr) => Expr,
  flags: number,
  written?: SyntaxNode,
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
    const value = initializeObject(sema, variable.type, initializer, span);
    if (value && !types.isComplete(variable.type)) variable.type = completedBy(variable.type, value);
    return value && extendLifetimes(value, keep, types.isReference(variable.type));
  });
}

/** Adds the statement that declares an automatic variable, after any for its temporaries. */
export function defineAutomatic(
  sema: Sema,
  variable: Variable,
  read: () => Initializer | undefined,
  out: Stmt[],
  flags = 0,
  written?: SyntaxNode,
): void {
  const declare = (declared: Variable, initializer: Expr | undefined, built?: Expr): Expr => {
    const named = variableExpr(declared, declared.span);
    let cleanup = types.isReference(declared.type) ? undefined : destroy(sema, named);
    if (built) cleanup = choice(load(built), cleanup!, discarded(built), declared.span);
    out.push({ kind: "declaration", span: declared.span, variable: declared, initializer, cleanup });
    return named;
  };
  const keep = (temporary: TemporaryExpr): Expr => {
    const { type, span, value, cleanup } = temporary;
    // Any temporary's storage lasts as long as its block, so only one with a destructor needs a variable.
    if (!cleanup) return temporary;
    // It is declared before it is built, and building it may throw.
    const built = declare(sema.newVariable("", types.boolType, span, "automatic"), boolExpr(false, span));
    const kept = declare(sema.newVariable("", type, span, "automatic"), undefined, built);
    return sequence(sequence(initializeAt(kept, value), initializeAt(built, boolExpr(true, span))), kept);
  };
  const value = valueFor(sema, variable, read, keep, flags, written);
  if (value) noteConstant(sema, variable, value);
  declare(variable, value);
}

/** A static reference is kept in a pointer, so that it can be given its value after the program starts. */
const references = new WeakMap<Entity, Variable>();
const referenceTypes = new WeakMap<Variable, Type>();

function enterStatic(sema: Sema, scope: Scope, variable: Variable, name: SyntaxNode): void {
  const { type } = variable;
  let entity: Entity = variable;
  if (types.isReference(type) && !hasPlaceholder(type)) {
    Object.assign(variable, { type: types.qualify(types.pointerTo(type.target), types.CONST), used: true });
    entity = { kind: "value", value: dereference(load(variableExpr(variable, name))), span: name };
    references.set(entity, variable);
    referenceTypes.set(variable, type);
  }
  if (scope.own(variable.name) === variable) scope.set(variable.name, entity);
  else sema.within(scope, () => declareName(sema, variable.name, entity, name));
}

export function newStatic(sema: Sema, declared: Declared, home: Scope, instance?: Instance): Variable {
  const { name, flags } = declared;
  const type = types.qualify(declared.type, flags & CONSTEXPR ? types.CONST : 0);
  const variable = sema.newVariable(nameKey(name), type, name, flags & THREAD ? "thread" : "static");
  const inNamespace = home.kind === "namespace";
  const isStatic =
    inNamespace && ((flags & STATIC) !== 0 || (isUnchanging(type) && !(flags & (EXTERN | INLINE)) && !instance));
  const likeC = inNamespace && sema.cppState.cLinkage && !isStatic;
  const { name: linkName, internal } = likeC
    ? { name: variable.name, internal: false }
    : mangleVariable(sema, variable.name, home, isStatic, instance);
  const shared = flags & INLINE || instance || (home.owner ? home.owner.templated || flags & CONSTEXPR : !inNamespace);
  Object.assign(variable, { linkName, linkage: isStatic || internal ? "internal" : shared ? "shared" : "external" });
  if (inNamespace || home.owner) variable.owner = undefined;
  sema.symbols.push(variable);
  return variable;
}

/** Gives a static variable its value. `out` takes the code that a local one needs. */
export function defineStatic(
  sema: Sema,
  variable: Variable,
  declared: Declared,
  owner: SyntaxNode,
  out?: Stmt[],
): void {
  const reference = referenceTypes.get(variable);
  const subject = reference ? { ...variable, type: reference } : variable;
  const steps: [Variable, Expr][] = [];
  const keep = ({ type, span, value }: TemporaryExpr): Expr => {
    const kept = hiddenStatic(sema, ".reference_temporary", type, span);
    steps.push([kept, { kind: "full-expression", type, category: "prvalue", span, operand: value }]);
    return variableExpr(kept, span);
  };
  const value = valueFor(sema, subject, () => readInitializer(sema, owner), keep, declared.flags, owner.field("value"));
  if (types.isReference(variable.type)) enterStatic(sema, declaringScope(sema.scope), variable, declared.name);
  if (value) noteConstant(sema, variable, value);
  sema.initialized.add(variable);
  initializeStatic(sema, variable, value, steps, out);
}

function staticMember(sema: Sema, declared: Declared, owner: SyntaxNode, home: Scope): void {
  const variable = newStatic(sema, declared, home);
  enterStatic(sema, home, variable, declared.name);
  staticMembers.set(variable, home.owner!);
  restrictAccess(home.owner!, variable);
  const initialized = (owner.field("value") ?? owner.field("arguments")) !== undefined;
  const define = (): void => {
    if (declared.flags & (INLINE | CONSTEXPR)) return defineStatic(sema, variable, declared, owner);
    if (initialized)
      noteConstant(
        sema,
        variable,
        valueFor(
          sema,
          variable,
          () => readInitializer(sema, owner),
          (kept) => kept,
          0,
        ) ?? unknownExpr(owner),
      );
    const what = (): string => quoted(variable.name);
    if (home.owner!.templated)
      sema.cppState.atEnd.push(() =>
        instantiating(sema, home, owner, what, () => defineOutOfLine(sema, home.owner!, variable.name)),
      );
  };
  if (!home.owner!.templated || referenceTypes.has(variable) || sema.pendingRoutines.length > 0) return define();
  sema.cppState.lazyVariables.set(variable, () => {
    sema.cppState.lazyVariables.delete(variable);
    instantiating(sema, home, owner, () => quoted(variable.name), define);
  });
}

function linkedVariable(sema: Sema, declared: Declared, home: Scope): Variable | undefined {
  const { name, type } = declared;
  const key = nameKey(name);
  const entity =
    (name.kind === "qualified_name" ? lookUpIn(home, key) : home.own(key)) ??
    (sema.cppState.cLinkage ? sema.linked.get(key) : undefined);
  const earlier = entity?.kind === "variable" ? entity : entity && references.get(entity);
  if (earlier) {
    const before = referenceTypes.get(earlier) ?? earlier.type;
    if (!compatible(before.unqualified, type.unqualified))
      sema.redeclared(name, `${quoted(key)} is declared as ${quoted(type)}, but was ${quoted(before)}`, earlier.span);
    else if (before.kind === "array") earlier.type = composite(before, types.qualify(type, before.qualifiers));
    if (!home.own(key) && name.kind !== "qualified_name") home.set(key, earlier);
    return earlier;
  }
  if (name.kind === "qualified_name")
    return void (sema.incomplete || sema.error("undeclared", name, `${quoted(name.text)} has not been declared`));
  const variable = newStatic(sema, declared, home);
  if (sema.cppState.cLinkage) sema.linked.set(key, variable);
  enterStatic(sema, home, variable, name);
  return variable;
}

/** `owner` is the `init_declarator`. `given` stands in for its initializer. */
export function declareCppVariable(
  sema: Sema,
  declared: Declared,
  owner: SyntaxNode,
  out: Stmt[],
  given?: () => Initializer,
): void {
  const { name, flags, attributes } = declared;
  const here = declaringScope(sema.scope);
  const read = given ?? ((): Initializer | undefined => readInitializer(sema, owner));
  if (name.kind === "binding_list") return declareBindings(sema, declared, read, out);
  if (attributes.cleanup) sema.unsupported(attributes.cleanup, "the attribute 'cleanup' in C++");
  if (here.owner) return staticMember(sema, declared, owner, here);
  const local = here.kind !== "namespace" && !(flags & EXTERN);
  if (local && !(flags & (STATIC | THREAD))) {
    const variable = Object.assign(sema.newVariable(name.text, declared.type, name, "automatic"), {
      alignment: attributes.aligned,
    });
    declareName(sema, variable.name, variable, name);
    return defineAutomatic(sema, variable, read, out, flags, owner.field("value"));
  }

  const home = local ? here : name.kind === "qualified_name" ? homeOfName(sema, name) : enclosingNamespace(here);
  const variable = local ? newStatic(sema, declared, here) : home && linkedVariable(sema, declared, home);
  if (!variable) return;
  if (local) enterStatic(sema, here, variable, name);
  else if (here.kind !== "namespace") here.set(variable.name, home!.own(variable.name)!);
  if (attributes.aligned) variable.alignment = attributes.aligned;
  applyLinkAttributes(variable, attributes);
  const initialized = (owner.field("value") ?? owner.field("arguments")) !== undefined;
  if (flags & EXTERN && !initialized) return;
  sema.cppState.lazyVariables.get(variable)?.();
  if (sema.initialized.has(variable))
    return home!.owner && (!initialized || home!.owner.templated)
      ? undefined
      : sema.redeclared(name, `${quoted(variable.name)} is already defined`, variable.span);
  variable.span = name;
  const inClass = !initialized && sema.constants.get(variable);
  if (inClass) return initializeStatic(sema, variable, inClass, []);
  sema.within(scopeAfter(sema, name), () => defineStatic(sema, variable, declared, owner, local ? out : undefined));
}
