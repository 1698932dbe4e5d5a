/** The constants in gfortran's module files. Each is its form, its type, its rank, and then its value. */
import type { Span } from "../../../source/text.ts";
import type { DataEntity, Expr, Scalar, Type } from "../../model/index.ts";
import { fit, folded } from "../../semantics/constants/index.ts";
import { list, word, type Item, type List } from "./file.ts";

/** Thrown for what gfortran's code and ours would not agree on. Its message says what that is. */
export class Incompatible extends Error {}

export function integerOf(item: Item | undefined): number | undefined {
  const [form, , , value] = list(item);
  return form === "CONSTANT" ? Number(value) : undefined;
}

/** Reads a real such as `0.34@1`, which is a hexadecimal fraction times 16 to the power after the `@`. */
function realOf(text: string): number {
  const [, sign, digits, power] = /^(-?)0\.([\da-f]+)@(-?\d+)$/.exec(text) ?? [];
  if (digits === undefined) throw new Incompatible("a value that is not finite");
  const size = (Number(BigInt(`0x${digits}`)) / 16 ** digits.length) * 16 * 16 ** (Number(power) - 1);
  return sign ? -size : size;
}

function scalarOf([form, , , first, second]: List, type: Type, span: Span): Scalar {
  if (form === "STRUCTURE" && type.category === "derived") {
    return type.derived.components.map((component, at) => constantOf(list(list(first)[at])[0], component, span));
  }
  if (form !== "CONSTANT") throw new Incompatible("a value of this form");
  switch (type.category) {
    case "integer":
      return BigInt(word(first));
    case "real":
      return realOf(word(first));
    case "complex":
      return { re: realOf(word(first)), im: realOf(word(second)) };
    case "logical":
      return first !== "0";
    case "character":
      return fit(word(second), type);
    default:
      throw new Incompatible("a value of this type");
  }
}

/** Reads a constant, in the form of `DataEntity.initial`. */
export function constantOf(item: Item | undefined, { type, shape }: DataEntity, span: Span): Expr | undefined {
  const value = list(item);
  if (value.length === 0) return undefined;
  if (value[0] !== "ARRAY") return folded(type, [], [scalarOf(value, type, span)], span);
  const elements = list(value[3]).map((element) => scalarOf(list(list(element)[0]), type, span));
  return folded(type, shape, elements, span);
}
