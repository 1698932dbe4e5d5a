/** Converts CIR to the LLVM dialect, in place. Other dialects' ops stay, with their types converted. */
import * as cir from "../../dialects/cir/index.ts";
import { targetOfModule, TRIPLE } from "../../dialects/target.ts";
import { StringAttr } from "../../ir/attributes.ts";
import { deriveOperands } from "../acc/cir-operands.ts";
import { definePass } from "../pass.ts";
import { dropAttributes } from "../rewrite.ts";
import { aapcs64 } from "./aapcs64.ts";
import { arithmeticRules } from "./arithmetic.ts";
import { builtinRules } from "./builtins.ts";
import { complexRules } from "./complex.ts";
import { controlRules } from "./control.ts";
import { exceptionRules } from "./exceptions.ts";
import { functionRules, listStructors } from "./functions.ts";
import { globalRules, listRetained } from "./globals.ts";
import { Lowering, type Rules } from "./lowering.ts";
import { memoryRules } from "./memory.ts";
import { sysv } from "./sysv.ts";

const conventions = { sysv, aapcs64 };

let rules: Rules | undefined;

export const cirToLlvm = definePass("cir-to-llvm", {
  summary: "Converts CIR to the LLVM dialect, with the calling convention of the module's target. The acc ops stay.",
  options: {
    "derive-operands": { summary: "Start with what `acc-cir-operands` does.", initial: true },
    "strict-aliasing": { summary: "Tell LLVM that accesses of different types do not overlap.", initial: true },
    "fp-contract": { summary: "Let a product be fused with a sum in the same expression.", initial: true },
    wrapv: { summary: "Make signed arithmetic wrap.", initial: false },
  },
  run(module, { diagnostics, options }) {
    if (options["derive-operands"]) deriveOperands(module, diagnostics);
    const tables = [
      arithmeticRules,
      builtinRules,
      complexRules,
      controlRules,
      exceptionRules,
      functionRules,
      globalRules,
      memoryRules,
    ];
    rules ??= new Map(tables.flatMap((table) => table()));
    const target = targetOfModule(module);
    const liberties = {
      strictAliasing: options["strict-aliasing"] && !module.attributes?.has(cir.NO_STRICT_ALIASING),
      contraction: options["fp-contract"] && !module.attributes?.has("cir.no_fp_contract"),
      noSignedWrap: !options.wrapv && !module.attributes?.has(cir.NO_STRICT_OVERFLOW),
    };
    const lowering = new Lowering(module, rules, diagnostics, liberties, conventions[target.convention]);
    lowering.lowerModule();
    listStructors(lowering);
    listRetained(lowering);
    dropAttributes(module, "cir");
    module.setAttribute("llvm.data_layout", StringAttr.get(target.dataLayout));
    module.setAttribute(TRIPLE, StringAttr.get(target.triple));
  },
});
