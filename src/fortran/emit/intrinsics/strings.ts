/** The functions on strings, as inline loops. */
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import { characterOf } from "../../../hosts/fir/types.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { DYNAMIC, i64, index, integer } from "../../../ir/types.ts";
import { addressOf, boxCharOf, elementTypeOf, lengthOf } from "../entity.ts";
import {
  allocationOperands,
  declareTemporary,
  destroyAtEnd,
  makeTemporary,
  toValue,
  toVariable,
} from "../temporaries.ts";
import type { ScalarFunction, Scalars } from "./scalars.ts";

const BLANK = 32;

/** A string in memory, read and written as the codes of its characters at one-based positions. */
class Letters {
  readonly variable: Value;
  readonly length: Value;
  readonly kind: number;
  private readonly codes: Value;

  constructor(
    private readonly m: Scalars,
    string: Value,
  ) {
    this.variable = toVariable(m.cx, string);
    this.length = lengthOf(m.cx, this.variable);
    this.kind = characterOf(elementTypeOf(string)).kind;
    this.codes = m.as(fir.ref(fir.array([DYNAMIC], integer(8 * this.kind))), addressOf(m.cx, this.variable));
  }

  get(position: fir.Operand): Value {
    return fir.load(this.m.builder, this.address(position));
  }

  set(position: fir.Operand, code: fir.Operand): void {
    fir.store(this.m.builder, this.m.as(integer(8 * this.kind), code), this.address(position));
  }

  private address(position: fir.Operand): Value {
    const { m, codes } = this;
    const fields = { ref: codes, baseType: codes.type, coor: [m.sub(m.as(index, position), 1)] };
    return m.builder.value(fir.CoordinateOp, fields, fir.ref(fir.elementType(codes.type)));
  }
}

/**
 * Finds the first position from 1 to `count` that passes a test, or with `back` the last. The result is zero if none
 * does.
 */
function search(m: Scalars, count: Value, back: Value | undefined, test: (position: Value) => Value): Value {
  const [, found] = fir.buildWhile(m.builder, [1, count], [m.cx.index(0)], (step) => {
    const position = back ? m.select(m.truth(back), m.sub(m.add(count, 1), step), step) : step;
    const passes = test(position);
    return [m.not(passes), m.select(passes, position, 0)];
  });
  return found;
}

function exists(m: Scalars, count: Value, test: (position: Value) => Value): Value {
  return m.compare(search(m, count, undefined, test), "/=", 0);
}

function nonBlank(m: Scalars, text: Letters, back: boolean): Value {
  return search(m, text.length, back ? m.cx.bool(true) : undefined, (at) => m.compare(text.get(at), "/=", BLANK));
}

function setSearch(member: boolean): ScalarFunction {
  return (m, string, set, back?: Value) => {
    const [text, letters] = [new Letters(m, string), new Letters(m, set)];
    return search(m, text.length, back, (at) => {
      const found = exists(m, letters.length, (each) => m.compare(text.get(at), "==", letters.get(each)));
      return member ? found : m.not(found);
    });
  };
}

function indexOf(m: Scalars, string: Value, substring: Value, back?: Value): Value {
  const [text, part] = [new Letters(m, string), new Letters(m, substring)];
  return search(m, m.add(m.sub(text.length, part.length), 1), back, (start) =>
    m.not(exists(m, part.length, (at) => m.compare(text.get(m.add(start, m.sub(at, 1))), "/=", part.get(at)))),
  );
}

/** Builds a string of the function's type, whose characters `code` computes. */
function buildString(m: Scalars, length: Value, code: (position: Value) => Value): Value {
  const { cx } = m;
  const dimensions = { extents: [], length };
  const onHeap = fir.hasDynamicLength(m.result);
  const memory = onHeap
    ? cx.builder.value(fir.AllocMemOp, allocationOperands(m.result, dimensions))
    : cx.alloca(m.result);
  const result = new Letters(m, declareTemporary(cx, memory, dimensions));
  fir.buildLoop(m.builder, [1, length], [], (at) => result.set(at, code(at)));
  return toValue(cx, result.variable, onHeap);
}

