/** Landing pads, and the code that only exceptions reach. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import { i32 } from "../../ir/types.ts";
import { rule, type Lowering, type Rule } from "./lowering.ts";

const PERSONALITY = "__gxx_personality_v0";

/** The type of a landing pad's result: the exception, and the selector of the type that catches it. */
const inFlight = (): Type => llvm.structType([llvm.ptr, i32]);

function usePersonality({ function: owner, module, symbols }: Lowering): void {
  symbols.get(owner?.name ?? "")?.set({ personality: PERSONALITY });
  if (symbols.has(PERSONALITY)) return;
  const fields = { sym_name: PERSONALITY, function_type: llvm.functionType(i32, [], true) };
  symbols.set(PERSONALITY, Builder.atStart(module.body, module.location).create(llvm.FuncOp, fields).untyped);
}

export function exceptionRules(): Rule[] {
  return [
    rule(cir.UnwindOp, (op, lowering) => {
      const { block } = lowering.builder;
      lowering.start(lowering.labels.block(lowering.function?.name ?? "", op.fields.label));
      lowering.inline(op.regions[0], {});
      lowering.builder.moveTo(block);
      op.erase();
    }),
    rule(cir.LandingPadOp, (op, lowering) => {
      const { builder } = lowering;
      usePersonality(lowering);
      const container = builder.value(llvm.LandingPadOp, { cleanup: true, clauses: op.fields.types }, inFlight());
      lowering.replace(op, ...[0n, 1n].map((at) => builder.value(llvm.ExtractValueOp, { container, position: [at] })));
    }),
    rule(cir.TypeIdOp, (op, lowering) => lowering.become(op, llvm.TypeIdOp, { type_info: op.fields.descriptor })),
    rule(cir.ResumeOp, (op, lowering) => {
      lowering.become(op, llvm.ResumeOp, { value: llvm.aggregate(lowering.builder, op.operands, inFlight()) });
    }),
  ];
}
