/** The specifiers that begin a declaration: its base type, storage class and attributes. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { TargetTypes } from "../../model/target-types.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { hasBody } from "../../syntax/declarators.ts";
import { hasKind, typed } from "../../syntax/kinds.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { truthOf } from "../expressions/conversions.ts";
import { fullExpression } from "../expressions/expressions.ts";
import { namedType } from "../expressions/names.ts";
import type { Sema } from "../sema.ts";
import { addAttributes, NO_ATTRIBUTES, type Attributes } from "./attributes.ts";

export const TYPEDEF = 1;
export const EXTERN = 2;
export const STATIC = 4;
const AUTO = 8;
export const REGISTER = 16;
export const THREAD = 32;
export const INLINE = 64;
export const NORETURN = 128;
export const CONSTEXPR = 256;
export const VIRTUAL = 512;
export const EXPLICIT = 1024;
export const FRIEND = 2048;
export const MUTABLE = 4096;
export const CONSTEVAL = 8192;
const STORAGE_CLASSES = TYPEDEF | EXTERN | STATIC | AUTO | REGISTER;

const FLAGS = new Map(
  Object.entries({
    ...{ typedef: TYPEDEF, extern: EXTERN, static: STATIC, auto: AUTO, register: REGISTER },
    ...{ _Thread_local: THREAD, __thread: THREAD, _Noreturn: NORETURN },
    ...{ inline: INLINE, __inline: INLINE, __inline__: INLINE },
    ...{
      thread_local: THREAD,
      constexpr: CONSTEXPR,
      __constexpr: CONSTEXPR,
      consteval: CONSTEXPR | CONSTEVAL,
      constinit: 0,
      virtual: VIRTUAL,
      friend: FRIEND,
      mutable: MUTABLE,
    },
  }),
);

/** The placeholder `auto`, which stands for the type of the initializer. */
export const autoType = types.newType<types.UnknownType>({ kind: "unknown" });

/**
 * Each key lists a type's keywords in alphabetical order, without a redundant `int`. A string value names a type
 * that depends on the target.
 */
const PRIMITIVES = new Map<string, Type | keyof TargetTypes>(
  Object.entries<Type | keyof TargetTypes>({
    ...{ void: types.voidType, _Bool: types.boolType, __auto_type: autoType },
    ...{
      bool: types.boolType,
      auto: autoType,
      wchar_t: "wchar",
      char8_t: types.char8Type,
      char16_t: types.char16Type,
      char32_t: types.char32Type,
    },
    ...{ char: "char", "char signed": types.signedCharType, "char unsigned": types.unsignedCharType },
    ...{ short: types.shortType, "short signed": types.shortType, "short unsigned": types.unsignedShortType },
    ...{ int: types.intType, signed: types.intType, unsigned: types.unsignedType },
    ...{ long: types.longType, "long signed": types.longType, "long unsigned": types.unsignedLongType },
    ...{ "long long": types.longLongType, "long long signed": types.longLongType },
    ...{ "long long unsigned": types.unsignedLongLongType, "__int128 unsigned": types.unsignedInt128Type },
    ...{ __int128: types.int128Type, "__int128 signed": types.int128Type },
    ...{ float: types.floatType, double: types.doubleType, "double long": "longDouble" },
  }),
);

export interface Specifiers {
  readonly type: Type;
  /** A set of `TYPEDEF`, `EXTERN` and the rest. */
  readonly flags: number;
  readonly attributes: Attributes;
  /** False if no type is given, so that it is `int`. */
  readonly typed: boolean;
}

export function qualifierOf({ text }: SyntaxNode): number {
  if (text.includes("const")) return types.CONST;
  if (text.includes("volatile")) return types.VOLATILE;
  return text.includes("restrict") ? types.RESTRICT : types.ATOMIC;
}

function primitiveType(sema: Sema, words: readonly string[]): Type | undefined {
  const found = primitiveNamed(words);
  return typeof found === "string" ? sema.types[found] : found;
}

function primitiveNamed(words: readonly string[]): Type | keyof TargetTypes | undefined {
  const single = words.length === 1 && PRIMITIVES.get(words[0]);
  if (single) return single;
  const key = words
    .map((word) => (word.startsWith("__signed") ? "signed" : word))
    .sort()
    .join(" ");
  return PRIMITIVES.get(/^int( (short|long|signed|unsigned))+$/.test(key) ? key.slice("int ".length) : key);
}

