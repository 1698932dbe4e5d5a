/** The types of one module, as LLVM writes them. */
import * as llvm from "../dialects/llvm/index.ts";
import type { Type } from "../ir/entity.ts";
import { quote } from "../ir/literals.ts";
import { typeText } from "../ir/print/entities.ts";
import { FloatType, index, IntegerType, VectorType } from "../ir/types.ts";

const floatNames: Partial<Record<string, string>> = {
  f16: "half",
  bf16: "bfloat",
  f32: "float",
  f64: "double",
  f80: "x86_fp80",
  f128: "fp128",
};

/** What follows `@`, `%` or `$`. */
export function identifier(name: string): string {
  return /^[A-Za-z_.$][\w.$]*$/.test(name) ? name : quote(name);
}

/** Lowering leaves only what LLVM has, so anything else is our own fault. */
export function noSuch(what: string): never {
  throw new Error(`LLVM IR has no ${what}`);
}

export class Types {
  /** A line for each named struct. */
  readonly definitions: string[] = [];
  private readonly texts = new Map<Type, string>();
  private readonly names = new Set<string>();

  of(type: Type): string {
    let text = this.texts.get(type);
    if (text === undefined) this.texts.set(type, (text = this.write(type)));
    return text;
  }

  /** What stands for a type in the name of an overloaded intrinsic. */
  suffix(type: Type): string {
    if (type.is(llvm.PointerType)) return `p${type.params}`;
    const vector = type.as(VectorType);
    if (vector) return `v${vector.shape![0]}${this.suffix(vector.element)}`;
    return type.as(FloatType) ?? this.of(type);
  }

  private write(type: Type): string {
    if (type === index) return "i64";
    if (type === llvm.voidType) return "void";
    if (type.is(IntegerType)) return `i${type.params.width}`;
    if (type.is(FloatType)) return floatNames[type.params] ?? noSuch(`type ${type.params}`);
    if (type.is(llvm.PointerType)) return type.params === 0 ? "ptr" : `ptr addrspace(${type.params})`;
    if (type.is(llvm.ArrayType)) return `[${type.params.count} x ${this.of(type.params.element)}]`;
    if (type.is(VectorType)) return `<${type.params.shape![0]} x ${this.of(type.params.element)}>`;
    if (type.is(llvm.StructType)) return this.struct(type.params);
    const { result, inputs, variadic } = type.as(llvm.FunctionType) ?? noSuch(`type ${typeText(type)}`);
    return `${this.of(result)} (${[...inputs.map((input) => this.of(input)), ...(variadic ? ["..."] : [])].join(", ")})`;
  }

  private struct({ name, packed, members }: llvm.Struct): string {
    const list = members && `{ ${members.map((member) => this.of(member)).join(", ")} }`;
    const body = list === undefined ? "opaque" : packed ? `<${list}>` : list;
    if (name === undefined) return body;
    const unique = this.names.has(name) ? `${name}#${this.names.size}` : name;
    this.names.add(unique);
    this.definitions.push(`%${identifier(unique)} = type ${body}`);
    return `%${identifier(unique)}`;
  }
}
