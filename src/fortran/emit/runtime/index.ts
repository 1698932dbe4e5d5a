/** Calls to Flang's runtime. */
import * as fir from "../../../dialects/fir/index.ts";
import { unit } from "../../../ir/attributes.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { f32, f64, i1, i16, i32, i64, i8, none, TupleType, type Signature } from "../../../ir/types.ts";
import { placeOfSpan } from "../../../ir/location.ts";
import { convert } from "../arithmetic.ts";
import { stringLiteral } from "../constants.ts";
import type { Context } from "../context.ts";
import { entries, type Entry } from "./entries.ts";

export type { Entry };

/** A value is converted to its parameter's type. Undefined becomes a null address or an absent descriptor. */
export type RuntimeArgument = Value | number | bigint | boolean | undefined;

interface Declaration extends Signature {
  /** The position of the source file among the inputs, or -1. */
  readonly source: number;
}

const declarations = new Map<Entry, Declaration>();

function declarationOf(entry: Entry): Declaration {
  let declaration = declarations.get(entry);
  if (!declaration) {
    const D = fir.box(none);
    const addresses = { p: fir.ref(i8), M: fir.ref(D), T: fir.ref(TupleType.get([])) };
    const types: Record<string, Type> = { i1, i8, i16, i32, i64, f32, f64, D, ...addresses };
    const [inputs, results = []] = entries[entry].split(":").map((list): string[] => list.match(/\S+/g) ?? []);
    const typesOf = (codes: string[]): Type[] => codes.flatMap((code) => (code === "@" ? [types.p, i32] : types[code]));
    declaration = { inputs: typesOf(inputs), results: typesOf(results), source: inputs.indexOf("@") };
    declarations.set(entry, declaration);
  }
  return declaration;
}

function sourcePosition(context: Context): RuntimeArgument[] {
  const { location } = context.builder;
  if (!location) return [undefined, 0];
  const { path, line } = placeOfSpan(location);
  const name = (): Operation =>
    context.builder.create(fir.ConvertOp, { value: stringLiteral(context, `${path}\0`) }, [fir.ref(i8)]).untyped;
  return [context.reuse(path, 0, name).result, line];
}

function pass(context: Context, argument: RuntimeArgument, type: Type): Value {
  const { builder } = context;
  if (argument === undefined) return fir.isBox(type) ? builder.value(fir.AbsentOp, {}, type) : fir.zero(builder, type);
  if (typeof argument !== "object") return context.integer(BigInt(argument), type);
  return convert(context, argument, type);
}

/** Emits a call, and returns its result if it has one. Arguments that are omitted at the end are undefined. */
export function callRuntime(context: Context, entry: Entry, given: readonly RuntimeArgument[] = []): Value {
  const { builder } = context;
  const declaration = declarationOf(entry);
  const { inputs, results, source } = declaration;
  const callee = `_FortranA${entry}`;
  if (!context.unit.symbols.has(callee))
    context.unit.function(callee, { inputs, results }).setAttribute("fir.runtime", unit);
  const all = [...given];
  if (source >= 0) {
    all.length = Math.max(all.length, source);
    all.splice(source, 0, ...sourcePosition(context));
  }
  const args = inputs.map((type, at) => pass(context, all[at], type));
  return builder.create(fir.CallOp, { callee, args }, results).results[0];
}
