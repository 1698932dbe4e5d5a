/** Class and enumeration specifiers, and the declarations in a class's body. */
import { known } from "../../../../source/invariant.ts";
import type { Span } from "../../../../source/text.ts";
import * as types from "../../../model/types.ts";
import type { RecordDefinition, RecordType, Type } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { childOfKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { attributedType, attributesAmong, tagsAmong, type Attributes } from "../../declarations/attributes.ts";
import type { Declared } from "../../declarations/declarations.ts";
import {
  chooseUnderlying,
  declareEnumerators,
  naturalType,
  newEnumeration,
  statedUnderlying,
  valuesOf,
} from "../../declarations/enumerations.ts";
import { memberPaths } from "../../expressions/members.ts";
import { declareName } from "../../expressions/names.ts";
import { once } from "../../readings.ts";
import { packingAt } from "../../declarations/pragmas.ts";
import { dataMember } from "../../declarations/records.ts";
import { lookUp, Scope, type Entity } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { MUTABLE } from "../../declarations/specifiers.ts";
import { bodyOf, defineInTurn } from "../declarations/bodies.ts";
import { scopeAfter } from "../declarations/declarators.ts";
import { declaringScope, enclosingNamespace, qualifiedName } from "../scopes.ts";
import { restrictAccess } from "./access.ts";
import { completeClass, type Base } from "./class-layout.ts";
import { aboutEnumeration, ClassInfo, classOf, enumerations, infoOf, type Access } from "../entities.ts";
import { localOrdinal } from "../mangle.ts";
import { expand } from "../templates/packs.ts";
import { cppTypeSpecifier, undeduced } from "../declarations/specifiers.ts";
import { instantiating } from "../state.ts";

/**
 * Tests whether a base's name mentions a template parameter. Unqualified lookup searches such a dependent base last.
 */
function mentionsParameter(sema: Sema, node: Syntax.Node): boolean {
  const words = new Set(node.text.split(/\W+/));
  for (let scope: Scope | undefined = sema.scope; scope; scope = scope.parent) {
    if (scope.kind === "template" && [...(scope.names?.keys() ?? [])].some((name) => words.has(name))) return true;
  }
  return false;
}

/** Returns the access that an `access_specifier` node spells. */
export function accessOf({ text }: Syntax.Node): Access {
  return text === "private" || text === "protected" ? text : "public";
}

function readBases(sema: Sema, info: ClassInfo, list: Cpp.BaseList | undefined): Base[] {
  return (list?.children ?? []).flatMap((node) => {
    const name = node.field("name");
    const read = (): Type => cppTypeSpecifier(sema, name);
    const specifier = childOfKind(node, "access_specifier");
    const access = specifier ? accessOf(specifier) : info.access;
    info.hasHiddenFields ||= access !== "public";

    return (node.field("pack") ? expand(sema, name, read).results : [read()]).flatMap((type) => {
      const base = classOf(type);
      if (base?.type.record.complete) {
        const list = mentionsParameter(sema, name) ? "dependentBases" : "bases";
        info.scope[list] ??= [];
        info.scope[list].push(base.scope);
        info.type.record.partlyUnknown ||= base.type.record.partlyUnknown;
        restrictAccess(info, base.type, access);
        base.isBase = true;
        return [{ base, virtual: node.field("virtual") !== undefined }];
      }
      if (type.kind !== "unknown" && !sema.incomplete && !base?.type.record.complete)
        sema.error("type", name, `${quoted(type)} is not a complete class`);
      info.type.record.partlyUnknown = true;
      return [];
    });
  });
}

export function defineClass(
  sema: Sema,
  info: ClassInfo,
  node: Syntax.RecordSpecifier,
  { packed, aligned, visibility, tags }: Attributes,
): void {
  const { record } = info.type;
  const pack = packingAt(sema, node);
  if (visibility) sema.visibleScopes.push({ span: node, visibility });
  const outer = sema.frame;
  sema.enter(node);
  sema.frame = outer.with({ cLinkage: false, openClasses: outer.openClasses + 1 });
  info.final = node.field("final") !== undefined;
  info.access = node.field("keyword").kind === "class" ? "private" : "public";
  const baseList = childOfKind(node, "base_list");
  const bases = sema.within(info.scope.parent ?? sema.scope, () => readBases(sema, info, baseList));
  if (tags) info.tags = tags;
  // Until the layout is known, conversions to the bases can only be judged.
  info.bases = bases.map(({ base: { type }, virtual }) => ({
    name: undefined,
    type,
    span: node,
    offset: 0,
    alignment: 1,
    base: true,
    virtual,
  }));
  if (info.name) info.scope.set(info.name, { kind: "type", type: info.type, span: undefined });
  info.scope.sharesBases = bases.some(({ base, virtual }) => virtual || base.scope.sharesBases);
  const body = bodyOf(sema, known(node.field("body"), "the body of a class's definition"), true);
  const inside = sema.frame.with({ scope: info.scope, body: undefined, pendingRoutines: [] });
  const whole = sema.inFrame(inside, () => sema.cppRecursion.listedItems(sema, body?.children ?? []));
  record.partlyUnknown ||= !body || !whole;
  completeClass(sema, info, bases, { packed, aligned, pack });
  sema.frame = outer;
  sema.leave();
  for (const read of sema.cppState.laterMembers.get(record)?.splice(0) ?? []) read();
  if (outer.openClasses === 0) for (const symbol of outer.waitingBodies.splice(0)) defineInTurn(sema, symbol);
}

function declareField(sema: Sema, info: ClassInfo, name: string, type: Type, node: Span, mutable = false): void {
  const entity: Entity = { kind: "field", span: node, name, type, owner: info, mutable };
  restrictAccess(info, entity);
  // The layout reports a repeated member.
  if (info.scope.own(name)?.kind === "field") info.scope.set(name, entity);
  else declareName(sema, name, entity, node);
}

/** Declares a non-static data member. `owner` is its `init_declarator`. */
export function declareDataMember(sema: Sema, info: ClassInfo, declared: Declared, owner: Syntax.InitDeclarator): void {
  const member = dataMember(
    sema,
    owner,
    { ...declared, type: undeduced(sema, declared.type, owner), name: owner.field("declarator") && declared.name },
    declared.attributes,
  );
  const mutable = (declared.flags & MUTABLE) !== 0;
  const overlapping = declared.attributes.no_unique_address ? classOf(member.type) : undefined;
  info.members.push(overlapping ? { ...member, dataSize: overlapping.dataSize } : member);
  if (declared.attributes.no_unique_address) info.pod = false;
  info.hasMutable ||= mutable;
  info.hasHiddenFields ||= info.access !== "public" && member.name !== undefined;
  if (member.name === undefined) return;
  declareField(sema, info, member.name, member.type, declared.name, mutable);
  const width = owner.field("width");
  if (width?.kind === "assignment_expression")
    info.memberInitializers.set(member.name, { node: width, scope: info.scope });
  else if (owner.field("value") ?? owner.field("arguments"))
    info.memberInitializers.set(member.name, { node: owner, scope: info.scope });
}

export function declareAnonymousMember(sema: Sema, info: ClassInfo, type: RecordType, node: Syntax.Node): void {
  info.members.push({ name: undefined, type, span: node });
  info.hasHiddenFields ||= info.access !== "public";
  for (const [name, path] of memberPaths(type.record)) declareField(sema, info, name, path[path.length - 1].type, node);
}

/** Declares the name of a class or an enumeration. It also names the type, unless a variable or function hides it. */
function declareTag(home: Scope, name: Syntax.Node, type: Type): void {
  home.setTag(name.text, type);
  if (!home.own(name.text)?.span) home.set(name.text, { kind: "type", type, span: name });
}

function newClass(
  sema: Sema,
  tag: RecordDefinition["tag"],
  name: Syntax.Node | undefined,
  home: Scope,
  node: Syntax.Node,
): ClassInfo {
  const type = types.newRecord(tag, name && qualifiedName(home, name.text), name ?? node);
  const info = new ClassInfo(type, home, name?.text, sema.scope);
  info.templated = home.owner?.templated ?? false;
  info.ordinal = localOrdinal(sema, info);
  if (name) declareTag(home, name, type);
  return info;
}

/**
 * Defines a class, now or when it is first needed. The standard requires the delay for a class nested in a template. A
 * library's class is delayed too, since a program needs few of them, unless its body may declare something that takes
 * effect without the class being named.
 */
export function defineWhenNeeded(
  sema: Sema,
  info: ClassInfo,
  node: Syntax.RecordSpecifier,
  attributes: readonly Syntax.Node[],
): void {
  const { record } = info.type;
  const { scope } = sema;
  const define = (): void => defineClass(sema, info, node, attributesAmong(sema, attributes));
  const isLazy =
    info.home.owner?.templated === true ||
    (sema.inLibrary(node) && !sema.frame.cLinkage && !STANDS_ALONE.test(node.text));
  if (!isLazy) return once(sema, define);
  info.tags = tagsAmong(sema, attributes);
  if (!info.home.owner?.templated) sema.cppState.libraryClasses.push({ record, node });
  record.instantiate = () => {
    record.instantiate = undefined;
    instantiating(sema, scope, node, () => quoted(info.type), define);
  };
  sema.cppState.lazyClasses.push(record);
}

const STANDS_ALONE = /#pragma acc|\bstatic\s+inline\b[^(]*;|\binline\s+static\b[^(]*;/;

/**
 * Prepares a nested class of a template that is only declared, since its definition may follow outside the template.
 */
function definedOnDemand(sema: Sema, { type, name }: ClassInfo, outer: ClassInfo): Type {
  const { record } = type;
  record.instantiate = () => {
    record.instantiate = undefined;
    instantiating(
      sema,
      outer.scope,
      known(record.span, "the declaration of a nested class"),
      () => quoted(type),
      () => sema.cppRecursion.defineOutOfLine(sema, outer, known(name, "the name of a nested class")),
    );
    // Reading the definition has only made the class lazy again, so this instantiates it.
    classOf(type);
  };
  sema.cppState.lazyClasses.push(record);
  return type;
}

const isType = (entity: Entity): boolean => entity.kind === "type" || entity.kind === "class-template";

/** Analyses a class specifier. `alone` says that the declaration has no declarators. */
export function classSpecifier(
  sema: Sema,
  node: Syntax.RecordSpecifier,
  trailing: readonly Syntax.Node[],
  alone: boolean,
): Type {
  const settled = sema.definedTypes.get(node.start);
  if (settled) return settled;
  const tag = node.field("keyword").kind;
  const [name, body] = [node.field("name"), node.field("body")];
  const here = declaringScope(sema.scope);
  let earlier: Type | undefined;
  if (name && name.kind !== "identifier") earlier = cppTypeSpecifier(sema, name);
  else if (name && (body || alone)) earlier = here.tags?.get(name.text);
  else if (name && lookUp(sema.scope, name.text, isType)) earlier = cppTypeSpecifier(sema, name, isType);
  if (earlier?.kind === "unknown") return earlier;
  if (earlier && earlier.kind !== "record")
    return sema.mistyped(name ?? node, `${quoted(earlier)} is not a class`).type;
  if (earlier && !body) return earlier;
  if (earlier?.record.complete)
    sema.redeclared(name ?? node, `${quoted(earlier)} is already defined`, earlier.record.span);

  const home = body || alone || here.kind === "block" ? here : enclosingNamespace(here);
  const info = earlier && !earlier.record.complete ? infoOf(earlier) : newClass(sema, tag, name, home, node);
  if (!body) return home.owner?.templated ? definedOnDemand(sema, info, home.owner) : info.type;
  info.type.record.instantiate = undefined;
  if (sema.frame.misreadings && sema.scope.kind === "block" && !sema.cppState.instantiating.length)
    sema.definedTypes.set(node.start, info.type);
  info.type.record.span = name ?? node;
  info.scope.parent = scopeAfter(sema, name);
  if (name && alone && !sema.body) {
    defineWhenNeeded(sema, info, node, [...node.children, ...trailing]);
    return info.type;
  }
  const attributes = attributesAmong(sema, [...node.children, ...trailing]);
  once(sema, () => defineClass(sema, info, node, attributes));
  return attributedType(sema, info.type, attributes);
}

export function cppEnumSpecifier(sema: Sema, node: Syntax.EnumSpecifier, trailing: readonly Syntax.Node[]): Type {
  const [name, body, base] = [node.field("name"), node.field("body"), node.field("underlying")];
  const scoped = node.field("scoped") !== undefined;
  if (name && !body && !base && !scoped) return cppTypeSpecifier(sema, name, isType);
  const home = declaringScope(sema.scope);
  const underlying = statedUnderlying(sema, node) ?? (scoped ? types.intType : undefined);
  const earlier = name && (name.kind === "identifier" ? home.tags?.get(name.text) : cppTypeSpecifier(sema, name));
  const reused =
    earlier?.kind === "integer" && earlier.enumeration && !aboutEnumeration(earlier.enumeration).scope.names;
  if (earlier && !reused && body) sema.redeclared(name, `${quoted(name.text)} is already defined`, undefined);
  const type =
    earlier?.kind === "integer" && (reused || !body)
      ? earlier
      : newEnumeration({ name: name && qualifiedName(home, name.text), span: name ?? node, scoped }, underlying);
  const { enumeration } = type;
  if (!enumeration) return type;
  if (type !== earlier) {
    enumerations.set(enumeration, {
      home,
      scope: new Scope("enumeration", sema.scope),
      name: name?.text,
      fixed: underlying !== undefined,
    });
    if (name) declareTag(home, name, type);
  }
  if (!body) return type;

  const { scope } = aboutEnumeration(enumeration);
  const attributes = attributesAmong(sema, [...node.children, ...trailing]);
  if (attributes.aligned) Object.assign(type, { alignment: attributes.aligned });
  const constants = sema.within(scope, () =>
    declareEnumerators(sema, type, body, (value) => underlying ?? naturalType(value)),
  );
  if (!underlying) chooseUnderlying(sema, type, constants, attributes);
  if (!underlying && valuesOf(constants).every((value) => naturalType(value) === types.intType))
    enumeration.promoted = types.intType;
  for (const constant of constants) if (constant.value.kind === "integer") constant.value = { ...constant.value, type };
  if (!scoped)
    for (const [text, entity] of scope.names ?? [])
      sema.within(home, () => declareName(sema, text, entity, entity.span ?? node));
  return type;
}
