/** The fields and syntax of clauses that several acc ops have. */
import { intOrIndex, optional, variadic, type CustomSyntax, type Fields } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { arrayOf, bool, denseInt32s } from "../../ir/properties.ts";
import { i1 } from "../../ir/types.ts";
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
export function typed(keyword: string, field: string): string {
  return `${keyword}($${field} : type($${field}))`;
}

/** The format of a clause with syntax of its own, straight after its keyword. */
export function own(keyword: string): string {
  return `${keyword}~custom(${keyword})`;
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
      const values = [(fields[operands] as Value | Value[] | undefined) ?? []].flat();
      return values.length > 0 ? `(${printer.typedValues(values)})` : "";
    },
    parse(parser, { fields }) {
      const read = (): Value | Value[] => (several ? parser.typedValues() : parser.typedValue());
      Object.assign(fields, parser.at("(") ? { [operands]: parser.between("(", ")", read) } : { [flag]: true });
    },
  };
}
