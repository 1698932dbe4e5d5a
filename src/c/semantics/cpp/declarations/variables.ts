/** Declares variables: automatic, static, and the static members of classes. */
import type { Span } from "../../../../source/text.ts";
import { dereference, load, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { compatible, composite } from "../../declarations/compatibility.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { applyVariableAttributes } from "../../declarations/linkage.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { CONSTEXPR, EXTERN, INLINE, STATIC, THREAD } from "../../declarations/specifiers.ts";
import { cleanupCall, isUnchanging } from "../../declarations/variables.ts";
import { declareName } from "../../expressions/names.ts";
import { lookUpIn, Scope, type Entity } from "../../scope.ts";
import { quoted, Sema } from "../../sema.ts";
import { restrictAccess } from "../classes/access.ts";
import { isClassDefinedElsewhere } from "../classes/members.ts";
import { ClassInfo, staticMembers, type Instance } from "../entities.ts";
import { homeOfName } from "../lookup.ts";
import { mangleVariable } from "../mangle.ts";
import type { Initializer } from "../overloading/initialization.ts";
import { declaringScope, enclosingNamespace, nameKey } from "../scopes.ts";
import { instantiating } from "../state.ts";
import { scopeAfter } from "./declarators.ts";
import { defineAutomatic, noteConstant, readInitializer, valueFor } from "./initializers.ts";
import { references, referenceTypes } from "./specifiers.ts";
import { initializeStatic, keepingIn } from "./statics.ts";

function enterStatic(sema: Sema, scope: Scope, variable: Variable, name: Span): void {
  const { type } = variable;
  let entity: Entity = variable;
  if (types.isReference(type) && !hasPlaceholder(type)) {
    variable.type = types.qualify(types.pointerTo(type.target), types.CONST);
    variable.used = true;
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
  variable.declared = name;
  const inNamespace = home.kind === "namespace";
  const isStatic =
    inNamespace && ((flags & STATIC) !== 0 || (isUnchanging(type) && !(flags & (EXTERN | INLINE)) && !instance));
  const likeC = inNamespace && sema.frame.cLinkage && !isStatic;
  const { name: linkName, internal } = likeC
    ? { name: variable.name, internal: false }
    : mangleVariable(sema, variable, home, isStatic, declared.attributes.tags, instance);
  const shared = flags & INLINE || instance || (home.owner ? home.owner.templated || flags & CONSTEXPR : !inNamespace);
  variable.linkName = linkName;
  if (isStatic || internal) variable.linkage = "internal";
  else variable.linkage = shared ? "shared" : "external";
  if (inNamespace || home.owner) variable.owner = undefined;
  sema.symbols.push(variable);
  return variable;
}

/** Gives a static variable its value. `out` takes the code that a local one needs. */
export function defineStatic(
  sema: Sema,
  variable: Variable,
  declared: Declared,
  owner: Syntax.Node,
  out?: Stmt[],
): void {
  const reference = referenceTypes.get(variable);
  const subject = reference ? { ...variable, type: reference } : variable;
  const read = (): Initializer | undefined => readInitializer(sema, owner);
  const steps: [Variable, Expr][] = [];
  const value = valueFor(sema, subject, read, keepingIn(sema, steps), declared.flags, owner.field("value"));
  if (types.isReference(variable.type)) enterStatic(sema, declaringScope(sema.scope), variable, declared.name);
  if (value) noteConstant(sema, variable, value);
  sema.initialized.add(variable);
  initializeStatic(sema, variable, value, steps, out);
}

function staticMember(sema: Sema, declared: Declared, owner: Syntax.Node, info: ClassInfo): void {
  const home = info.scope;
  const variable = newStatic(sema, declared, home);
  applyVariableAttributes(sema, variable, declared);
  enterStatic(sema, home, variable, declared.name);
  staticMembers.set(variable, info);
  restrictAccess(info, variable);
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
    if (info.templated && !isClassDefinedElsewhere(home.owner))
      sema.cppState.atEnd.push(() =>
        instantiating(sema, home, owner, what, () => sema.cppRecursion.defineOutOfLine(sema, info, variable.name)),
      );
  };
  // A pointer to a member needs the class's layout, which is not yet known.
  const mayNeedLayout = (declared.flags & CONSTEXPR) !== 0 && /&\s*\w+\s*::/.test(owner.text);
  const isLazy =
    info.templated || mayNeedLayout || (sema.inLibrary(owner) && initialized && !hasPlaceholder(variable.type));
  if (!isLazy || referenceTypes.has(variable) || sema.frame.pendingRoutines.length > 0) return define();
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
    (sema.frame.cLinkage ? sema.linked.get(key) : undefined);
  const earlier = entity?.kind === "variable" ? entity : entity && references.get(entity);
  if (earlier) {
    const before = referenceTypes.get(earlier) ?? earlier.type;
    if (!compatible(before.unqualified, type.unqualified))
      sema.redeclared(name, `${quoted(key)} is declared as ${quoted(type)}, but was ${quoted(before)}`, earlier.span);
    else if (before.kind === "array") earlier.type = composite(before, types.qualify(type, before.qualifiers));
    if (!home.own(key) && name.kind !== "qualified_name") home.set(key, earlier);
    return earlier;
  }
  if (name.kind === "qualified_name") {
    if (!sema.incomplete) sema.error("undeclared", name, `${quoted(name.text)} has not been declared`);
    return undefined;
  }
  const variable = newStatic(sema, declared, home);
  if (sema.frame.cLinkage) sema.linked.set(key, variable);
  enterStatic(sema, home, variable, name);
  return variable;
}

/** Declares a variable. `owner` is its `init_declarator`, and `given` replaces the initializer there. */
export function declareCppVariable(
  sema: Sema,
  declared: Declared,
  owner: Syntax.Node,
  out: Stmt[],
  given?: () => Initializer,
): void {
  const { name, flags, attributes } = declared;
  const here = declaringScope(sema.scope);
  const read = given ?? ((): Initializer | undefined => readInitializer(sema, owner));
  if (name.kind === "binding_list") return sema.cppRecursion.declareBindings(sema, declared, read, out);
  if (here.owner) return staticMember(sema, declared, owner, here.owner);
  const local = here.kind !== "namespace" && !(flags & EXTERN);
  if (local && !(flags & (STATIC | THREAD))) {
    const variable = sema.newVariable(name.text, declared.type, name, "automatic");
    applyVariableAttributes(sema, variable, declared);
    declareName(sema, variable.name, variable, name);
    defineAutomatic(sema, variable, read, out, flags, owner.field("value"));
    if (!attributes.cleanup) return;
    // The cleanup belongs to a later variable, so that it runs before the destructor.
    const marker = sema.newVariable("", types.boolType, name, "automatic");
    out.push({
      kind: "declaration",
      span: name,
      variable: marker,
      cleanup: cleanupCall(sema, variable, attributes.cleanup),
    });
    return;
  }

  let home: Scope | undefined = here;
  if (!local) home = name.kind === "qualified_name" ? homeOfName(sema, name) : enclosingNamespace(here);
  if (!home) return;
  const variable = local ? newStatic(sema, declared, here) : linkedVariable(sema, declared, home);
  if (!variable) return;
  if (local) enterStatic(sema, here, variable, name);
  else if (here.kind !== "namespace") here.set(variable.name, home.own(variable.name) ?? variable);
  applyVariableAttributes(sema, variable, declared);
  const initialized = (owner.field("value") ?? owner.field("arguments")) !== undefined;
  if ((flags & EXTERN || attributes.alias !== undefined) && !initialized) return;
  sema.cppState.lazyVariables.get(variable)?.();
  if (sema.initialized.has(variable))
    return home.owner && (!initialized || home.owner.templated)
      ? undefined
      : sema.redeclared(name, `${quoted(variable.name)} is already defined`, variable.span);
  variable.span = name;
  const inClass = !initialized && sema.constants.get(variable);
  if (inClass) return initializeStatic(sema, variable, inClass, []);
  sema.within(scopeAfter(sema, name), () => defineStatic(sema, variable, declared, owner, local ? out : undefined));
}
