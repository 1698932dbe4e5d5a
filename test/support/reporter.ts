// Says which tests were skipped and what to install, and ends with the counts. ACCLOWER_NO_SKIP makes a skip a failure.
import type { Reporter, TestModule } from "vitest/node";
import { installCommand } from "../../src/toolchain/find.ts";

/** A file with more skipped tests than this gets only their number. */
const MOST_NAMED = 5;

export default class Summary implements Reporter {
  onTestRunEnd(modules: readonly TestModule[], errors: readonly unknown[]) {
    const count = (module: TestModule, state: "passed" | "failed" | "skipped") =>
      [...module.children.allTests(state)].length;
    const total = (state: "passed" | "failed" | "skipped") =>
      modules.reduce((sum, module) => sum + count(module, state), 0);
    let failed = total("failed") + errors.length + modules.filter((module) => module.errors().length > 0).length;

    if (total("skipped") > 0) {
      console.log("Skipped:");
      for (const module of modules.filter((module) => count(module, "skipped") > 0)) {
        const skipped = [...module.children.allTests("skipped")];
        const names = skipped.length > MOST_NAMED ? [] : skipped.map(({ name }) => `\n    ${name}`);
        console.log(`  ${skipped.length} in ${module.relativeModuleId}${names.join("")}`);
      }
      console.log(
        `Tests that need LLVM 22 run after: ${installCommand}\nThose of LLVM's sanitizers and of coverage also need libclang-rt-22-dev, and those of AArch64 need what docs/targets.md lists.\nThe other programs that tests use are listed in .ci/run.\n`,
      );
      if (process.env.ACCLOWER_NO_SKIP) {
        failed += total("skipped");
        process.exitCode = 1;
      }
    }
    console.log(`${total("passed")} passed, ${failed} failed`);
  }
}
