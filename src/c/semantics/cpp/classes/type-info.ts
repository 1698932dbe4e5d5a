/** The descriptors of types that `typeid`, `dynamic_cast` and `catch` read, as the Itanium ABI lays them out. */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf, convert, dereference, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Constant } from "../../../model/constants.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import {
  arrayOf,
  ATOMIC,
  boolType,
  CONST,
  nullptrType,
  pointerTo,
  qualify,
  referent,
  voidPointerType,
  type Type,
} from "../../../model/types.ts";
import { typeOrExpression } from "../../declarations/declarators.ts";
import { expression } from "../../expressions/expressions.ts";
import { choice, holding, sequence } from "../../expressions/operators.ts";
import { hasLayout } from "../../expressions/queries.ts";
import { involvesUnknown, type Sema } from "../../sema.ts";
import { classOf } from "../entities.ts";
import { standardEntity } from "../lookup.ts";
import { mangleType } from "../mangle.ts";
import { callWithoutReturn } from "../statements/exceptions.ts";
import { asMemberPointer } from "./member-pointers.ts";
import { virtualBaseWord, WORDS } from "./table-layout.ts";
import { addressWord, numberWord, tableWord } from "./tables.ts";

const VIRTUAL_BASE = 1;
const PUBLIC_BASE = 2;
const MAY_REPEAT_BASES = 1;
const MAY_SHARE_BASES = 2;

/** A static variable that the compiler names, made when it is first asked for. */
export function generatedVariable(
  sema: Sema,
  linkName: string,
  type: Type,
  span: Span,
  define?: (variable: Variable) => void,
): Variable {
  const known = sema.cppState.generated.get(linkName);
  if (known?.kind === "variable") return known;
  const variable = Object.assign(sema.newVariable("", type, span, "static"), {
    linkName,
    linkage: "external",
    used: true,
    owner: undefined,
  });
  sema.cppState.generated.set(linkName, variable);
  sema.symbols.push(variable);
  define?.(variable);
  return variable;
}

export function generatedTable(
  sema: Sema,
  linkName: string,
  internal: boolean,
  span: Span,
  words: (variable: Variable) => Constant[],
): Variable {
  return generatedVariable(sema, linkName, arrayOf(voidPointerType, undefined), span, (variable) =>
    fillTable(variable, internal, words(variable)),
  );
}

export function fillTable(variable: Variable, internal: boolean, words: readonly Constant[]): void {
  const data = words.map((value, at) => ({ offset: 8 * at, type: voidPointerType, value }));
  Object.assign(variable, {
    type: arrayOf(voidPointerType, data.length),
    data,
    readOnly: true,
    linkage: internal ? "internal" : "shared",
  });
}

/** The C++ runtime has the descriptors of the fundamental types, and of plain pointers to them. */
function isInRuntime(type: Type): boolean {
  const plain = type.kind === "pointer" && type !== nullptrType && (type.target.qualifiers & ~CONST) === 0;
  const core = plain ? type.target.unqualified : type;
  return (
    core === nullptrType ||
    core.kind === "void" ||
    core.kind === "float" ||
    (core.kind === "integer" && !core.enumeration)
  );
}

/** Which of the runtime's classes a descriptor has, and its words after the name. */
function describe(sema: Sema, type: Type, span: Span): [kind: string, words: Constant[]] {
  const descriptor = (other: Type): Constant => addressWord(typeInfoVariable(sema, other.unqualified, span));
  if (type.kind === "pointer")
    return ["pointer", [numberWord(type.target.qualifiers & ~ATOMIC), descriptor(type.target)]];
  const { owner, member } = asMemberPointer(type) ?? {};
  if (owner && member)
    return ["pointer_to_member", [numberWord(member.qualifiers), descriptor(member), descriptor(owner)]];
  const info = classOf(type);
  if (!info) return [type.kind === "integer" ? "enum" : type.kind === "complex" ? "fundamental" : type.kind, []];
  const { bases, hidden } = info;
  if (bases.length === 0) return ["class", []];
  if (bases.length === 1 && bases[0].offset === 0 && !bases[0].virtual && !hidden.has(bases[0].type))
    return ["si_class", [descriptor(bases[0].type)]];
  const listed = bases.flatMap(({ type, offset, virtual }) => {
    const place = virtual ? 256 * 8 * virtualBaseWord(info, type) + VIRTUAL_BASE : 256 * offset;
    return [descriptor(type), numberWord(place + (hidden.has(type) ? 0 : PUBLIC_BASE))];
  });
  const flags = MAY_REPEAT_BASES + (info.virtualBases.length > 0 ? MAY_SHARE_BASES : 0);
  return ["vmi_class", [numberWord(bases.length * 2 ** 32 + flags), ...listed]];
}

export function typeInfoVariable(sema: Sema, described: Type, use: Span): Variable {
  // It has the visibility of the place where it is said to be.
  const span = (described.kind === "record" && described.record.span) || use;
  const { name, internal } = mangleType(sema, described);
  if (isInRuntime(described))
    return Object.assign(generatedVariable(sema, `_ZTI${name}`, voidPointerType, span), { readOnly: true });
  return generatedTable(sema, `_ZTI${name}`, internal, span, () => {
    // A name that starts with a star is compared by its address.
    const bytes = `${internal ? "*" : ""}${name}\0`;
    const type = arrayOf(sema.types.char, bytes.length);
    const data = [{ offset: 0, type, value: { kind: "bytes", bytes } }];
    const text = generatedVariable(sema, `_ZTS${name}`, type, span, (variable) =>
      Object.assign(variable, { data, readOnly: true, linkage: internal ? "internal" : "shared" }),
    );
    const [kind, words] = describe(sema, described, span);
    const own = `__${kind}_type_info`;
    const table = generatedVariable(sema, `_ZTVN10__cxxabiv1${own.length}${own}E`, voidPointerType, span);
    return [addressWord(table, 16), addressWord(text), ...words];
  });
}

export function typeInfo(sema: Sema, type: Type, span: Span): Expr {
  return addressOf(variableExpr(typeInfoVariable(sema, type, span), span));
}

export function typeidOperator(sema: Sema, node: SyntaxNode): Expr {
  const result = standardEntity(sema, "type_info");
  if (result?.kind !== "type")
    return sema.incomplete ? unknownExpr(node) : sema.mistyped(node, "'typeid' needs <typeinfo>");
  const written = node.field("operand")!;
  const subject = sema.withoutEvaluating(() => typeOrExpression(sema, written));
  const isExpr = "category" in subject;
  const type = referent(isExpr ? subject.type : subject).unqualified;
  if (involvesUnknown(type) || (type.kind === "record" && !hasLayout(sema, type, node))) return unknownExpr(node);
  const pointer = pointerTo(qualify(result.type, CONST));
  if (!isExpr || subject.category === "prvalue" || !classOf(type)?.isPolymorphic)
    return dereference(convert(typeInfo(sema, type, node), pointer), node);
  const object = expression(sema, written);
  return dereference(
    holding(addressOf(object), (held) => {
      const found = tableWord(held, WORDS.typeInfo, pointer);
      if (object.kind !== "dereference") return found;
      return choice(
        convert(held, boolType),
        found,
        sequence(callWithoutReturn(sema, "__cxa_bad_typeid", [], node), found),
        node,
      );
    }),
    node,
  );
}
