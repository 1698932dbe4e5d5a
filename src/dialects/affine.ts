/** The ops of the `affine` dialect that compute an index. Their maps are kept as they are written. */
/* eslint-disable @typescript-eslint/explicit-function-return-type -- an op's type is derived from its declaration */
import { defineOp, variadic } from "../ir/definition.ts";
import type { Attribute } from "../ir/entity.ts";
import { EntityWriter } from "../ir/print/entities.ts";
import { anyAttribute } from "../ir/properties.ts";
import { index } from "../ir/types.ts";

/** Returns the numbers of a map's dimensions and symbols, or undefined if the attribute is not a map. */
function countsOf(map: Attribute): [dimensions: number, symbols: number] | undefined {
  const writer = new EntityWriter();
  const text = writer.attribute(map) + writer.aliasDeclarations;
  const [whole, dimensions, symbols = ""] = /affine_map<\s*\(([^)]*)\)\s*(?:\[([^\]]*)\])?/.exec(text) ?? [];
  const count = (names: string): number => names.match(/[^\s,]+/g)?.length ?? 0;
  return whole === undefined ? undefined : [count(dimensions), count(symbols)];
}

const applying = (name: string, summary: string) =>
  defineOp(`affine.${name}`, {
    summary,
    operands: { mapOperands: variadic(index) },
    properties: { map: anyAttribute },
    results: { result: index },
    traits: ["pure"],
    format: "custom(applied) attr-dict",
    custom: {
      applied: {
        fields: ["map", "mapOperands"],
        print({ fields: { map, mapOperands } }, printer) {
          const [dimensions] = countsOf(map) ?? [mapOperands.length];
          const symbols = printer.values(mapOperands.slice(dimensions));
          return `${printer.attribute(map)}(${printer.values(mapOperands.slice(0, dimensions))})${symbols && `[${symbols}]`}`;
        },
        parse(parser, { fields }) {
          const map = parser.attribute();
          const dimensions = parser.between("(", ")", () => parser.values());
          const mapOperands = [
            ...dimensions,
            ...(parser.at("[") ? parser.between("[", "]", () => parser.values()) : []),
          ];
          if (countsOf(map)?.[0] !== dimensions.length) parser.fail("expected a value for each dimension of a map");
          parser.typed(
            mapOperands,
            mapOperands.map(() => index),
          );
          Object.assign(fields, { map, mapOperands });
        },
      },
    },
    verify({ fields: { map, mapOperands } }, report) {
      const [dimensions, symbols] = countsOf(map) ?? [NaN, NaN];
      if (mapOperands.length === dimensions + symbols) return;
      report("operand count and affine map dimension and symbol count must match");
    },
  });

export const ApplyOp = applying("apply", "The value of a map.");
export const MinOp = applying("min", "The least of a map's values.");
export const MaxOp = applying("max", "The greatest of a map's values.");
