/** Namelist input and output. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i64 } from "../../../ir/types.ts";
import * as model from "../../model/index.ts";

import type { Context } from "../context.ts";
import { boxOf } from "../entity.ts";
import { emitReference } from "../expressions.ts";
import { callRuntime } from "../runtime/index.ts";
import { descriptorOf } from "../types.ts";
import { definedIoTable } from "./defined.ts";
import { cString, pointer, structures } from "./tables.ts";

/** The address of a descriptor that has the variable's own bounds, by which the file may subscript it. */
function describe(cx: Context, symbol: model.Variable): Value {
  const variable = emitReference(cx, model.variableRef(symbol));
  if (fir.isBoxAddress(variable.type)) return variable;
  const box = boxOf(cx, variable, descriptorOf(fir.ptr(fir.dataType(variable.type)), model.isPolymorphic(symbol.type)));
  const address = cx.alloca(box.type);
  fir.store(cx.builder, box, address);
  return address;
}

export function transferNamelist(cx: Context, io: model.Io, group: model.Namelist, cookie: Value): void {
  const items = group.members.map(({ name, variable }) => [cString(cx, name), pointer(cx, describe(cx, variable))]);
  const members = [
    cString(cx, group.name),
    cx.integer(items.length, i64),
    structures(cx, items),
    pointer(cx, definedIoTable(cx, io)),
  ];
  callRuntime(cx, io.verb === "read" ? "ioInputNamelist" : "ioOutputNamelist", [cookie, structures(cx, [members])]);
}
