/** The descriptors of types that `typeid`, `dynamic_cast` and `catch` read, as the Itanium ABI lays them out. */
import type { Span } from "../../../../source/text.ts";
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
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { typeOrExpression } from "../../declarations/declarators.ts";
import { expression } from "../../expressions/expressions.ts";
import { choice, holding, sequence } from "../../expressions/operators.ts";
import { hasLayout } from "../../expressions/queries.ts";
import { involvesUnknown, type Sema } from "../../sema.ts";
import { classOf } from "../entities.ts";
import {
  addressWord,
  callWithoutReturn,
  defineReadOnly,
  fillTable,
  generatedTable,
  generatedVariable,
  numberWord,
} from "../generated.ts";
import { mangleType } from "../mangle.ts";
import { standardEntity } from "../scopes.ts";
import { tableWord } from "./bases.ts";
import { asMemberPointer } from "./member-pointer-types.ts";
import { virtualBaseWord, WORDS } from "./table-layout.ts";

const VIRTUAL_BASE = 1;
const PUBLIC_BASE = 2;
const MAY_REPEAT_BASES = 1;
const MAY_SHARE_BASES = 2;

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

/** Returns which of the runtime's `type_info` classes describes a type, and the words that follow the name. */
function describe(sema: Sema, type: Type, span: Span): [kind: string, words: Constant[]] {
  const descriptor = (other: Type): Constant => addressWord(typeInfoVariable(sema, other.unqualified, span));
  if (isInRuntime(type) && (type.kind !== "pointer" || type === nullptrType)) return ["fundamental", []];
  if (type.kind === "pointer")
    return ["pointer", [numberWord(type.target.qualifiers & ~ATOMIC), descriptor(type.target)]];
  const { owner, member } = asMemberPointer(type) ?? {};
  if (owner && member)
    return ["pointer_to_member", [numberWord(member.qualifiers), descriptor(member), descriptor(owner)]];
  const info = classOf(type);
  if (type.kind === "integer") return ["enum", []];
  if (!info) return [type.kind === "complex" ? "fundamental" : type.kind, []];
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

function descriptorWords(sema: Sema, described: Type, span: Span): Constant[] {
  const { name, internal } = mangleType(sema, described);
  // A name that starts with a star is compared by its address.
  const bytes = `${internal ? "*" : ""}${name}\0`;
  const type = arrayOf(sema.types.char, bytes.length);
  const data = [{ offset: 0, type, value: { kind: "bytes", bytes } }] as const;
  const text = generatedVariable(sema, `_ZTS${name}`, type, span, (variable) =>
    defineReadOnly(variable, internal, data),
  );
  const [kind, words] = describe(sema, described, span);
  const own = `__${kind}_type_info`;
  const table = generatedVariable(sema, `_ZTVN10__cxxabiv1${own.length}${own}E`, voidPointerType, span);
  // A device gets its own copy only of a constant that leads to no variable.
  table.readOnly = true;
  return [addressWord(table, 16), addressWord(text), ...words];
}

export function typeInfoVariable(sema: Sema, described: Type, use: Span): Variable {
  // A symbol's visibility depends on its span, so a class's descriptor takes the span of the class.
  const span = (described.kind === "record" && described.record.span) || use;
  const { name, internal } = mangleType(sema, described);
  if (!isInRuntime(described))
    return generatedTable(sema, `_ZTI${name}`, internal, span, () => descriptorWords(sema, described, span));
  // It has its true size, so that a compute construct does not take it for a pointer and copy one word.
  const words = arrayOf(voidPointerType, described.kind === "pointer" && described !== nullptrType ? 4 : 2);
  const variable = generatedVariable(sema, `_ZTI${name}`, words, span);
  variable.readOnly = true;
  return variable;
}

/** A device has no C++ runtime, so a file with directives defines the runtime's descriptors that `typeid` names. */
function defineForDevice(sema: Sema, described: Type, span: Span): void {
  const variable = typeInfoVariable(sema, described, span);
  if (sema.directivesRead.size === 0 || variable.data) return;
  fillTable(variable, false, descriptorWords(sema, described, span));
  if (described.kind === "pointer" && described !== nullptrType)
    defineForDevice(sema, described.target.unqualified, span);
}

export function typeInfo(sema: Sema, type: Type, span: Span): Expr {
  return addressOf(variableExpr(typeInfoVariable(sema, type, span), span));
}

export function typeidOperator(sema: Sema, node: Cpp.KeywordOperation): Expr {
  const result = standardEntity(sema, "type_info");
  if (result?.kind !== "type")
    return sema.incomplete ? unknownExpr(node) : sema.mistyped(node, "'typeid' needs <typeinfo>");
  const written = node.field("operand");
  const subject = sema.withoutEvaluating(() => typeOrExpression(sema, written));
  const isExpr = "category" in subject;
  const type = referent(isExpr ? subject.type : subject).unqualified;
  if (involvesUnknown(type) || (type.kind === "record" && !hasLayout(sema, type, node))) return unknownExpr(node);
  const pointer = pointerTo(qualify(result.type, CONST));
  if (isInRuntime(type)) sema.cppState.atEnd.push(() => defineForDevice(sema, type, node));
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
