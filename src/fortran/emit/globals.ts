/** The globals of saved variables, common blocks and equivalences. */
import { Buffer } from "node:buffer";
import * as acc from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import { rankedShape } from "../../hosts/fir/types.ts";
import { DenseElementsAttr } from "../../ir/attributes.ts";
import type { Type } from "../../ir/entity.ts";
import type { Operation } from "../../ir/operation.ts";
import { i8, TensorType, VectorType } from "../../ir/types.ts";
import { dataClauseOf } from "../../openacc/emit/data.ts";
import type { Clause } from "../../openacc/model.ts";
import type * as model from "../model/index.ts";
import { defineGlobal, needsInitialization } from "./constants.ts";
import type { GlobalOp, ModuleContext } from "./context.ts";
import { storageName, variableName } from "./names.ts";
import { startingValue } from "./starting-values.ts";
import { inModule } from "./storage-classes.ts";

function markDeclared(global: Operation, clause: Clause<model.Expr> | undefined): void {
  if (clause)
    global.setAttribute(acc.DECLARE, acc.DeclareAttr.get({ dataClause: dataClauseOf(clause), implicit: false }));
}

/** Returns the global of a variable in no common block. A module's variable is only declared, unless `define` is set. */
export function variableGlobal(unit: ModuleContext, variable: model.Variable, define = false): GlobalOp {
  const name = variableName(variable);
  const existing = unit.knownGlobal(name);
  if (existing) return existing;
  const { target, bindName, initial, type } = variable;
  if (!inModule(variable.scope)) {
    const started = { ...variable, initial: initial ?? startingValue(variable, unit.options) };
    return defineGlobal(unit, name, started, { target, linkName: "internal" });
  }
  // A `bind(c)` variable may be defined in C, unless it is initialized here.
  const tentative = define && bindName !== undefined && !initial && !needsInitialization(type);
  const global = define
    ? defineGlobal(unit, name, variable, { target, linkName: tentative ? "common" : undefined })
    : unit.global(name, { target, type: unit.types.stored(variable) });
  markDeclared(global, variable.declared);
  return global;
}

export function storageType({ size }: model.StorageBlock): Type {
  return fir.array([Math.max(size, 1)], i8);
}

const images = new WeakMap<Operation, Uint8Array>();

/** Merges a block's initial bytes into those that other scopes have given the same global. */
function mergedImage(size: number, earlier: Uint8Array | undefined, added: Uint8Array | undefined): Uint8Array {
  const merged = new Uint8Array(size);
  merged.set(earlier ?? added ?? []);
  if (earlier && added) {
    for (let at = 0; at < added.length; at++) merged[at] ||= added[at];
  }
  return merged;
}

function storageLinkage({ kind, scope }: model.StorageBlock, isInitialized: boolean): string | undefined {
  if (kind === "common") return isInitialized ? undefined : "common";
  return inModule(scope) ? undefined : "internal";
}

/**
 * Returns the global of a common block or an equivalence. Scopes may give a common block different sizes, and
 * initialize different parts of it, so each call grows the global to hold them all. `define` says that the scope is
 * in this file.
 */
export function storageGlobal(unit: ModuleContext, block: model.StorageBlock, define = false): GlobalOp {
  const name = storageName(block);
  const common = block.kind === "common";
  const own = define || !inModule(block.scope);
  const existing = unit.knownGlobal(name);
  const global = existing ?? unit.global(name, { type: storageType(block) });
  if (common || inModule(block.scope)) markDeclared(global, block.declared);
  if (!common && (existing || !own)) return global;

  const [sizeBefore] = rankedShape(global.fields.type);
  const size = Math.max(block.size, sizeBefore);
  let image = images.get(global);
  if ((own && block.image) || (image && image.length < size)) {
    image = mergedImage(size, image, own ? block.image : undefined);
    images.set(global, image);
  } else if (existing && size === sizeBefore && block.alignment <= (global.fields.alignment ?? 0)) {
    return global;
  }
  const bytes = { shape: [size], element: i8 };
  const initVal = image
    ? DenseElementsAttr.get({ literal: `"0x${Buffer.from(image).toString("hex")}"`, type: TensorType.get(bytes) })
    : DenseElementsAttr.get({ literal: "0", type: VectorType.get(bytes) });
  const linkName = storageLinkage(block, image !== undefined);
  const alignment = Math.max(block.alignment, global.fields.alignment ?? 1);
  global.set({ type: fir.array([size], i8), initVal, linkName, alignment });
  return global;
}

/**
 * Defines the globals of a scope that other files may use, or that must exist even if its own code does not use them.
 */
export function defineGlobalsOf(unit: ModuleContext, scope: model.Scope): void {
  for (const block of scope.storageBlocks) {
    if (block.kind === "common" || inModule(scope)) storageGlobal(unit, block, true);
  }
  if (!inModule(scope)) return;
  for (const variable of scope.variables) {
    unit.builder.location = variable.span;
    if (!variable.storage && !variable.crayPointer) variableGlobal(unit, variable, true);
  }
}
