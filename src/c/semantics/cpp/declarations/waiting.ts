/** A program uses few of a library's functions, so the declaration of one is read only when its name is looked for. */
import { append } from "../../../../source/maps.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import type { RecordDefinition } from "../../../model/types.ts";
import { declaratorsOf, declaredName, innermostDeclarator } from "../../../syntax/declarators.ts";
import { basesOf, Scope } from "../../scope.ts";
import { quoted, Sema } from "../../sema.ts";
import { CONVERSION_KEY, isName, nameKey, resolveComponent, resolveQualifier } from "../lookup.ts";
import { instantiating, quietly } from "../state.ts";
import { declaratorOwner } from "../templates/function-templates.ts";
import { cppItem } from "./declarations.ts";

/** These act on more than their function's name, or are part of a class's layout. */
const ACTIVE = /\b(?:friend|virtual|override|final|typedef|_*(?:constructor|destructor|used|alias)_*)\b/;
const DEFINED_IF_USED = /\b(?:_*inline_*|constexpr|consteval|static)\b/;

/** The name that a declaration is needed under, if it declares one function and does nothing else. */
function soleFunctionName(scope: Scope, whole: SyntaxNode): string | undefined {
  const isTemplate = whole.kind === "template_declaration" && whole.field("parameters")?.first !== undefined;
  const node = (isTemplate && whole.field("item")) || whole;
  const [owner, other] =
    node.kind === "declaration" ? declaratorsOf(node) : node.kind === "function_definition" ? [node] : [];
  const declarator = other ? undefined : innermostDeclarator(owner?.field("declarator"));
  const name = declarator?.kind === "function_declarator" ? declaredName(declarator) : undefined;
  if (name?.kind !== "identifier" && name?.kind !== "operator_name") return undefined;

  const key = nameKey(name);
  const body = node.field("body");
  const head = node.source.text.slice(node.start, body?.start ?? node.end);
  if (ACTIVE.test(head) || node.field("type")?.field("body") || key === CONVERSION_KEY) return undefined;
  if (!scope.owner)
    return isTemplate || (body ? DEFINED_IF_USED.test(head) : !mayBeObject(declarator, head)) ? key : undefined;
  const mayOverride = !isTemplate && basesOf(scope).some(({ owner: base }) => base?.isPolymorphic);
  return mayOverride || key === scope.owner.name || /^operator[=!<>]*=$|^operator<=>$/.test(key) ? undefined : key;
}

/** In `static Type name(other);` the parser cannot tell a constructor's argument from a parameter. */
function mayBeObject(declarator: SyntaxNode | undefined, head: string): boolean {
  const parameters = declarator?.field("parameters")?.children ?? [];
  return (
    !head.includes("extern") &&
    parameters.length > 0 &&
    parameters.every(({ children }) => children.length === 1 && isName(children[0]))
  );
}

/** The name in `using ::name;`, by which the C++ library takes in the C library. */
function importedName(scope: Scope, node: SyntaxNode): string | undefined {
  return node.kind === "using_declaration" && scope.name !== undefined
    ? /^using ::(\w+);$/.exec(node.text)?.[1]
    : undefined;
}

/**
 * The class that a declaration outside it adds to, if that is still to be defined and the declaration matters only then: a member's
 * explicit specialization, or its inline definition.
 */
function undefinedOwner(sema: Sema, whole: SyntaxNode): RecordDefinition | undefined {
  const isSpecialization = whole.kind === "template_declaration" && !whole.field("parameters")?.first;
  const node = (isSpecialization && whole.field("item")) || whole;
  const declarator =
    node.kind === "function_definition" || (isSpecialization && node.kind === "declaration")
      ? innermostDeclarator(declaratorOwner(node).field("declarator"))
      : undefined;
  const name = declarator?.kind === "function_declarator" ? declaredName(declarator) : undefined;
  const last = name?.kind === "qualified_name" ? name.fields("scope").at(-1) : undefined;
  if (!name || !last || last.kind === "decltype") return undefined;
  const body = node.field("body");
  if (body && !DEFINED_IF_USED.test(node.source.text.slice(node.start, name.start))) return undefined;
  const { result } = quietly(sema, () => resolveComponent(sema, last, resolveQualifier(sema, name, last)));
  return result?.kind === "type" && result.type.kind === "record" && result.type.record.instantiate
    ? result.type.record
    : undefined;
}

function putOffMember(sema: Sema, node: SyntaxNode): boolean {
  const { scope } = sema;
  const record = scope.owner ? undefined : undefinedOwner(sema, node);
  if (!record) return false;
  append(sema.cppState.laterMembers, record, () =>
    instantiating(
      sema,
      scope,
      node,
      () => "this member",
      () => cppItem(sema, node, []),
    ),
  );
  return true;
}

/** Says whether a declaration in a class or a namespace has been put off. */
export function putOff(sema: Sema, node: SyntaxNode): boolean {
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
    cppItem(sema, node, []);
    if (owner) owner.access = later;
  };
  append((scope.waiting ??= new Map()), key, () => instantiating(sema, scope, node, () => quoted(key), declare));
  return true;
}
