/** Our device library, which is compiled from `runtime/gpu` to bitcode once for each user. */
import { join } from "node:path";
import { writeFile } from "../../node/files.ts";
import { packageRoot } from "../../node/package.ts";
import { gpuTarget } from "../../passes/lowering/targets.ts";
import { cachedBuild } from "../runtime.ts";
import type { Tools } from "../tool.ts";
import { complexAdapters, complexRenames } from "./complex-adapters.ts";

/**
 * The first PTX version with both dynamic stack allocation and over 4 KB of kernel arguments. Later architectures raise
 * it.
 */
export const PTX_VERSION = "+ptx81";

/** The files of runtime/gpu in each part. */
const parts = {
  gpu: ["threads", "storage", "windows", "types", "libc", "string"],
  heap: ["heap"],
  variables: ["variables"],
};

const FLAGS = [
  ...[`--target=${gpuTarget.triple}`, `-march=${gpuTarget.oldestArch}`],
  ...["-Xclang", "-target-feature", "-Xclang", PTX_VERSION],
  // The last passes of -O2, which `-flto=thin` leaves out, would drop the assumptions that are meant for the callers.
  ...["-ffreestanding", "-nostdlibinc", "-fno-math-errno", "-O2", "-flto=thin", "-c", "-emit-llvm"],
];

export function deviceLibrary(tools: Tools, part: keyof typeof parts): Promise<string> {
  const sources = parts[part].map((name) => `gpu/${name}.c`);
  const headers = ["gpu/launch.h", "gpu/device.h", "include/openacc.h"];
  // Device code keeps the host's calling convention, and the library is written for System V's.
  const adapts = part === "gpu" && tools.platform.target.convention === "aapcs64";
  const flags = adapts ? [...FLAGS, ...complexRenames()] : FLAGS;
  const adapters = adapts ? complexAdapters() : "";
  return cachedBuild(tools, `${part}.bc`, [...sources, ...headers], [...flags, adapters], async (product) => {
    const modules = sources.map((_, at) => `${product}.${at}`);
    for (const [at, source] of sources.entries()) {
      // No thread waits for another in the C library, so loops that call it can be unrolled.
      const own = source.endsWith("libc.c") ? ["-fno-convergent-functions"] : [];
      await tools.run("clang", [...flags, ...own, join(packageRoot, "runtime", source), "-o", modules[at]]);
    }
    if (adapts) {
      writeFile(`${product}.ll`, adapters);
      modules.push(`${product}.ll`);
    }
    await tools.run("llvm-link", [...modules, "-o", product]);
  });
}

/**
 * The intrinsics that the NVPTX back end cannot lower, with the text before and after the type in their names.
 * `runtime/gpu/libc.c` defines a function for each, and explains why it also has its own square root of a `double`.
 */
const MISSING_INTRINSICS: readonly (readonly [names: string, beforeType: string, afterType: string])[] = [
  ["sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow", "", ""],
  ["powi ldexp", "", ".i32"],
  ["lround llround", ".i64", ""],
];

/** The map with which LLVM's pass `rewrite-symbols` turns calls of those intrinsics into calls of the library. */
export function intrinsicRenames(): string {
  const renames = MISSING_INTRINSICS.flatMap(([names, before, after]) =>
    names
      .split(" ")
      .flatMap((name) =>
        ["f32", "f64"].map((type) => [`llvm.${name}${before}.${type}${after}`, `__acc_${name}_${type}`]),
      ),
  );
  return [...renames, ["llvm.sqrt.f64", "__acc_sqrt_f64"]]
    .map(([source, target]) => `function: { source: ${source}, target: ${target} }\n`)
    .join("");
}
