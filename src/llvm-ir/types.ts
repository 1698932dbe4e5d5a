/** The types of one module, as LLVM writes them. */
import * as llvm from "../dialects/llvm/index.ts";
import type { Type } from "../ir/entity.ts";
import { quote } from "../ir/literals.ts";
import { typeText } from "../ir/print/entities.ts";
import { FloatType, index, IntegerType, VectorType, type Shaped } from "../ir/types.ts";
import { known } from "../source/invariant.ts";
import { Interned } from "../source/maps.ts";

const floatNames: Partial<Record<string, string>> = {
  f16: "half",
  bf16: "bfloat",
  f32: "float",
  f64: "double",
  f80: "x86_fp80",
  f128: "fp128",
};

/** Returns a name as it is written after `@`, `%` or `$`. */
export function identifier(name: string): string {
  return /^[A-Za-z_.$][\w.$]*$/.test(name) ? name : quote(name);
}

/** Lowering leaves only what LLVM has, so anything else is our own fault. */
export function noSuch(what: string): never {
  throw new Error(`LLVM IR has no ${what}`);
}

export function lengthOf(vector: Shaped): number {
  return known(vector.shape, "a vector's shape")[0];
}

export class Types {
  /** A line for each named struct. */
  readonly definitions: string[] = [];
  private readonly texts = new Interned((type: Type) => this.write(type));
  private readonly names = new Set<string>();

  of(type: Type): string {
    return this.texts.of(type);
  }

  /** Returns the text that stands for a type in the name of an overloaded intrinsic. */
  suffix(type: Type): string {
    if (type.is(llvm.PointerType)) return `p${type.params}`;
    const vector = type.as(VectorType);
    if (vector) return `v${lengthOf(vector)}${this.suffix(vector.element)}`;
    return type.as(FloatType) ?? this.of(type);
  }

  private write(type: Type): string {
    if (type === index) return "i64";
    if (type === llvm.voidType) return "void";
    if (type.is(IntegerType)) return `i${type.params.width}`;
    if (type.is(FloatType)) return floatNames[type.params] ?? noSuch(`type ${type.params}`);
    if (type.is(llvm.PointerType)) return type.params === 0 ? "ptr" : `ptr addrspace(${type.params})`;
    if (type.is(llvm.ArrayType)) return `[${type.params.count} x ${this.of(type.params.element)}]`;
    if (type.is(VectorType)) return `<${lengthOf(type.params)} x ${this.of(type.params.element)}>`;
    if (type.is(llvm.StructType)) return this.struct(type.params);
    const { result, inputs, variadic } = type.as(llvm.FunctionType) ?? noSuch(`type ${typeText(type)}`);
    return `${this.of(result)} (${[...inputs.map((input) => this.of(input)), ...(variadic ? ["..."] : [])].join(", ")})`;
  }

  private struct({ name, packed, members }: llvm.Struct): string {
    const list = members && `{ ${members.map((member) => this.of(member)).join(", ")} }`;
    const body = list && packed ? `<${list}>` : (list ?? "opaque");
    if (name === undefined) return body;
    const unique = this.names.has(name) ? `${name}#${this.names.size}` : name;
    this.names.add(unique);
    this.definitions.push(`%${identifier(unique)} = type ${body}`);
    return `%${identifier(unique)}`;
  }
}
