/** Constants, which are ops in MLIR and operands in LLVM IR. */
import * as arith from "../dialects/arith.ts";
import * as llvm from "../dialects/llvm/index.ts";
import { DenseElementsAttr, FloatAttr, IntegerAttr, StringAttr } from "../ir/attributes.ts";
import type { Attribute, Type } from "../ir/entity.ts";
import { quote } from "../ir/literals.ts";
import type { Block, Operation, Value } from "../ir/operation.ts";
import { f32, f80, FloatType, i1, VectorType, widthOf } from "../ir/types.ts";
import { known } from "../source/invariant.ts";
import { identifier, lengthOf, noSuch, type Types } from "./types.ts";

const double = new Float64Array(1);
const doubleBits = new BigUint64Array(double.buffer);

/** Converts the bits of a double to a format with 15 bits of exponent, which holds its value exactly. */
function widened(bits: bigint, type: Type): bigint {
  const stored = (bits >> 52n) & 0x7ffn;
  const fraction = BigInt.asUintN(52, bits);
  const shift = stored === 0n && fraction !== 0n ? BigInt(53 - fraction.toString(2).length) : 0n;
  const significand = stored === 0n ? fraction << shift : fraction | (1n << 52n);
  const finiteExponent = significand === 0n ? 0n : (stored || 1n) - shift + 15360n;
  const exponent = stored === 0x7ffn ? 0x7fffn : finiteExponent;
  const head = ((bits >> 63n) << 15n) | exponent;
  return type === f80
    ? (head << 64n) | (significand << 11n)
    : (head << 112n) | (BigInt.asUintN(52, significand) << 60n);
}

/** An aggregate constant in which each element that `parts` does not list is `rest`. */
interface Assembled {
  readonly rest: string;
  readonly parts: Map<number, Constant>;
}

type Constant = string | Assembled;

const UNIFORM = ["zeroinitializer", "undef", "poison"];

export const tagLabel = (tag: number): string => `tag${tag}`;

export class Constants {
  constructor(private readonly types: Types) {}

  /** Returns the text of a constant op, or undefined if the op is an instruction. */
  of(op: Operation): string | undefined {
    if (op.is(arith.ConstantOp) || op.is(llvm.ConstantOp)) return this.attribute(op.fields.value, op.result.type);
    if (op.is(llvm.AddressOfOp)) return `@${identifier(op.fields.global_name)}`;
    if (op.is(llvm.ZeroOp)) return op.result.type.is(llvm.PointerType) ? "null" : "zeroinitializer";
    if (op.is(llvm.UndefOp)) return "undef";
    if (op.is(llvm.PoisonOp)) return "poison";
    if (!op.is(llvm.BlockAddressOp)) return undefined;
    const { function: name, tag } = op.fields.block_addr;
    return `blockaddress(@${identifier(name)}, %${tagLabel(tag)})`;
  }

  attribute(value: Attribute, type: Type): string {
    if (value.is(IntegerAttr)) return type === i1 ? String(value.params.value !== 0n) : String(value.params.value);
    if (value.is(FloatAttr)) return this.float(value.params.value, type);
    if (value.is(llvm.ZeroAttr)) return "zeroinitializer";
    if (value.is(StringAttr)) return `c${quote(value.params)}`;
    const { literal } = value.as(DenseElementsAttr) ?? noSuch(`constant of kind '${value.kind.name}'`);
    return this.dense(literal.matchAll(/[^\s,[\]]+/g), type);
  }

  /** Returns the text of the constant that the region of a global or an alias returns. */
  initializer(block: Block): string {
    const values = new Map<Value, Constant>();
    const constantOf = (value: Value): Constant => known(values.get(value), "an operand of a constant");
    const text = (value: Value): string => this.write(constantOf(value), value.type);
    // Inserting changes a constant, so one that has another use is copied.
    const take = (value: Value): Constant =>
      value.firstUse?.next ? structuredClone(constantOf(value)) : constantOf(value);
    for (let op = block.first; op?.next; op = op.next) {
      if (op.is(llvm.InsertValueOp)) {
        const { container, value, position } = op.fields;
        values.set(op.result, inserted(take(container), position, take(value)));
      } else {
        values.set(
          op.result,
          this.of(op) ?? this.expression(op, (value) => `${this.types.of(value.type)} ${text(value)}`),
        );
      }
    }
    return text(block.lastOp.operands[0]);
  }

