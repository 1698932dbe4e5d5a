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
  return new Operation(definition, { ...fields, ...visibility }, [], location);
}
