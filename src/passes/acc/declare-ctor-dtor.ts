/** Turns the constructors and destructors of `declare` into functions that the loader calls. */
import * as acc from "../../dialects/acc/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpDefinition } from "../../ir/definition.ts";
import { nameOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { definePass } from "../pass.ts";
import { exitsOf, replaceOp } from "../rewrite.ts";

export const declareCtorDtorConversion = definePass("acc-declare-ctor-dtor-conversion", {
  summary: "Turns `acc.global_ctor` and `acc.global_dtor` into LLVM functions, and registers them.",
  description:
    "The entries of an existing `llvm.mlir.global_ctors` or `global_dtors` are kept, ahead of the new ones. " +
    "The acc ops inside are left for later lowering.",
  options: {
    priority: { summary: "when they run, among other constructors and destructors", initial: 102 },
    "generate-dtors": { summary: "if false, drop the destructors", initial: true },
  },
  run(module, { options }) {
    const builder = new Builder(module.body, undefined, module.location);
    const ofKind = (definition: unknown): Operation[] => module.body.ops.filter((op) => op.definition === definition);
    if (!options["generate-dtors"]) for (const dtor of ofKind(acc.GlobalDtorOp)) dtor.erase();
    const [ctors, dtors] = [acc.GlobalCtorOp, acc.GlobalDtorOp].map((kind) => ofKind(kind).map(toFunction));

    function toFunction(action: Operation): string {
      const sym_name = nameOf(action)!;
      const [region] = action.regions;
      if (region.blocks.length === 0)
        new Builder(region.append(), undefined, action.location).create(llvm.ReturnOp, {});
      for (const exit of exitsOf(region)) replaceOp(exit, llvm.ReturnOp, {});
      const function_type = llvm.functionType(llvm.voidType, []);
      builder.insert(replaceOp(action, llvm.FuncOp, { sym_name, function_type, linkage: "internal" }));
      return sym_name;
    }

    function register(list: OpDefinition, field: string, names: readonly string[]): void {
      if (names.length === 0) return;
      const old = ofKind(list);
      const merged = (name: string, added: readonly unknown[]): unknown[] => [
        ...old.flatMap(({ fields }) => fields[name] as unknown[]),
        ...added,
      ];
      builder.create(list, {
        [field]: merged(field, names),
        priorities: merged("priorities", Array(names.length).fill(options.priority)),
        data: merged("data", Array(names.length).fill(llvm.noData)),
      });
      for (const op of old) op.erase();
    }

    register(llvm.GlobalCtorsOp, "ctors", ctors);
    register(llvm.GlobalDtorsOp, "dtors", dtors);
  },
});