/** A temporary string, of which every character has this code. */
export function filledString(m: Scalars, type: Type, length: Value, code: number): Value {
  const text = new Letters(m, makeTemporary(m.cx, type, { extents: [], length }));
  fir.buildLoop(m.builder, [1, length], [], (at) => text.set(at, code));
  return text.variable;
}

/** Moves the characters left by some distance, which may be negative, and fills with blanks. */
function slide(m: Scalars, text: Letters, distance: Value): Value {
  return buildString(m, text.length, (at) => {
    const from = m.add(at, distance);
    const inside = m.and(m.compare(from, ">=", 1), m.compare(from, "<=", text.length));
    return m.select(inside, text.get(m.select(inside, from, at)), BLANK);
  });
}

/** Emits `max` or `min` of strings. The result is padded to the longest. */
export function extremeString(m: Scalars, which: "max" | "min", strings: readonly Value[]): Value {
  const { cx } = m;
  const pairs = strings.map((string) => boxCharOf(cx, toVariable(cx, string)));
  const predicate = which === "max" ? ">=" : "<=";
  const best = pairs.reduce((a, b) => m.select(lexical(predicate)(m, a, b), a, b));
  const length = pairs.map((pair) => lengthOf(cx, pair)).reduce((a, b) => m.max(a, b));
  return destroyAtEnd(cx, m.builder.value(hlfir.SetLengthOp, { string: best, length }, hlfir.expr([], m.result)));
}

const PREDICATES = { "==": "eq", "/=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge" } as const;

/** Compares two strings, of which the shorter is padded with blanks. The result is an `i1`. */
export function compareStrings(m: Scalars, lchr: Value, relation: fir.Relation, rchr: Value): Value {
  if (!m.cx.device) return m.builder.value(hlfir.CmpCharOp, { predicate: PREDICATES[relation], lchr, rchr });
  const texts = [new Letters(m, lchr), new Letters(m, rchr)];
  const codeAt = (text: Letters, at: Value): Value =>
    fir.choose(
      m.builder,
      m.compare(at, "<=", text.length),
      () => m.unsigned(i64, text.get(at)),
      () => m.cx.integer(BLANK, i64),
    );
  const steps = [1, m.max(texts[0].length, texts[1].length)] as const;
  const [, difference] = fir.buildWhile(m.builder, steps, [m.cx.integer(0, i64)], (at) => {
    const each = m.sub(codeAt(texts[0], at), codeAt(texts[1], at));
    return [m.compare(each, "==", 0), each];
  });
  return m.compare(difference, relation, 0);
}

function lexical(relation: fir.Relation): ScalarFunction {
  return (m, lchr, rchr) => compareStrings(m, lchr, relation, rchr);
}

const codeOf: ScalarFunction = (m, letter) => m.unsigned(m.result, new Letters(m, letter).get(1));
const letterOf: ScalarFunction = (m, code) => buildString(m, m.cx.index(1), () => code);

export const stringFunctions: Readonly<Record<string, ScalarFunction>> = {
  achar: letterOf,
  char: letterOf,
  iachar: codeOf,
  ichar: codeOf,
  len_trim: (m, string) => nonBlank(m, new Letters(m, string), true),
  index: indexOf,
  scan: setSearch(true),
  verify: setSearch(false),
  lge: lexical(">="),
  lgt: lexical(">"),
  lle: lexical("<="),
  llt: lexical("<"),
  adjustl(m, string) {
    const text = new Letters(m, string);
    return slide(m, text, m.max(m.sub(nonBlank(m, text, false), 1), 0));
  },
  adjustr(m, string) {
    const text = new Letters(m, string);
    return slide(m, text, m.sub(nonBlank(m, text, true), text.length));
  },
  trim(m, string) {
    const text = new Letters(m, string);
    return buildString(m, nonBlank(m, text, true), (at) => text.get(at));
  },
  repeat(m, string, copies) {
    const text = new Letters(m, string);
    const length = m.mul(text.length, m.max(copies, 0));
    return buildString(m, length, (at) => text.get(m.add(m.rem(m.sub(at, 1), text.length), 1)));
  },
};
