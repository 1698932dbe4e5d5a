/**
 * Describes derived types to Flang's back end and runtime, which need that to copy, initialize, finalize, print and
 * dispatch on them. Every module that mentions a type holds its description, and the linker keeps one.
 */
import * as fir from "../../../dialects/fir/index.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import * as model from "../../model/index.ts";
import { defineGlobal, needsInitialization } from "../constants.ts";
import type { ModuleContext } from "../context.ts";
import { entityName, procedureName } from "../names.ts";
import { procedureAddress } from "../procedure-addresses.ts";
import { CATEGORIES } from "../runtime/entries.ts";
import { recordOf } from "../types.ts";
import { mayHaveDefinedAssignment, mayNeedFinalization, needsDestruction, specialsOf } from "./bindings.ts";
import { makeRecords, type Records } from "./records.ts";
import { Values, type Members, type Table } from "./values.ts";

const SHARED = { constant: true, target: true, linkName: "linkonce_odr" };

/** The runtime's numbers for a component's storage, and where a bound or a length comes from. */
const GENRE = { data: 1, pointer: 2, allocatable: 3 };
const SOURCE = { deferred: 1, explicit: 2 };

function genreOf({ pointer, allocatable }: model.Component): number {
  if (pointer) return GENRE.pointer;
  return allocatable ? GENRE.allocatable : GENRE.data;
}

class Describer {
  constructor(
    private readonly unit: ModuleContext,
    private readonly records: Records,
    private readonly derived: model.DerivedType,
  ) {}

  describe(): void {
    const { derived, records } = this;
    const layout = known(model.recordLayout(derived), "the layout of a derived type");
    const specials = specialsOf(derived);
    const procedures = derived.components.filter(({ type }) => type.category === "procedure");
    const data = derived.components.filter(({ type }) => type.category !== "procedure");
    const tables = {
      binding: this.table("v", records.binding, derived.bindings, ({ name, procedure, deferred }, { cx }) => ({
        name,
        proc: deferred ? undefined : procedureAddress(cx, procedure),
      })),
      component: this.table("c", records.component, data, (component, values) => ({
        ...this.component(component, values),
        offset: layout.offsets[component.index],
      })),
      procptr: this.table("p", records.procptrcomponent, procedures, ({ name, index, initial }, { cx }) => ({
        name,
        offset: layout.offsets[index],
        initialization: initial?.kind === "procedure" ? procedureAddress(cx, initial.symbol) : undefined,
      })),
      special: this.table("s", records.specialbinding, specials, (special, { cx }) => ({
        which: special.which,
        isargdescriptorset: special.descriptors,
        istypebound: special.binding,
        specialcaseflag: special.contiguous,
        proc: procedureAddress(cx, special.procedure),
      })),
    };
    const no_init = !needsInitialization({ category: "derived", derived, polymorphic: false });
    const no_destroy = !needsDestruction(derived);
    const no_final = !mayNeedFinalization(derived);
    this.global(this.descriptionOf(derived), (values) =>
      values.record(records.derivedtype, {
        ...tables,
        name: derived.name,
        sizeinbytes: layout.size,
        specialbitset: specials.reduce((bits, { which }) => bits | (1 << which), 0),
        hasparent: !!derived.parent,
        noinitializationneeded: no_init,
        nodestructionneeded: no_destroy,
        nofinalizationneeded: no_final,
        nodefinedassignment: !mayHaveDefinedAssignment(derived),
      }),
    );
    this.emitTypeInfoOp({ no_init, no_destroy, no_final });
  }

  /** Emits the `fir.type_info` op, in which the back end finds a binding's position by its name. */
  private emitTypeInfoOp(facts: Record<"no_init" | "no_destroy" | "no_final", boolean>): void {
    const { unit, derived } = this;
    const { builder, types } = unit;
    const type = types.record(derived);
    const parent_type = derived.parent && types.record(derived.parent);
    const sym_name = recordOf(type).name;
    const op = builder.create(fir.TypeInfoOp, { sym_name, type, parent_type, abstract: derived.abstract, ...facts });
    if (derived.bindings.length === 0) return;
    builder.fill(op.regions[0], [], () => {
      for (const { name, procedure, deferred } of derived.bindings) {
        builder.create(fir.DTEntryOp, { method: name, proc: procedureName(procedure), deferred });
      }
      builder.create(fir.FirEndOp, {});
    });
  }

  private component(component: model.Component, values: Values): Members {
    const { name, type, shape, allocatable, initial } = component;
    const { value } = this.records;
    const length = type.category === "character" && typeof type.length === "number" ? type.length : undefined;
    let initialization: Table | undefined;
    if (initial && !allocatable) {
      initialization = { symbol: this.nameOf("di", name), type: this.unit.types.stored(component) };
      defineGlobal(this.unit, initialization.symbol, component, SHARED);
    }
    return {
      name,
      genre: genreOf(component),
      category: CATEGORIES[type.category],
      kind: "kind" in type ? type.kind : 0,
      rank: shape.length,
      characterlen: values.record(value, {
        genre: length === undefined ? SOURCE.deferred : SOURCE.explicit,
        value: length,
      }),
      derived: type.category === "derived" ? this.descriptionOf(type.derived) : undefined,
      bounds: component.form === "explicit" ? this.bounds(component) : undefined,
      initialization,
    };
  }

  private bounds({ name, bounds, shape }: model.Component): Table {
    const { value: record } = this.records;
    const numbers = bounds.flatMap(({ lower }, dim) => {
      const first = model.integerValue(lower) ?? 1;
      return [first, first + model.constantExtents(shape)[dim] - 1];
    });
    const table = { symbol: this.nameOf("b", name), type: fir.array([2, bounds.length], record) };
    return this.global(table, (values) =>
      values.array(
        table.type,
        numbers.map((value) => values.record(record, { genre: SOURCE.explicit, value })),
      ),
    );
  }

  private table<T>(
    tag: string,
    record: Type,
    items: readonly T[],
    row: (item: T, values: Values) => Members,
  ): Table | undefined {
    if (items.length === 0) return undefined;
    const table = { symbol: this.nameOf(tag), type: fir.array([items.length], record) };
    return this.global(table, (values) =>
      values.array(
        table.type,
        items.map((item) => values.record(record, row(item, values))),
      ),
    );
  }

  private global(table: Table, build: (values: Values) => Value): Table {
    this.unit.global(table.symbol, { ...SHARED, type: table.type }, (cx) => build(new Values(cx)));
    return table;
  }

  private descriptionOf({ scope, name }: model.DerivedType): Table {
    return { symbol: entityName({ scope, name: `.dt.${name}` }), type: this.records.derivedtype };
  }

  private nameOf(tag: string, component?: string): string {
    const { scope, name } = this.derived;
    return entityName({ scope, name: `.${tag}.${name}${component ? `.${component}` : ""}` });
  }
}

/**
 * Describes every type that the module mentions, so it runs last. A description may mention more types, which are then
 * described too.
 */
export function emitTypeInfo(unit: ModuleContext): void {
  if (unit.types.records.size === 0) return;
  const records = makeRecords();
  // The back end learns from this op where a description keeps the bindings.
  unit.builder.create(fir.TypeInfoOp, {
    sym_name: recordOf(records.derivedtype).name,
    type: records.derivedtype,
  });
  for (const derived of unit.types.records.keys()) {
    unit.builder.location = derived.span;
    new Describer(unit, records, derived).describe();
  }
}
