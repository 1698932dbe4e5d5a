/** Lists constructors and destructors in the sections that the loader reads. */
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { append } from "../../source/maps.ts";
import { definePass } from "../pass.ts";

export const structorsToSections = definePass("llvm-structors-to-sections", {
  summary: "Replaces `llvm.mlir.global_ctors` and `global_dtors` by arrays in `.init_array` and `.fini_array`.",
  description: "Flang's back end would put them in `.ctors` and `.dtors`, where LLD leaves them never to be run.",
  run(module) {
    const sections = new Map<string, string[]>();
    const add = (section: string, names: readonly string[], priorities: readonly number[]): void =>
      names.forEach((name, at) => append(sections, `${section}.${priorities[at]}`, name));
    for (const op of module.body.ops) {
      if (op.is(llvm.GlobalCtorsOp)) add(".init_array", op.fields.ctors, op.fields.priorities);
      else if (op.is(llvm.GlobalDtorsOp)) add(".fini_array", op.fields.dtors, op.fields.priorities);
      else continue;
      op.erase();
    }
    const builder = new Builder(module.body, undefined, module.location);
    const arrays = [...sections].map(([section, names]) => {
      const sym_name = `__acc${section}`;
      llvm.defineAddresses(builder, { sym_name, section, linkage: "internal", alignment: 8 }, names);
      return sym_name;
    });
    llvm.retain(builder, arrays);
  },
});
