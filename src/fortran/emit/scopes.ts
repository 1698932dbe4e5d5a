/** The constructs that only introduce names: `associate` and `block`. */
import { i32 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { emitDeclareDirectives } from "./acc/declare.ts";
import { emitBody, type BodyContext } from "./body.ts";
import { declareAlias } from "./declarations.ts";
import { emitVariable } from "./expressions.ts";
import { defineGlobalsOf } from "./globals.ts";
import { Scalars } from "./intrinsics/scalars.ts";
import { emitLocals } from "./locals.ts";
import { isContiguous } from "./properties.ts";
import { hasStaticSize, isGlobal } from "./storage-classes.ts";
import { saveStack } from "./temporaries.ts";
import { createLocal, deferDestruction, deferFree, mayBeLarge } from "./variables.ts";

export function emitAssociate(cx: BodyContext, { bindings, body }: model.Associate): void {
  const entities = bindings.map(({ variable, value }) => {
    const contiguous = isContiguous(value) || !model.isVariable(value);
    return declareAlias(cx, variable, emitVariable(cx, value), contiguous);
  });
  bindings.forEach(({ variable }, at) => cx.bindings.set(variable, entities[at]));
  emitBody(cx, body);
}

export function emitBlock(cx: BodyContext, { scope, body, locals: copies = [], isParallel }: model.Block): void {
  emitLocals(cx, copies, mayBeLarge);
  if (isParallel && !cx.device) {
    // The runtime counts the parallel regions that a thread is in.
    new Scalars(cx, i32).callC("__acc_omp_enter", []);
    cx.defer(() => new Scalars(cx, i32).callC("__acc_omp_leave", []));
  }
  defineGlobalsOf(cx.unit, scope);
  const locals = scope.variables.filter((variable) => !isGlobal(variable) && !variable.storage);
  if (!locals.every(hasStaticSize)) saveStack(cx);
  for (const variable of locals) {
    const entity = cx.scoped(() => createLocal(cx, variable));
    cx.bindings.set(variable, entity);
    deferFree(cx, entity);
    if (!variable.declared) deferDestruction(cx, variable, entity);
  }
  emitDeclareDirectives(cx, scope, locals);
  emitBody(cx, body);
}