  private expression(op: Operation, typed: (value: Value) => string): string {
    if (op.is(llvm.GepOp))
      return `getelementptr ${flagsOfGep(op.fields)}(${operandsOfGep(op.fields, this.types, typed)})`;
    const cast = (["bitcast", "addrspacecast", "ptrtoint", "inttoptr"] as const).find(
      (name) => op.name === llvm.casts[name].name,
    );
    return `${cast ?? noSuch(`constant '${op.name}'`)} (${typed(op.operands[0])} to ${this.types.of(op.result.type)})`;
  }

  /** Writes a float. A value that is a string holds either the bits in hexadecimal or decimal digits. */
  private float(value: number | string, type: Type): string {
    const width = widthOf(type);
    const cast = (bits: bigint): string => `bitcast (i${width} ${bits} to ${this.types.of(type)})`;
    if (typeof value === "string" && value.startsWith("0x")) return cast(BigInt(value));
    const number = type === f32 ? Math.fround(Number(value)) : Number(value);
    double[0] = number;
    const bits = Number.isNaN(number) ? 0x7ff8n << 48n : doubleBits[0];
    return width > 64 ? cast(widened(bits, type)) : `0x${bits.toString(16).toUpperCase().padStart(16, "0")}`;
  }

  private dense(items: Iterator<RegExpMatchArray, undefined>, type: Type): string {
    const element = llvm.memberType(type, [0]) ?? type.as(VectorType)?.element;
    if (element) return this.aggregate(type, () => this.dense(items, element));
    if (type.is(llvm.ArrayType)) return "zeroinitializer";
    const [item] = known(items.next().value, "an element of a dense constant");
    return type.is(FloatType) ? this.float(item, type) : item;
  }

  private write(constant: Constant, type: Type): string {
    if (typeof constant === "string") return constant;
    return this.aggregate(type, (at, part) => this.write(constant.parts.get(at) ?? constant.rest, part));
  }

  private aggregate(type: Type, partAt: (at: number, type: Type) => string): string {
    const item = (part: Type, at: number): string => `${this.types.of(part)} ${partAt(at, part)}`;
    const struct = type.as(llvm.StructType);
    if (struct) {
      const members = known(struct.members, "the body of a constant's struct").map(item).join(", ");
      return struct.packed ? `<{ ${members} }>` : `{ ${members} }`;
    }
    const repeated = (count: number, element: Type): string =>
      Array.from({ length: count }, (_, at) => item(element, at)).join(", ");
    if (type.is(VectorType)) return `<${repeated(lengthOf(type.params), type.params.element)}>`;
    const { count, element } = type.cast(llvm.ArrayType);
    return `[${repeated(count, element)}]`;
  }
}

/** Returns `whole` with `part` at a position. It changes `whole` in place if that is already assembled. */
function inserted(whole: Constant, [first, ...rest]: readonly bigint[], part: Constant): Constant {
  if (first === undefined) return part;
  if (typeof whole === "string" && !UNIFORM.includes(whole)) noSuch("way to change a part of this constant");
  const assembled = typeof whole === "string" ? { rest: whole, parts: new Map<number, Constant>() } : whole;
  assembled.parts.set(Number(first), inserted(assembled.parts.get(Number(first)) ?? assembled.rest, rest, part));
  return assembled;
}

type Gep = Parameters<typeof llvm.indicesOf>[0] & { base: Value; elem_type: Type; noWrapFlags: readonly string[] };

export const words = (list: readonly string[]): string => (list.length === 0 ? "" : `${list.join(" ")} `);
export const flagsOfGep = ({ noWrapFlags }: Gep): string => words(noWrapFlags);

export function operandsOfGep(fields: Gep, types: Types, typed: (value: Value) => string): string {
  let text = `${types.of(fields.elem_type)}, ${typed(fields.base)}`;
  let current: Type | undefined;
  for (const index of llvm.indicesOf(fields)) {
    // A member's number must be an `i32`.
    const member = typeof index !== "number" && current?.is(llvm.StructType) ? index.constant : undefined;
    const number = typeof index === "number" ? index : member;
    text += typeof index === "number" || member !== undefined ? `, i32 ${number}` : `, ${typed(index)}`;
    current = current
      ? (current.as(llvm.ArrayType)?.element ?? llvm.memberType(current, [number ?? 0]))
      : fields.elem_type;
  }
  return text;
}
