/** Writes the types of C and C++ as LLVM's debug metadata. */
import { quote } from "../../ir/literals.ts";
import type { DebugNodes } from "../../source/debug.ts";
import { sizeOf } from "../model/layout.ts";
import type { Variable } from "../model/symbols.ts";
import type { ArrayType, Field, IntegerType, PointerType, RecordDefinition, Type } from "../model/types.ts";

const pointerTags = {
  pointer: "pointer_type",
  nullptr: "pointer_type",
  "lvalue-reference": "reference_type",
  "rvalue-reference": "rvalue_reference_type",
} satisfies Record<PointerType["form"], string>;

const recordTags = { struct: "structure_type", union: "union_type", class: "class_type" };

const named = (name: string | undefined): string => (name ? `name: ${quote(name)}, ` : "");

function encodingOf({ name, signed, size }: IntegerType): string {
  if (name === "bool") return "boolean";
  return (signed ? "signed" : "unsigned") + (size === 1 ? "_char" : "");
}

export class DebugTypes {
  constructor(
    private readonly nodes: DebugNodes,
    private readonly positions: ReadonlyMap<object, number>,
  ) {}

  of(qualified: Type): string {
    const type = qualified.kind === "array" ? qualified : qualified.unqualified;
    switch (type.kind) {
      case "void":
      case "unknown":
        return "null";
      case "integer":
        return this.integer(type);
      case "float":
        return this.basic(type.name, type.size, "float");
      case "complex":
        return this.basic(`complex ${type.element.name}`, sizeOf(type), "complex_float");
      case "pointer":
        return this.derived(pointerTags[type.form], type.target, "size: 64");
      case "array":
        return this.array(type);
      case "function": {
        const parts = [type.result, ...type.parameters].map((part) => this.of(part));
        return this.nodes.of(
          `!DISubroutineType(types: !{${[...parts, ...(type.variadic ? ["null"] : [])].join(", ")}})`,
        );
      }
      case "record":
        return this.nodes.lazily(type.record, (name) => this.record(type.record, name));
    }
  }

  private basic(name: string, size: number, encoding: string): string {
    return this.nodes.of(`!DIBasicType(${named(name)}size: ${8 * size}, encoding: DW_ATE_${encoding})`);
  }

  private derived(tag: string, base: Type, rest: string): string {
    return this.nodes.of(`!DIDerivedType(tag: DW_TAG_${tag}, baseType: ${this.of(base)}, ${rest})`);
  }

  private integer(type: IntegerType): string {
    const base = this.basic(type.name, type.size, encodingOf(type));
    if (!type.enumeration) return base;
    const { name, enumerators = [] } = type.enumeration;
    const elements = enumerators.map(
      ([each, value]) => `!DIEnumerator(${named(each)}value: ${value}, isUnsigned: ${value >= 0n && !type.signed})`,
    );
    const layout = `baseType: ${base}, size: ${8 * type.size}, elements: !{${elements.join(", ")}}`;
    return this.nodes.of(`!DICompositeType(tag: DW_TAG_enumeration_type, ${named(name)}${layout})`);
  }

  private array(type: ArrayType): string {
    const ranges: string[] = [];
    let element: Type = type;
    for (; element.kind === "array"; element = element.element)
      ranges.push(`!DISubrange(count: ${element.length ?? this.extent(element.extent) ?? -1})`);
    const elements = `elements: !{${ranges.join(", ")}}`;
    return this.nodes.of(`!DICompositeType(tag: DW_TAG_array_type, baseType: ${this.of(element)}, ${elements})`);
  }

  private extent(variable: Variable | undefined): string | undefined {
    const position = variable && this.positions.get(variable);
    return position === undefined ? undefined : this.nodes.local?.(position);
  }

  private record({ tag, name, complete, size, fields }: RecordDefinition, self: string): string {
    const members = fields.flatMap((field) => this.member(field, self) ?? []);
    const layout = complete ? `size: ${8 * size}, elements: !{${members.join(", ")}}` : "flags: DIFlagFwdDecl";
    return `distinct !DICompositeType(tag: DW_TAG_${recordTags[tag]}, ${named(name)}${layout})`;
  }

  private member({ name, type, offset, bits, base }: Field, owner: string): string | undefined {
    const place = `scope: ${owner}, offset: ${8 * offset + (bits?.start ?? 0)}`;
    if (base) return this.derived("inheritance", type, `${place}, flags: DIFlagPublic, extraData: i32 0`);
    if (!bits) return this.derived("member", type, named(name) + place);
    const field = `size: ${bits.width}, flags: DIFlagBitField, extraData: i64 ${8 * offset}`;
    return name && this.derived("member", type, `${named(name)}${place}, ${field}`);
  }
}
