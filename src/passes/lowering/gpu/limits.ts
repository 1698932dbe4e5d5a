/** Reports what an NVIDIA GPU, or LLVM's back end for it, cannot do. */
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as func from "../../../dialects/func.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { f128, f80, FloatType, IntegerType } from "../../../ir/types.ts";
import type { CpuTarget } from "../../../source/cpu-targets.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { sourceName } from "../../../source/source-names.ts";
import { addressedSymbol, calledSymbol } from "../../analysis/variables.ts";

const isWideInteger = ({ type }: Value): boolean => (type.as(IntegerType)?.width ?? 0) > 64;
const isFloat = ({ type }: Value): boolean => type.is(FloatType);

const conversions = new Set<unknown>([
  ...[arith.SIToFPOp, arith.UIToFPOp, arith.FPToSIOp, arith.FPToUIOp],
  ...[llvm.casts.sitofp, llvm.casts.uitofp, llvm.casts.fptosi, llvm.casts.fptoui],
  fir.ConvertOp,
]);

function isAtomicAccess(op: Operation): boolean {
  if (op.is(llvm.LoadOp) || op.is(llvm.StoreOp)) return op.fields.ordering !== "not_atomic";
  return op.is(llvm.AtomicRmwOp) || op.is(llvm.CmpXchgOp);
}

/** The features that a GPU lacks, each with a test for the ops that use it. */
const lacks = Object.entries<(op: Operation) => boolean>({
  "a floating-point type wider than 64 bits": ({ results }) =>
    results.some(({ type }) => type === f80 || type === f128),
  "converting between floating point and an integer wider than 64 bits": (op) =>
    conversions.has(op.definition) && [isWideInteger, isFloat].every((test) => test(op.operands[0]) || test(op.result)),
  "giving a polymorphic variable a type": (op) => op.is(fir.TypeDescOp),
  "an assumed-rank array": ({ results }) => results.some(({ type }) => fir.isBox(type) && !fir.shapeOf(type)),
  "an atomic access wider than 64 bits": (op) =>
    isAtomicAccess(op) && [...op.operands, ...op.results].some(isWideInteger),
});

export function checkLimits(module: Operation, host: CpuTarget, diagnostics: Diagnostics): void {
  if (host.convention === "aapcs64") checkInteroperableCalls(module, host, diagnostics);
  checkOps(module, diagnostics);
  checkInitialValues(module, diagnostics);
}

/**
 * Reports structures that are passed by value to `bind(c)` procedures. For AAPCS64, Flang gives a structure other LLVM
 * types than C does. Both mean the same registers on the host but not on a GPU, and Flang cannot compile such a result
 * for a GPU.
 */
function checkInteroperableCalls(module: Operation, host: CpuTarget, diagnostics: Diagnostics): void {
  for (const procedure of module.body.ops) {
    const isInteroperable = procedure.attributes?.get("fir.proc_attrs")?.as(fir.ProcedureFlagsAttr)?.includes("bind_c");
    if (!isInteroperable || !procedure.is(func.FuncOp)) continue;
    const { sym_name, function_type } = procedure.fields;
    const { inputs, results } = function_type.params;
    if (![...inputs, ...results].some((type) => type.is(fir.RecordType))) continue;
    const call = module.collect(fir.CallOp).find((each) => calledSymbol(each.untyped) === sym_name);
    const what = `passing a structure by value to or from '${sourceName(sym_name)}', which is 'bind(c)',`;
    diagnostics.unsupported(spanOf(call?.untyped ?? procedure.untyped), `on the NVIDIA GPU of ${host.name}, ${what}`);
  }
}

/** Reports the first use of each missing feature in every function. */
function checkOps(module: Operation, diagnostics: Diagnostics): void {
  for (const symbol of module.body.ops) {
    const reported = new Set<string>();
    symbol.walk((op) => {
      for (const [what, test] of lacks) {
        if (reported.has(what) || !test(op)) continue;
        reported.add(what);
        diagnostics.unsupported(spanOf(op), `on an NVIDIA GPU, ${what}`);
      }
    });
  }
}

/**
 * Reports cycles among initial values. PTX must define a variable before another's initial value can hold its address.
 */
function checkInitialValues(module: Operation, diagnostics: Diagnostics): void {
  const symbols = symbolsOf(module);
  const [open, done] = [new Set<Operation>(), new Set<Operation>()];
  function visit(name: string): void {
    const global = symbols.get(name);
    if (!global?.has("global") || done.has(global)) return;
    if (open.has(global)) {
      done.add(global);
      const what = `a variable whose initial value leads back to its own address, as that of '${sourceName(name)}' does,`;
      return diagnostics.unsupported(spanOf(global), `on an NVIDIA GPU, ${what}`);
    }
    open.add(global);
    global.walk((op) => visit(addressedSymbol(op) ?? ""));
    done.add(global);
  }
  for (const name of symbols.keys()) visit(name);
}
