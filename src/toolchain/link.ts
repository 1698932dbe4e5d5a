/** Links objects with the OpenACC runtime, and with the runtimes of the languages that they may be written in. */
import { join } from "node:path";
import { Failure } from "../source/failure.ts";
import type { Language } from "../source/options.ts";
import { findTool } from "./find.ts";
import { runtimeLibrary } from "./runtime.ts";
import type { Tools } from "./tool.ts";

/** `languages` is undefined if some objects were not made by this build. Returns the path of the result. */
export async function link(
  tools: Tools,
  args: readonly string[],
  languages: ReadonlySet<Language> | undefined,
): Promise<string> {
  const fortran = languages ? languages.has("fortran") : findTool("flang") !== undefined;
  const cpp = languages?.has("c++") ?? true;
  const output = join(tools.folder, "a.out");
  const driver = fortran ? "flang" : "clang";
  const all = [
    ...(findTool("ld.lld") ? ["-fuse-ld=lld"] : []),
    ...args,
    await runtimeLibrary(tools),
    ...["-Wl,--as-needed", ...(cpp ? ["-lstdc++"] : []), "-lpthread", "-ldl", "-lm", "-o", output],
  ];
  try {
    await tools.run(driver, all);
  } catch (error) {
    // An internal procedure that is passed as an argument is called through code on the stack. lld must be told so.
    if (!(error instanceof Failure && error.message.includes("requires an executable stack"))) throw error;
    await tools.run(driver, [...all, "-Wl,-z,execstack"]);
  }
  return output;
}
