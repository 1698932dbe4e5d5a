/**
 * Makes device code stop the program where it would throw an exception, as it does under NVIDIA's compilers. A device has no
 * handlers, and no exception may leave a compute construct.
 *
 *     %e = llvm.call @__cxa_allocate_exception(%size)          llvm.call @__assert_fail(%text, %file, %line, %function)
 *     llvm.call @constructor(%e)                         ->    llvm.unreachable
 *     llvm.call @__cxa_throw(%e, %type, %destructor)
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { placeOf } from "../../../ir/location.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { i32 } from "../../../ir/types.ts";
import { libraryFunction } from "../../../openacc/library.ts";
import { computeConstructs } from "../../analysis/device-code.ts";
import { throwsIn } from "../../analysis/throws.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { functionsIn } from "../../rewrite.ts";
import { Runtime } from "../runtime.ts";

const ASSERT = "__assert_fail";
const assertType = (): ReturnType<typeof llvm.functionType> =>
  llvm.functionType(llvm.voidType, [llvm.ptr, llvm.ptr, i32, llvm.ptr]);

/** Returns `length_error` for the library's `_ZSt20__throw_length_errorPKc`. */
function exceptionIn(name: string): string {
  const [head = "", length] = /^_ZSt(\d+)__throw_/.exec(name) ?? [];
  if (length === undefined) return "an exception";
  return name.slice(head.length, head.length + Number(length) - "__throw_".length).replace(/_fmt$/, "");
}

function stopAt(call: Operation, runtime: Runtime): void {
  const builder = Builder.before(call);
  const { path = "", line = 0 } = placeOf(builder.location) ?? {};
  llvm.call(builder, ASSERT, assertType(), [
    runtime.text(builder, `device code does not throw ${exceptionIn(referencedSymbol(call) ?? "")}`),
    runtime.text(builder, path),
    llvm.constant(builder, line, i32),
    runtime.text(builder, "OpenACC"),
  ]);
  builder.create(llvm.UnreachableOp, {});
  call.erase();
}

export const stopAtThrows = definePass("acc-stop-at-throws", {
  summary: "Makes device code stop the program with a message where it would throw an exception.",
  run(module) {
    const symbols = symbolsOf(module);
    if (![...symbols.keys()].some((name) => libraryFunction(name)?.throws === "always")) return;
    const runtime = new Runtime(module);
    let isDeclared = symbols.has(ASSERT);
    for (const procedure of [...functionsIn(module)]) {
      for (const code of acc.isSpecializedRoutine(procedure) ? [procedure] : computeConstructs(procedure)) {
        const { starts, laterOps, laterBlocks } = throwsIn(code.untyped);
        for (const op of [...laterOps, ...laterBlocks.flatMap(({ ops }) => ops)]) op.erase();
        for (const block of laterBlocks) block.region?.blocks.splice(block.region.blocks.indexOf(block), 1);
        for (const call of starts) stopAt(call, runtime);
        if (isDeclared || starts.length === 0) continue;
        Builder.before(procedure).create(llvm.FuncOp, { sym_name: ASSERT, function_type: assertType() });
        isDeclared = true;
      }
    }
  },
});
