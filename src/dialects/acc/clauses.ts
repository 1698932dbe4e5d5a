/** The fields and syntax of clauses that several acc ops have. */
import { intOrIndex, optional, variadic, type CustomSyntax, type Fields } from "../../ir/definition.ts";
import { valueIn, valuesIn } from "../../ir/fields.ts";
import type { Value } from "../../ir/operation.ts";
import { arrayOf, bool, denseInt32s, type Codec } from "../../ir/properties.ts";
import { i1, isPointerLike } from "../../ir/types.ts";
import { deviceList } from "./per-device.ts";
import { pointerOrMappable } from "./types.ts";

export const integers = variadic(intOrIndex);
export const variables = variadic(pointerOrMappable);
export const condition = optional(i1);
export const segments = optional(denseInt32s);

export const asyncProperties = { asyncOperandsDeviceType: deviceList, asyncOnly: deviceList };

export const queueOperands = { asyncOperands: integers, waitOperands: integers };
export const queueProperties = {
  ...asyncProperties,
  waitOperandsSegments: segments,
  waitOperandsDeviceType: deviceList,
  hasWaitDevnum: optional(arrayOf(bool)),
  waitOnly: deviceList,
};

/** The format of `keyword(%a, %b : t, u)`. */
export function typed(word: string, field: string): string {
  return `${word}($${field} : type($${field}))`;
}

/** The format of a clause with syntax of its own, straight after its keyword. */
export function own(word: string): string {
  return `${word}~custom(${word})`;
}

/** The format of `name(value)`, which is how LLVM's main branch writes most properties. */
export function named(property: string): string {
  return `${property}($${property})`;
}

/** The format of a flag that is written as its name. */
export function keyword(property: string): string {
  return `${property}$${property}`;
}

/** The end of most formats on LLVM's main branch: properties in any order, and then other attributes. */
export function trailing(...properties: string[]): string {
  return `${anyOrder(...properties)} prop-list attr-dict-with-keyword`;
}

/** A property that keeps its attribute's full form where a format names it. */
export function qualified<T>(codec: Codec<T>): Codec<T> {
  return { ...codec, inline: undefined };
}

export function anyOrder(...clauses: string[]): string {
  return `{{${clauses.join(" | ")}}}`;
}

export const IF = "if($ifCond)";
export const DATA_OPERANDS = typed("dataOperands", "dataClauseOperands");

/** A keyword that either has operands or sets a flag. */
export function operandsOrFlag(operands: string, flag: string, several: boolean): CustomSyntax<Fields> {
  return {
    fields: [operands, flag],
    print({ fields }, printer) {
      const values = valuesIn(fields, operands);
      return values.length > 0 ? `(${printer.typedValues(values)})` : "";
    },
    parse(parser, { fields }) {
      const read = (): Value | Value[] => (several ? parser.typedValues() : parser.typedValue());
      Object.assign(fields, parser.at("(") ? { [operands]: parser.between("(", ")", read) } : { [flag]: true });
    },
  };
}

/** `field(%a : type)`, with another keyword if the operand is a pointer. */
export function variableSyntax(field: string, ofPointer: string): CustomSyntax<Fields> {
  return {
    print({ fields }, printer) {
      const variable = valueIn(fields, field);
      return `${isPointerLike(variable.type) ? ofPointer : field}(${printer.typedValues([variable])})`;
    },
    parse(parser, { fields }) {
      parser.oneOf([ofPointer, field]);
      Object.assign(fields, { [field]: parser.between("(", ")", () => parser.typedValue()) });
    },
  };
}
