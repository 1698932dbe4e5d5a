/**
 * Declares a library's functions lazily. A program uses few of them, so a declaration is analysed only when its name is
 * looked up.
 *
 * The delay cannot be observed if the declaration does nothing but add one function to one name, since every lookup
 * goes through `Scope.own`, which first runs the declarations that wait under that name. So a declaration is not
 * delayed if it may declare anything else, affect its class's layout or special members, or need a definition without
 * being used. A delayed one runs with the scope, access and linkage that it had where it stands. The functions that it
 * adds keep their positions in the text, so a template still sees only those before it.
 */
import { append } from "../../../../source/maps.ts";
import type { RecordDefinition } from "../../../model/types.ts";
import { declaratorsOf, declaredName, innermostDeclarator } from "../../../syntax/declarators.ts";
import { hasKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { basesOf, Scope } from "../../scope.ts";
import { quoted, Sema } from "../../sema.ts";
import { resolveComponent, resolveQualifier } from "../lookup.ts";
import { CONVERSION_KEY, isName, nameKey } from "../scopes.ts";
import { instantiating, quietly } from "../state.ts";
import { declaratorOwner } from "../templates/syntax.ts";

/** A declaration with one of these words affects more than its own name, or is part of its class's layout. */
const ACTIVE = /\b(?:friend|virtual|override|final|typedef|_*(?:constructor|destructor|used|alias)_*)\b/;
const DEFINED_IF_USED = /\b(?:_*inline_*|constexpr|consteval|static)\b/;

/** Returns the key under which a declaration can wait, if it declares one function and does nothing else. */
function soleFunctionName(scope: Scope, whole: Syntax.Node): string | undefined {
  const isTemplate = whole.kind === "template_declaration" && whole.field("parameters")?.first !== undefined;
  const node = (isTemplate && whole.field("item")) || whole;
  if (node.kind !== "declaration" && node.kind !== "function_definition") return undefined;
  const [owner, other] = node.kind === "declaration" ? declaratorsOf(node) : [node];
  const declarator = other ? undefined : innermostDeclarator(owner?.field("declarator"));
  const name = declarator?.kind === "function_declarator" ? declaredName(declarator) : undefined;
  if (name?.kind !== "identifier" && name?.kind !== "operator_name") return undefined;

  const key = nameKey(name);
  const body = node.field("body");
  const head = node.source.text.slice(node.start, body?.start ?? node.end);
  if (ACTIVE.test(head) || key === CONVERSION_KEY) return undefined;
  if (!scope.owner) {
    const canWait = isTemplate || (body ? DEFINED_IF_USED.test(head) : !mayBeObject(declarator, head));
    return canWait ? key : undefined;
  }
  const mayOverride = !isTemplate && basesOf(scope).some(({ owner: base }) => base?.isPolymorphic);
  return mayOverride || key === scope.owner.name || /^operator[=!<>]*=$|^operator<=>$/.test(key) ? undefined : key;
}

/** In `static Type name(other);` the parser cannot tell a constructor's argument from a parameter. */
function mayBeObject(declarator: Syntax.Node | undefined, head: string): boolean {
  const parameters = declarator?.field("parameters")?.children ?? [];
  return (
    !head.includes("extern") &&
    parameters.length > 0 &&
    parameters.every(({ children }) => children.length === 1 && isName(children[0]))
  );
}

/** Returns the name in `using ::name;`, by which the C++ library imports the C library. */
function importedName(scope: Scope, node: Syntax.Node): string | undefined {
  return node.kind === "using_declaration" && scope.name !== undefined
    ? /^using ::(\w+);$/.exec(node.text)?.[1]
    : undefined;
}

/**
 * Returns the class of an out-of-line member, if the class is not yet defined and the member matters only once it is.
 * Such a member is an explicit specialization or an inline definition.
 */
function undefinedOwner(sema: Sema, whole: Syntax.Node): RecordDefinition | undefined {
  const isSpecialization = whole.kind === "template_declaration" && !whole.field("parameters")?.first;
  const node = (isSpecialization && whole.field("item")) || whole;
  const declarator =
    node.kind === "function_definition" || (isSpecialization && node.kind === "declaration")
      ? innermostDeclarator(declaratorOwner(node).field("declarator"))
      : undefined;
  const name = declarator?.kind === "function_declarator" ? declaredName(declarator) : undefined;
  if (!hasKind(name, "qualified_name")) return undefined;
  const last = name.fields("scope").at(-1);
  if (!last || last.kind === "decltype") return undefined;
  const body = node.field("body");
  if (body && !DEFINED_IF_USED.test(node.source.text.slice(node.start, name.start))) return undefined;
  const { result } = quietly(sema, () => resolveComponent(sema, last, resolveQualifier(sema, name, last)));
  return result?.kind === "type" && result.type.kind === "record" && result.type.record.instantiate
    ? result.type.record
    : undefined;
}

function putOffMember(sema: Sema, node: Syntax.Node): boolean {
  const { scope } = sema;
  const record = scope.owner ? undefined : undefinedOwner(sema, node);
  if (!record) return false;
  append(sema.cppState.laterMembers, record, () =>
    instantiating(
      sema,
      scope,
      node,
      () => "this member",
      () => sema.cppRecursion.cppItem(sema, node, []),
    ),
  );
  return true;
}

/** Delays a declaration in a class or a namespace if it can, and returns whether it did. */
export function putOff(sema: Sema, node: Syntax.Node): boolean {
  const { scope } = sema;
  if (sema.frame.pendingRoutines.length > 0 || !sema.inLibrary(node)) return false;
  const key = soleFunctionName(scope, node) ?? importedName(scope, node);
  if (key === undefined) return putOffMember(sema, node);
  const { owner } = scope;
  const { cLinkage } = sema.frame;
  const access = owner?.access ?? "public";
  const declare = (): void => {
    const later = owner?.access ?? access;
    if (owner) owner.access = access;
    sema.frame.cLinkage = cLinkage;
    sema.cppRecursion.cppItem(sema, node, []);
    if (owner) owner.access = later;
  };
  scope.waiting ??= new Map();
  append(scope.waiting, key, () => instantiating(sema, scope, node, () => quoted(key), declare));
  return true;
}
