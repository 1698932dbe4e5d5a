/** What passes need of functions and globals, which each dialect states in its own way. */
import * as cir from "../dialects/cir/index.ts";
import * as fir from "../dialects/fir/index.ts";
import * as func from "../dialects/func.ts";
import * as llvm from "../dialects/llvm/index.ts";
import * as memref from "../dialects/memref.ts";
import { Operation } from "../ir/operation.ts";

export function isConstantGlobal(op: Operation): boolean {
  if (op.is(llvm.GlobalOp) || op.is(fir.GlobalOp)) return op.fields.constant;
  return (op.is(cir.GlobalOp) || op.is(memref.GlobalOp)) && op.fields.constant;
}

/** Whether no other file can name this global. */
export function isLocalGlobal(op: Operation): boolean {
  const isLocal = (linkage: string | undefined): boolean => linkage === "internal" || linkage === "private";
  if (op.is(llvm.GlobalOp) || op.is(cir.GlobalOp)) return isLocal(op.fields.linkage);
  if (op.is(fir.GlobalOp)) return isLocal(op.fields.linkName);
  return op.is(memref.GlobalOp) && isLocal(op.fields.sym_visibility);
}

/** Whether an op declares an `extern` variable, which another file must define. */
export function isExternGlobal(op: Operation): boolean {
  return op.is(llvm.GlobalOp) && !op.body && op.fields.value === undefined && op.fields.linkage === "external";
}

/** Turns the definition of a global into a declaration. */
export function makeExternal(global: Operation): void {
  if (global.is(llvm.GlobalOp)) global.set({ value: undefined, linkage: "external", comdat: undefined });
  else if (global.is(fir.GlobalOp)) global.set({ initVal: undefined, linkName: undefined });
  else if (global.is(cir.GlobalOp)) global.set({ initial_value: undefined, linkage: "external" });
  else if (global.is(memref.GlobalOp)) global.set({ initial_value: undefined });
  for (const region of global.regions) {
    for (const op of region.blocks.flatMap(({ ops }) => ops)) op.erase();
    region.blocks = [];
  }
}

export function rename(symbol: Operation, name: string): void {
  if (symbol.is(fir.GlobalOp)) symbol.set({ sym_name: name, symref: name });
  else symbol.set({ sym_name: name });
}

/** Takes a symbol out of its group of symbols that the linker keeps or drops together. */
export function leaveComdat(symbol: Operation): void {
  if (symbol.is(llvm.FuncOp) || symbol.is(llvm.GlobalOp)) symbol.set({ comdat: undefined });
}

/** A new op that only declares the function. */
export function declarationOf(procedure: Operation): Operation {
  const { definition, fields, location } = procedure;
  const visibility = procedure.is(func.FuncOp) ? { sym_visibility: "private" } : { linkage: "external" };
  const declaration = new Operation(definition, { ...fields, ...visibility }, [], location);
  // Flang returns a structure from a `bind(c)` function as C does, and from any other through a hidden argument.
  const convention = procedure.attributes?.get("fir.proc_attrs");
  if (convention) declaration.setAttribute("fir.proc_attrs", convention);
  return declaration;
}
