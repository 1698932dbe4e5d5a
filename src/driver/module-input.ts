/** Reads a file of MLIR as an input of a build, in place of a source file. */
import { registry } from "../dialects/index.ts";
import { adoptTarget } from "../dialects/target.ts";
import { spanOf } from "../ir/module.ts";
import type { Operation } from "../ir/operation.ts";
import { parseModule } from "../ir/parse/index.ts";
import { verifyModule } from "../ir/verify/index.ts";
import { setSyntax } from "../ir/versions.ts";
import type { FrontEndContext, Unit } from "../openacc/front-end.ts";
import { refuseForeignOps } from "../passes/lowering/foreign-ops.ts";
import { chosenTarget } from "../source/cpu-targets.ts";
import { UsageError } from "../source/failure.ts";
import type { SourceFile } from "../source/text.ts";

const shared = ["builtin", "acc", "arith", "cf", "scf", "llvm"];
const ofC = [...shared, "cir"];
const ofFortran = [...shared, "fir", "hlfir", "func", "math", "complex"];

export function readModule(source: SourceFile, context: FrontEndContext): Unit {
  const { diagnostics, options } = context;
  const module = parseModule({ source, start: 0, end: source.text.length }, registry);
  // The tools that finish a build are those of LLVM 22.
  setSyntax(module, "llvm22");
  adoptTarget(module, chosenTarget(context), { source, start: 0, end: 0 });
  const dialects = options.language === "fortran" ? ofFortran : ofC;
  let foreign: Operation | undefined;
  module.walk((op) => {
    if (!dialects.includes(op.name.split(".")[0])) foreign ??= op;
  });
  if (verifyModule(module, diagnostics) && foreign) {
    diagnostics.unsupported(
      spanOf(foreign),
      `building '${foreign.name}', in a module that is not as 'compile' prints it,`,
    );
  }
  refuseForeignOps(module, diagnostics);
  return {
    emit: () => module,
    outline() {
      throw new UsageError(`'${source.path}' is MLIR, which only 'opt', 'build' and 'run' read`);
    },
  };
}
