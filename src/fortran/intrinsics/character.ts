/** The functions on character values. */
import { asText, characterType, constantLength, integerValue } from "../model/index.ts";
import { chargeFor } from "../semantics/constants/budget.ts";
import { compareValues, integer, text } from "../semantics/constants/index.ts";
import { defaultLogical, elemental, integerOfKind, kindOf, likeFirst, ofKind } from "./definition.ts";
import type { Definition, Definitions } from "./definition.ts";

/** A longer result of `repeat` is made by the program, unless a constant is needed. */
const FOLD_LIMIT = 4096;

function trimmed(value: string): string {
  let end = value.length;
  while (value[end - 1] === " ") end--;
  return value.slice(0, end);
}

function search(isWanted: (inSet: boolean) => boolean): Definition {
  return elemental(
    "string:c set:c= back?:l kind?",
    integerOfKind,
    ([string, set, back]: [string, string, boolean?]) => {
      const test = (each: string): boolean => isWanted(set.includes(each));
      return BigInt((back ? [...string].findLastIndex(test) : [...string].findIndex(test)) + 1);
    },
  );
}

function lexical(test: (order: number) => boolean): Definition {
  return elemental("string_a:c string_b:c=", defaultLogical, ([a, b]: string[]) => test(compareValues(a, b)));
}

function codes(): Definitions {
  const toCode = elemental("c:c kind?", integerOfKind, ([c]: string[]) =>
    c.length > 0 ? BigInt(c.charCodeAt(0)) : undefined,
  );
  const fromCode = elemental("i:i kind?", ofKind("character"), ([i]: bigint[], _, type) => {
    if ("kind" in type && type.kind === 1) return String.fromCharCode(Number(i & 255n));
    return i < 0x10000 ? String.fromCharCode(Number(i)) : undefined;
  });
  return { ichar: toCode, iachar: toCode, char: fromCode, achar: fromCode };
}

export const character = (): Definitions => ({
  ...codes(),
  adjustl: elemental("string:c", likeFirst, ([string]: string[]) => string.replace(/^ +/, "")),
  adjustr: elemental("string:c", likeFirst, ([string]: string[]) => trimmed(string).padStart(string.length)),
  len_trim: elemental("string:c kind?", integerOfKind, ([string]: string[]) => BigInt(trimmed(string).length)),
  index: elemental(
    "string:c substring:c= back?:l kind?",
    integerOfKind,
    ([string, part, back]: [string, string, boolean?]) =>
      BigInt((back ? string.lastIndexOf(part) : string.indexOf(part)) + 1),
  ),
  scan: search((inSet) => inSet),
  verify: search((inSet) => !inSet),
  lge: lexical((order) => order >= 0),
  lgt: lexical((order) => order > 0),
  lle: lexical((order) => order <= 0),
  llt: lexical((order) => order < 0),
  len: {
    parameters: "string:c kind?",
    type: integerOfKind,
    fold({ args }, { type, span }) {
      const length = constantLength(args[0].type);
      return length === undefined ? undefined : integer(length, span, type);
    },
  },
  new_line: {
    parameters: "a:c",
    type: ({ args }) => characterType(1, kindOf(args[0])),
    fold: ({ args, span }) => text("\n", span, kindOf(args[0])),
  },
  trim: {
    parameters: "string:c0",
    type: ({ args }) => characterType("*", kindOf(args[0])),
    fold: ({ args: [string], span }) =>
      string.kind === "constant" ? text(trimmed(asText(string.value)), span, kindOf(string)) : undefined,
  },
  repeat: {
    parameters: "string:c0 ncopies:i0",
    type: ({ args }) => characterType("*", kindOf(args[0])),
    fold({ args: [string, copies], span, scope }) {
      const count = integerValue(copies) ?? -1;
      if (string.kind !== "constant" || count < 0) return undefined;
      const value = asText(string.value);
      if (value.length * count > FOLD_LIMIT && !scope.analysis.constantWanted) return undefined;
      chargeFor("bytes", value.length * count, span);
      return text(value.repeat(count), span, kindOf(string));
    },
  },
});
