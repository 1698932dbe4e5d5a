/**
 * The types of pointers to members, laid out by the Itanium ABI. Each is an instance of a template that has no source,
 * with the class and the member's type as its arguments, so deduction matches one as it does any other instance.
 */
import { unstatedTarget } from "../../../../source/cpu-targets.ts";
import type { Span } from "../../../../source/text.ts";
import { describeType } from "../../../model/describe.ts";
import { layOut } from "../../../model/layout.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { Scope } from "../../scope.ts";
import { involvesUnknown } from "../../sema.ts";
import { about, ClassInfo, ownerOf, type ClassTemplate, type TemplateSource } from "../entities.ts";
import { asInstance, dependentType, templateArgument, typeArgument } from "../templates/dependent.ts";

let template: ClassTemplate | undefined;

export interface MemberPointer {
  readonly owner: Type;
  readonly member: Type;
}

export function asMemberPointer(type: Type): MemberPointer | undefined {
  const instance = template && (type.kind === "record" || type.kind === "unknown") ? asInstance(type) : undefined;
  if (instance?.template.kind !== "template" || instance.template.template !== template) return undefined;
  const [owner, member] = instance.arguments.map((argument) =>
    argument.kind === "type" ? argument.type : types.unknownType,
  );
  return { owner, member };
}

/** The template has no parameters to bind, so it is never instantiated from syntax. */
function sourceWithoutSyntax(scope: Scope): TemplateSource {
  return {
    parameters: [],
    scope,
    get node(): never {
      throw new Error("a pointer to a member has no template to instantiate");
    },
    get whole(): Syntax.Node {
      return this.node;
    },
  };
}

export function memberPointerType(owner: Type, member: Type, node: Span): Type {
  const home = new Scope("builtin", undefined);
  template ??= {
    kind: "class-template",
    name: "::*",
    span: node,
    home,
    source: sourceWithoutSyntax(home),
    declarations: [],
    instances: new Map(),
    specializations: [],
    outOfLine: new Map(),
    guides: [],
  };
  const instance = { template, arguments: [owner, member].map(typeArgument) };
  if (involvesUnknown(owner) || involvesUnknown(member))
    return dependentType({ form: "instance", ...instance, template: templateArgument(template) });
  return types.intern(owner, `::*${member.id}`, () => {
    const type = types.newRecord("struct", `${describeType(member)} ${describeType(owner)}::*`, node);
    const names = member.kind === "function" ? [".function", ".adjustment"] : [".offset"];
    const dataSize = layOut(
      type.record,
      names.map((name) => ({ name, type: types.longType, span: undefined })),
      // Two words lie in the same way on every target.
      unstatedTarget,
    );
    const info = new ClassInfo(type, home, undefined, home);
    info.instance = instance;
    info.dataSize = dataSize;
    info.baseAlignment = type.record.alignment;
    info.hasHiddenFields = true;
    // A null pointer to data is -1, so zero bytes do not initialize one.
    if (member.kind !== "function") info.nontrivial.add("default");
    return type;
  });
}

export function typeOfMethod(symbol: FunctionSymbol, span: Span): Type {
  const info = about(symbol);
  const { parameters, variadic, qualifiers, reference } = info.signature;
  const member = types.withSuffix(types.functionOf(symbol.type.result, parameters, variadic), {
    qualifiers,
    reference,
    noThrow: false,
  });
  return memberPointerType(ownerOf(info).type, member, span);
}
