/**
 * Makes the front end's CIR read as Clang's does, in the ways that mean nothing to lowering.
 *
 *     cir.func @used()                                 cir.func @user() { ... }
 *     acc.routine @r func(@used)               ->      cir.func @used()
 *     cir.func @user() { ... }                         acc.routine @r func(@used)
 */
import * as cir from "../../dialects/cir/index.ts";
import { UnrealizedCastOp } from "../../ir/module.ts";
import { IntegerType } from "../../ir/types.ts";
import { syntaxes } from "../../ir/versions.ts";
import { definePass } from "../pass.ts";
import { makeCleanupScopes } from "./cleanups.ts";
import { markByReference, rotateArrayLoops } from "./functions.ts";
import { orderAsClang } from "./order.ts";

export const clangForm = definePass("cir-clang-form", {
  summary: "Gives a CIR module the order and the forms that a version of Clang gives it. `--emit cir` ends with it.",
  description: `Functions come in the order of their first use, with no \`inline_hint\`, and an array is constructed in a \`cir.do\`.
For \`main\`, a \`declare\` region becomes a \`cir.cleanup.scope\`, an integer operand goes through \`cir.builtin_int_cast\`, and an
object that is passed by its address has \`llvm.byref\`. \`acc-cir-operands\` takes those three back.`,
  options: { syntax: { summary: "the version of LLVM", initial: "llvm22", choices: syntaxes } },
  run(module, { options }) {
    const functions = module.collect(cir.FuncOp);
    const syntax = options.syntax === "main" ? "main" : "llvm22";
    if (functions.length > 0) orderAsClang(module, syntax);
    for (const func of functions) {
      if (func.fields.inline_kind === "inline_hint") func.set({ inline_kind: undefined });
      rotateArrayLoops(func);
      if (syntax === "main" && func.body) markByReference(func);
    }
    for (const global of module.collect(cir.GlobalOp)) {
      if (global.fields.linkage === "internal") global.set({ sym_visibility: "private", dso_local: true });
    }
    if (syntax === "llvm22") return;
    makeCleanupScopes(module);
    for (const cast of module.collect(UnrealizedCastOp)) {
      const [src] = cast.operands;
      if (src?.type.is(cir.IntType) && cast.result.type.is(IntegerType)) cast.become(cir.BuiltinIntCastOp, { src });
    }
  },
});
