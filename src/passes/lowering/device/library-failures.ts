/**
 * Makes device code stop where the C++ library would throw, as `at` does for a bad index. No handler on a device could catch
 * the exception, and none may leave a compute construct, so the program would end there in any case.
 *
 *     llvm.call @_ZSt20__throw_length_errorPKc(%message)   ->   llvm.call @__assert_fail(%text, %file, %line, %none)
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { placeOf } from "../../../ir/location.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { i32 } from "../../../ir/types.ts";
import { libraryFunction } from "../../../openacc/library.ts";
import { encode } from "../../../source/text.ts";
import { computeConstructs } from "../../analysis/device-code.ts";
import { definePass } from "../../pass.ts";
import { functionsIn } from "../../rewrite.ts";
import { Runtime } from "../runtime.ts";

const ASSERT = "__assert_fail";
const assertType = (): ReturnType<typeof llvm.functionType> =>
  llvm.functionType(llvm.voidType, [llvm.ptr, llvm.ptr, i32, llvm.ptr]);

/** Returns `length_error` for `_ZSt20__throw_length_errorPKc`. */
function exceptionIn(name: string): string {
  const [head = "", length = ""] = /^_ZSt(\d+)/.exec(name) ?? [];
  return name.slice(head.length + "__throw_".length, head.length + Number(length)).replace(/_fmt$/, "");
}

function stopAt(call: Operation, callee: string, runtime: Runtime): void {
  const builder = Builder.before(call);
  const { path = "", line = 0 } = placeOf(builder.location) ?? {};
  llvm.call(builder, ASSERT, assertType(), [
    runtime.text(builder, `device code does not throw ${exceptionIn(callee)}`),
    runtime.text(builder, encode(path)),
    llvm.constant(builder, line, i32),
    runtime.text(builder, "the C++ library"),
  ]);
  call.erase();
}

export const stopAtLibraryFailures = definePass("acc-stop-at-library-failures", {
  summary: "Makes device code stop with a message where the C++ library would throw.",
  run(module) {
    const symbols = symbolsOf(module);
    const names = new Set([...symbols.keys()].filter((name) => libraryFunction(name)?.reportsFailure));
    if (names.size === 0) return;
    const deviceCode = [...functionsIn(module)].flatMap((procedure): Operation[] =>
      acc.isSpecializedRoutine(procedure) ? [procedure] : computeConstructs(procedure).map((op) => op.untyped),
    );
    const calls = new Set(
      deviceCode.flatMap((code) => code.collect(llvm.CallOp)).filter(({ fields }) => names.has(fields.callee ?? "")),
    );
    if (calls.size === 0) return;
    if (!symbols.has(ASSERT))
      new Builder(module.body, undefined, module.location).create(llvm.FuncOp, {
        sym_name: ASSERT,
        function_type: assertType(),
      });
    const runtime = new Runtime(module);
    for (const call of calls) stopAt(call.untyped, call.fields.callee ?? "", runtime);
  },
});
