/** The records in which Flang's runtime reads a derived type's description: those of its module `__fortran_type_info`. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Type } from "../../../ir/entity.ts";
import { DYNAMIC, i32, i64, i8 } from "../../../ir/types.ts";

type RecordName = "derivedtype" | "binding" | "value" | "component" | "procptrcomponent" | "specialbinding" | "funptr";
export type Records = Readonly<Record<RecordName, Type>>;

/** Creates the record types. Their members have Flang's names, by which the back end finds a binding's procedure. */
export function makeRecords(): Records {
  const empty = (name: RecordName): ReturnType<typeof fir.RecordType.get> =>
    fir.RecordType.get({ name: `_QM__fortran_type_infoT${name}`, members: [] });
  const records = {
    derivedtype: empty("derivedtype"),
    binding: empty("binding"),
    value: empty("value"),
    component: empty("component"),
    procptrcomponent: empty("procptrcomponent"),
    specialbinding: empty("specialbinding"),
    funptr: empty("funptr"),
  };
  const { derivedtype, binding, value, component, procptrcomponent, specialbinding, funptr } = records;
  const list = (element: Type, rank = 1): Type => fir.box(fir.ptr(fir.array(new Array(rank).fill(DYNAMIC), element)));
  const name = list(fir.character(1), 0);
  const padding = (bytes: number): Type => fir.array([bytes], i8);
  const members: Readonly<Record<string, Record<string, Type>>> = {
    derivedtype: {
      binding: list(binding),
      name,
      sizeinbytes: i64,
      uninstantiated: list(derivedtype, 0),
      kindparameter: list(i64),
      lenparameterkind: list(i8),
      component: list(component),
      procptr: list(procptrcomponent),
      special: list(specialbinding),
      specialbitset: i32,
      hasparent: i8,
      noinitializationneeded: i8,
      nodestructionneeded: i8,
      nofinalizationneeded: i8,
      nodefinedassignment: i8,
      __padding0: padding(3),
    },
    funptr: { __address: i64 },
    binding: { proc: funptr, name },
    value: { genre: i8, __padding0: padding(7), value: i64 },
    component: {
      name,
      genre: i8,
      category: i8,
      kind: i8,
      rank: i8,
      __padding0: padding(4),
      offset: i64,
      characterlen: value,
      derived: list(derivedtype, 0),
      lenvalue: list(value),
      bounds: list(value, 2),
      initialization: i64,
    },
    procptrcomponent: { name, offset: i64, initialization: funptr },
    specialbinding: {
      which: i8,
      isargdescriptorset: i8,
      istypebound: i8,
      specialcaseflag: i8,
      __padding0: padding(4),
      proc: funptr,
    },
  };
  for (const [key, record] of Object.entries(records)) {
    record.params.members = Object.entries(members[key]).map(([member, type]) => ({ name: member, type }));
  }
  return records;
}
