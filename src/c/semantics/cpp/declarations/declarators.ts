/** Analyses the declarators whose names may be qualified, and detects those that the parser has misread. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import * as types from "../../../model/types.ts";
import { voidType } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { declaredName } from "../../../syntax/declarators.ts";
import { hasKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { NO_ATTRIBUTES } from "../../declarations/attributes.ts";
import { readDeclared, type Declared } from "../../declarations/declarations.ts";
import { readDeclarator, typeName } from "../../declarations/declarators.ts";
import { autoType, CONSTEXPR, INLINE, type Specifiers } from "../../declarations/specifiers.ts";
import { Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import type { DeclaratorOwner } from "../entities.ts";
import { natureOf, resolveQualifier } from "../lookup.ts";
import { declaringScope, lastComponent } from "../scopes.ts";

/** Where no expression can stand, the parser takes these for names. */
const PREFIX_KEYWORDS = new Set(["new", "sizeof", "not", "compl", "nullptr", "__null", "true", "false", "this"]);

/** Returns the first parameter list in a declarator that name lookup shows to be a list of arguments. */
export function misreadAsParameters(sema: Sema, declarator: Syntax.Node | undefined): Syntax.Node | undefined {
  const isExpression = (parameter: Syntax.Node): boolean => {
    const type = parameter.field("type");
    const inner = parameter.field("declarator");
    if (!type || type.start !== parameter.start) return misreadAsParameters(sema, inner) !== undefined;
    const nature = PREFIX_KEYWORDS.has(type.text) ? "value" : natureOf(sema, type);
    if (nature === "type") return misreadAsParameters(sema, inner) !== undefined;
    return nature === "value" || (sema.body !== undefined && inner?.kind !== "identifier");
  };
  for (let node = declarator; node?.kind.endsWith("_declarator"); node = node.field("declarator")) {
    const list = node.kind === "function_declarator" ? node.field("parameters") : undefined;
    if (list?.children.some(isExpression)) return list;
  }
  return undefined;
}

/**
 * Returns the scope for the rest of a declaration after a qualified name. Lookup searches any template parameters
 * first, and then the qualifier's scope.
 */
export function scopeAfter(sema: Sema, name: SyntaxNode | undefined): Scope {
  const target = hasKind(name, "qualified_name") ? resolveQualifier(sema, name) : undefined;
  if (!(target instanceof Scope)) return sema.scope;
  const moved = (scope: Scope | undefined): Scope => {
    if (scope?.kind !== "template") return target;
    const copy = new Scope("template", moved(scope.parent));
    copy.names = scope.names;
    return copy;
  };
  return moved(sema.scope);
}

export function readQualifiedDeclared(
  sema: Sema,
  whole: Syntax.Node,
  specifiers: Specifiers,
  owner: DeclaratorOwner,
): Declared {
  const name = declaredName(owner.field("declarator"));
  return sema.within(scopeAfter(sema, name), () => {
    const last = name && lastComponent(name);
    let type = specifiers.typed ? specifiers.type : voidType;
    if (!specifiers.typed && last?.kind === "conversion_name") type = typeName(sema, last.first);
    const special =
      !last ||
      last.kind !== "identifier" ||
      last.text === declaringScope(sema.scope).owner?.name ||
      /->/.test(owner.text);
    if (!specifiers.typed && !special && !sema.incomplete)
      sema.error("syntax", name, `${quoted(name.text)} needs a type before it`);
    return readDeclared(sema, whole, { ...specifiers, type, typed: true }, owner);
  });
}

export function readLambdaDeclared(sema: Sema, node: Cpp.LambdaExpression): Declared {
  const empty = { variables: [], scope: new Scope("parameters", sema.scope), extents: [] };
  const { type, parameters = empty } = readDeclarator(sema, autoType, node.field("declarator"));
  const signature = type.kind === "function" ? type : types.functionOf(autoType, []);
  return {
    type: signature,
    parameters,
    name: node,
    boundsQualifiers: 0,
    flags: INLINE | CONSTEXPR,
    attributes: NO_ATTRIBUTES,
    whole: node,
  };
}
