/** The FIR types of Fortran data. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import * as builtin from "../../ir/types.ts";
import { TupleType } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { typeName } from "./names.ts";

const { bf16, f16, f32, f64, f80, f128, i8, i16, i32, i64, i128 } = builtin;
const INTEGERS: Readonly<Record<number, Type>> = { 1: i8, 2: i16, 4: i32, 8: i64, 16: i128 };
const REALS: Readonly<Record<number, Type>> = { 2: f16, 3: bf16, 4: f32, 8: f64, 10: f80, 16: f128 };

export const anyFunction = builtin.FunctionType.get({ inputs: [], results: [] });

/** Procedure pointers and dummy procedures all have this type, whatever their interfaces. */
export const anyProcedure = fir.boxproc(anyFunction);

/** Converts a shape to FIR's form, which is undefined for assumed rank. */
export function firShape(shape: model.Shape): readonly number[] | undefined {
  return shape === model.ANY_RANK ? undefined : shape.map((extent) => extent ?? builtin.DYNAMIC);
}

/** The name and members of what the caller knows to be a record type. */
export function recordOf(type: Type): Parameters<typeof fir.RecordType.get>[0] {
  return known(type.as(fir.RecordType), "a record type");
}

/** Whether values of a scalar type are held in registers: numbers and logicals. */
export function isTrivial(type: Type): boolean {
  const { kind } = type;
  return (
    kind === builtin.IntegerType ||
    kind === builtin.FloatType ||
    kind === fir.LogicalType ||
    kind === builtin.IndexType ||
    kind === builtin.ComplexType
  );
}

export function descriptorOf(data: Type, polymorphic: boolean): Type {
  return polymorphic ? fir.polymorphicBox(data) : fir.box(data);
}

export class Types {
  /** The derived types that the module mentions so far, each of which needs its type information. */
  readonly records = new Map<model.DerivedType, Type>();
  private readonly byName = new Map<string, Type>();

  /** The type of one element. */
  element(type: model.Type): Type {
    switch (type.category) {
      case "integer":
        return INTEGERS[type.kind];
      case "real":
        return REALS[type.kind];
      case "complex":
        return builtin.ComplexType.get(REALS[type.kind]);
      case "logical":
        return fir.logical(type.kind);
      case "character":
        return fir.character(type.kind, typeof type.length === "number" ? type.length : builtin.DYNAMIC);
      case "derived":
        return this.record(type.derived);
      case "procedure":
        return anyProcedure;
      case "any":
        return builtin.none;
      case "unknown":
        throw new Error("an unknown type reached the emitter");
    }
  }

  /** The scalar or array type of a variable's or an expression's data. */
  data({ type, shape }: { readonly type: model.Type; readonly shape: model.Shape }): Type {
    return shape === model.SCALAR ? this.element(type) : fir.array(firShape(shape), this.element(type));
  }

  /** What a variable or a component holds in memory: its data, or the descriptor of a pointer or an allocatable. */
  stored(entity: model.DataEntity): Type {
    const data = this.data(entity);
    if (entity.type.category === "procedure" || !(entity.pointer || entity.allocatable)) return data;
    return descriptorOf(entity.pointer ? fir.ptr(data) : fir.heap(data), model.isPolymorphic(entity.type));
  }

  record(derived: model.DerivedType): Type {
    const known = this.records.get(derived);
    if (known) return known;
    const name = typeName(derived);
    const same = this.byName.get(name);
    if (same) return same;
    const record = fir.RecordType.get({ name, members: [] });
    this.records.set(derived, record);
    this.byName.set(name, record);
    record.params.members = derived.components.map((each) => ({ name: each.name, type: this.stored(each) }));
    return record;
  }
}

/** A function whose result is a string is passed with that string's length. */
export const stringFunction: Type = TupleType.get([anyProcedure, i64]);

/** The type of a function's result. It is undefined for a subroutine, and for anything but a procedure. */
export function resultTypeOf(type: model.Type): model.Type | undefined {
  if (type.category !== "procedure") return undefined;
  return type.signature ? type.signature.result?.type : type.result;
}

export function procedureArgumentType(type: model.Type): Type {
  return resultTypeOf(type)?.category === "character" ? stringFunction : anyProcedure;
}
