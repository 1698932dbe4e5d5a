/**
 * Turns the constructors and destructors of `declare` into functions that the loader calls.
 *
 *     acc.global_ctor @a_acc_ctor { ... }      ->      llvm.func internal @a_acc_ctor() { ... }
 *                                                      llvm.mlir.global_ctors ctors = [@a_acc_ctor]
 */
import * as acc from "../../dialects/acc/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpDefinition, OpOf } from "../../ir/definition.ts";
import { symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { UsageError } from "../../source/failure.ts";
import { definePass } from "../pass.ts";
import { exitsOf, replaceOp } from "../rewrite.ts";

const function_type = llvm.functionType(llvm.voidType, []);

function extraFunctions(list: string, hasEntry: boolean): string[] {
  return list
    .split(",")
    .filter(Boolean)
    .flatMap((item) => {
      const [, name, needsEntry] = /^(.+):(true|false)$/.exec(item) ?? [];
      if (name === undefined)
        throw new UsageError(`an extra constructor is 'name:true' or 'name:false', not '${item}'`);
      return hasEntry || needsEntry === "false" ? name : [];
    });
}

/**
 * Creates one function that calls all of these, since LLVM's list of constructors cannot name a declaration. Returns
 * its name.
 */
function callAtStart(names: readonly string[], module: Operation, builder: Builder): string {
  const known = symbolsOf(module);
  for (const sym_name of new Set(names)) {
    if (!known.has(sym_name)) builder.create(llvm.FuncOp, { sym_name, function_type, sym_visibility: "private" });
  }
  const caller = builder.create(llvm.FuncOp, {
    sym_name: "__openaccExtraConstructor",
    function_type,
    linkage: "internal",
  });
  builder.fill(caller.regions[0], [], () => {
    for (const callee of names) builder.create(llvm.CallOp, { callee }, []);
    builder.create(llvm.ReturnOp, {});
  });
  return caller.fields.sym_name;
}

export const declareCtorDtorConversion = definePass("acc-declare-ctor-dtor-conversion", {
  summary: "Turns `acc.global_ctor` and `acc.global_dtor` into LLVM functions, and registers them.",
  description:
    "The entries of an existing `llvm.mlir.global_ctors` or `global_dtors` are kept, ahead of the new ones. " +
    "The acc ops inside are left for later lowering.",
  options: {
    priority: { summary: "when they run, among other constructors and destructors", initial: 102 },
    "generate-dtors": { summary: "if false, drop the destructors", initial: true },
    "extra-constructors": {
      summary:
        "functions to call at the start, as `name:false,other:true`; one marked `true` only beside the program's entry",
      initial: "",
    },
    "program-entry-name": { summary: "the symbol that a program starts at", initial: "" },
  },
  run(module, { options }) {
    const builder = new Builder(module.body, undefined, module.location);
    const ofKind = (definition: unknown): Operation[] => module.body.ops.filter((op) => op.definition === definition);
    if (!options["generate-dtors"]) for (const dtor of ofKind(acc.GlobalDtorOp)) dtor.erase();
    const ctors = module.body.ops.filter((op) => op.is(acc.GlobalCtorOp)).map(toFunction);
    const dtors = module.body.ops.filter((op) => op.is(acc.GlobalDtorOp)).map(toFunction);

    const hasEntry = symbolsOf(module).has(options["program-entry-name"]);
    const extras = extraFunctions(options["extra-constructors"], hasEntry);
    if (extras.length > 0) ctors.push(callAtStart(extras, module, builder));

    function toFunction(action: OpOf<typeof acc.GlobalCtorOp> | OpOf<typeof acc.GlobalDtorOp>): string {
      const { sym_name } = action.fields;
      const [region] = action.regions;
      if (region.blocks.length === 0)
        new Builder(region.append(), undefined, action.location).create(llvm.ReturnOp, {});
      for (const exit of exitsOf(region)) replaceOp(exit, llvm.ReturnOp, {});
      builder.insert(replaceOp(action, llvm.FuncOp, { sym_name, function_type, linkage: "internal" }));
      return sym_name;
    }

    function register(list: OpDefinition, field: string, names: readonly string[]): void {
      if (names.length === 0) return;
      const old = ofKind(list);
      const merged = (name: string, added: readonly unknown[]): unknown[] => [
        ...old.flatMap(({ fields }) => fields[name]),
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