function typeSpecifier(
  sema: Sema,
  node: Syntax.Node,
  trailing: readonly Syntax.AttributeSpecifier[],
  alone: boolean,
): Type | undefined {
  switch (node.kind) {
    case "record_specifier":
      return (sema.cpp ? sema.cpp.classSpecifier : sema.recursion.recordSpecifier)(sema, node, trailing, alone);
    case "enum_specifier":
      return (sema.cpp ? sema.cpp.cppEnumSpecifier : sema.recursion.enumSpecifier)(sema, node, trailing);
    case "atomic_specifier":
      return types.qualify(sema.recursion.typeName(sema, node.first), types.ATOMIC);
    case "typeof_specifier": {
      const subject = sema.withoutEvaluating(() => sema.recursion.typeOrExpression(sema, node.field("operand")));
      const type = "category" in subject ? subject.type : subject;
      return node.text.startsWith("__typeof_unqual") ? type.unqualified : type;
    }
    case "identifier":
    case "qualified_name":
    case "template_id":
      if (node.role !== "type") return undefined;
      return sema.cpp ? sema.cpp.cppTypeSpecifier(sema, node) : namedType(sema, node);
    case "decltype":
    case "typename_specifier":
    case "type_trait":
      return sema.cpp?.cppTypeSpecifier(sema, node);
    default:
      return undefined;
  }
}

function conflict(sema: Sema, nodes: readonly SyntaxNode[], node: SyntaxNode): Type {
  const { source, end } = nodes.find((earlier) => earlier.end <= node.start && hasBody(earlier)) ?? node;
  if (end === node.end) return sema.mistyped(node, "these specifiers do not make a type").type;
  sema.error("syntax", { source, start: end - 1, end }, "expected ';' after this definition");
  return types.unknownType;
}

function isExplicit(sema: Sema, node: Syntax.ExplicitSpecifier): boolean {
  const condition = node.field("condition");
  if (!condition) return true;
  const truth = sema.withoutEvaluating(() => truthOf(sema, fullExpression(sema, condition)));
  return requireInteger(sema, truth, "the condition of 'explicit'") === 1n;
}

/** Returns the attributes directly after the closing brace of the specifier at an index. They belong to its type. */
function attributesAfterBody(nodes: readonly SyntaxNode[], at: number): Syntax.AttributeSpecifier[] {
  const found: Syntax.AttributeSpecifier[] = [];
  let next = nodes.at(at + 1);
  while (hasKind(next, "attribute_specifier") && hasBody(nodes[at])) {
    found.push(next);
    next = nodes.at(at + 1 + found.length);
  }
  return found;
}

/** Reads the specifiers among a declaration's children. `alone` says that the declaration has no declarator. */
export function readSpecifiers(sema: Sema, nodes: readonly SyntaxNode[], alone = false): Specifiers {
  const words: string[] = [];
  let type: Type | undefined;
  let [flags, qualifiers, complex] = [0, 0, false];
  let attributes = NO_ATTRIBUTES;
  let last = nodes[0];

  for (let at = 0; at < nodes.length; at++) {
    const node = typed(nodes[at]);
    if (node.kind === "init_declarator" || node.role === "declarator" || node.role === "default") break;
    if (node.kind === "primitive_type") {
      words.push(node.text);
      last = node;
    } else if (node.kind === "type_qualifier") qualifiers |= qualifierOf(node);
    else if (node.kind === "complex_specifier") complex = true;
    else if (node.kind === "explicit_specifier") flags |= isExplicit(sema, node) ? EXPLICIT : 0;
    else if (node.kind === "storage_class_specifier") {
      const flag = FLAGS.get(node.text) ?? 0;
      // In C23, `auto` may stand with another storage class.
      const classes = sema.isC23 ? STORAGE_CLASSES & ~AUTO : STORAGE_CLASSES;
      if (flag & classes && flags & classes & ~flag)
        sema.error("syntax", node, "a declaration may have only one storage class");
      else flags |= flag;
    } else {
      const trailing = attributesAfterBody(nodes, at);
      at += trailing.length;
      const named = typeSpecifier(sema, node, trailing, alone);
      if (named) type = type ? conflict(sema, nodes, node) : named;
      else attributes = addAttributes(sema, node, attributes);
    }
  }

  if (words.length > 0) type = (type ? undefined : primitiveType(sema, words)) ?? conflict(sema, nodes, last);
  if (flags & AUTO && sema.isC23 && !complex) type ??= autoType;
  if (complex && type?.kind !== "unknown") {
    const element = type?.unqualified ?? types.doubleType;
    type =
      element.kind === "float" || element.kind === "integer" ? types.complexOf(element) : conflict(sema, nodes, last);
  }
  return { type: types.qualify(type ?? types.intType, qualifiers), flags, attributes, typed: type !== undefined };
}
