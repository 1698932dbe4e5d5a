/** The globals of saved variables, common blocks and equivalences. */
import { Buffer } from "node:buffer";
import * as acc from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import { DenseElementsAttr } from "../../ir/attributes.ts";
import type { Type } from "../../ir/entity.ts";
import type { Operation } from "../../ir/operation.ts";
import { i8, TensorType, VectorType } from "../../ir/types.ts";
import { dataClauseOf } from "../../openacc/emit/data.ts";
import type { Clause } from "../../openacc/model.ts";
import * as model from "../model/index.ts";
import { defineGlobal, needsInitialization } from "./constants.ts";
import type { ModuleContext } from "./context.ts";
import { storageName, variableName } from "./names.ts";
import { startingValue } from "./starting-values.ts";

/** A larger variable of the main program is not put on the stack. */
const LARGEST_IN_MAIN = 32;

const inModule = ({ kind }: model.Scope): boolean => kind === "module" || kind === "submodule";

/** The variables of the main program are all saved. Those that its internal procedures use need no passing, as globals. */
export function isGlobal(variable: model.Variable): boolean {
  const { storage, scope, saved } = variable;
  if (variable.crayPointer) return false;
  if (storage) return isGlobalStorage(storage.block);
  if (saved || scope.kind !== "program" || variable.role !== "local") return saved;
  // What it owns at the end would look like a leak if its descriptors were on the stack.
  if (scope.captured.has(variable) || variable.allocatable || variable.pointer) return true;
  const layout = model.entityLayout(variable);
  return layout !== undefined && layout.size > LARGEST_IN_MAIN;
}

export function isGlobalStorage({ kind, saved, scope, image }: model.StorageBlock): boolean {
  return kind === "common" || saved || image !== undefined || scope.kind === "program" || inModule(scope);
}

function markDeclared(global: Operation, clause: Clause<model.Expr> | undefined): Operation {
  if (clause)
    global.setAttribute(acc.DECLARE, acc.DeclareAttr.get({ dataClause: dataClauseOf(clause), implicit: false }));
  return global;
}

/** The global of a variable in no common block. One of a module is only declared, unless `define` says otherwise. */
export function variableGlobal(unit: ModuleContext, variable: model.Variable, define = false): Operation {
  const name = variableName(variable);
  const known = unit.knownGlobal(name);
  if (known) return known;
  const { target, bindName, initial, type } = variable;
  if (!inModule(variable.scope)) {
    const started = { ...variable, initial: initial ?? startingValue(variable, unit.options) };
    defineGlobal(unit, name, started, { target, linkName: "internal" });
  } else if (!define) unit.global(name, { target, type: unit.types.stored(variable) });
  else {
    // C may be where a `bind(c)` variable is defined.
    const tentative = bindName !== undefined && !initial && !needsInitialization(type);
    defineGlobal(unit, name, variable, { target, linkName: tentative ? "common" : undefined });
  }
  return variable.declared && inModule(variable.scope)
    ? markDeclared(unit.symbols.get(name)!, variable.declared)
    : unit.symbols.get(name)!;
}

export function storageType({ size }: model.StorageBlock): Type {
  return fir.array([Math.max(size, 1)], i8);
}

const images = new WeakMap<Operation, Uint8Array>();

/**
 * Scopes may give a common block different sizes, and initialize different parts of it: its global holds them all.
 * `define` says that the scope is in this file.
 */
export function storageGlobal(unit: ModuleContext, block: model.StorageBlock, define = false): Operation {
  const name = storageName(block);
  const common = block.kind === "common";
  const own = define || !inModule(block.scope);
  const known = unit.knownGlobal(name);
  const global = known ?? unit.global(name, { type: storageType(block) });
  if (common || inModule(block.scope)) markDeclared(global, block.declared);
  if (!common && (known || !own)) return global;

  const size = Math.max(block.size, fir.shapeOf(global.fields.type)![0]);
  let image = images.get(global);
  if ((own && block.image) || (image && image.length < size)) {
    const merged = new Uint8Array(size);
    merged.set(image ?? []);
    if (own && !image) merged.set(block.image ?? []);
    else if (own) block.image?.forEach((byte, at) => (merged[at] ||= byte));
    images.set(global, (image = merged));
  } else if (known && size === fir.shapeOf(global.fields.type)![0] && block.alignment <= global.fields.alignment!) {
    return global;
  }
  const bytes = { shape: [size], element: i8 };
  const initVal = image
    ? DenseElementsAttr.get({ literal: `"0x${Buffer.from(image).toString("hex")}"`, type: TensorType.get(bytes) })
    : DenseElementsAttr.get({ literal: "0", type: VectorType.get(bytes) });
  const linkName = common ? (image ? undefined : "common") : inModule(block.scope) ? undefined : "internal";
  const alignment = Math.max(block.alignment, global.fields.alignment ?? 1);
  global.set({ type: fir.array([size], i8), initVal, linkName, alignment });
  return global;
}

/** Defines what a scope has that other files may use, or that must exist even if its own code does not use it. */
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
