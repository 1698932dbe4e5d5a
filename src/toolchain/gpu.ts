/** Compiles a device module to PTX, with our device library and CUDA's libdevice, and puts that in the host's module. */
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { DEFAULT_GPU_ARCH } from "../driver/target.ts";
import { quote } from "../ir/literals.ts";
import { readFile, writeFile } from "../node/files.ts";
import { packageRoot } from "../node/package.ts";
import { GPU_TRIPLE, PTX_PLACEHOLDER } from "../passes/lowering/abi.ts";
import { Failure } from "../source/failure.ts";
import { decode, SourceFile } from "../source/text.ts";
import { cachedBuild } from "./runtime.ts";
import type { Tools } from "./tool.ts";

/** The first with both stack allocations whose size varies and over 4 KB of arguments. Later architectures raise it themselves. */
const PTX_VERSION = "+ptx81";

/** The intrinsics that the NVPTX back end has no code for. `runtime/gpu/libc.c` defines what they are renamed to. */
const MISSING_INTRINSIC =
  /@llvm\.(a?(?:sin|cos|tan)h?|atan2|exp(?:2|10)?|log(?:2|10)?|powi?|ldexp|ll?round)(?:\.i64)?\.(f32|f64)(?:\.i32)?(?=\()/g;

/** A GPU hides latency by the loads that one thread has in flight, so inner loops gain from more than LLVM's default. */
const UNROLLING = "--unroll-partial-threshold=600";

/** A file of the CUDA toolkit. */
export function findInCuda(path: string): string | undefined {
  const { CUDA_HOME, CUDA_PATH, PATH = "" } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) =>
    existsSync(join(folder, "nvcc")) ? join(folder, "..") : [],
  );
  const roots = CUDA_HOME ? [CUDA_HOME] : [CUDA_PATH ?? [], onPath, "/usr/local/cuda", "/usr/lib/cuda"].flat();
  return roots.map((root) => join(root, path)).find((file) => existsSync(file));
}

function deviceLibrary(tools: Tools): Promise<string> {
  const sources = ["gpu/threads.c", "gpu/libc.c", "gpu/string.c"];
  const flags = [
    `--target=${GPU_TRIPLE}`,
    `-march=${DEFAULT_GPU_ARCH}`,
    "-Xclang",
    "-target-feature",
    "-Xclang",
    PTX_VERSION,
  ];
  flags.push("-ffreestanding", "-nostdlibinc", "-fno-math-errno", "-O2", "-c", "-emit-llvm");
  return cachedBuild(tools, "gpu.bc", [...sources, "gpu/launch.h", "include/openacc.h"], flags, async (product) => {
    const parts = sources.map((_, at) => `${product}.${at}`);
    for (const [at, source] of sources.entries()) {
      await tools.run("clang", [...flags, join(packageRoot, "runtime", source), "-o", parts[at]]);
    }
    await tools.run("llvm-link", [...parts, "-o", product]);
  });
}

/** Changes instructions and declarations only, since the lines that define globals hold the program's strings. */
function suitBackEnd(ir: string): string {
  return (
    ir
      .replace(/^(?: |declare ).*@llvm\..*$/gm, (line) => line.replace(MISSING_INTRINSIC, "@__acc_$1_$2"))
      // The back end may assume that a stack allocation of varying size is aligned to 16 bytes, yet align it to only 8.
      .replace(/^( +%\S+ = alloca .*, i\d+ %\S+), align (?:\d|16)\b/gm, "$1, align 32")
  );
}

/**
 * Given a register that is wider than the store, NVIDIA's assembler converts the number in it if a floating-point instruction
 * wrote it, where LLVM means its low bits. So those are taken first.
 */
function narrowStores(ptx: string): string {
  return ptx.replace(
    /^\t(st(?:\.\w+)*\.b(8|16|32)\s+\[[^\]]*\]), (%r(d?)\d+);$/gm,
    (line, store, bits, register, wide) => {
      const [from, to] = [wide ? 64 : 32, Math.max(Number(bits), 16)];
      return from === to ? line : `\t{ .reg .b${to} low; cvt.u${to}.u${from} low, ${register}; ${store}, low; }`;
    },
  );
}

/** Only Flang's back end knows which statements it leaves to its runtime. It passes the calls their file and line. */
function missingRuntime(ir: string, names: readonly string[]): Failure {
  const calls = [...ir.matchAll(/call .*@(_Fortran\w+)\(.*(@_QQcl\w+), i32 (\d+)/g)];
  const [, name = names[0], constant, line] = calls.find(([, callee]) => names.includes(callee)) ?? [];
  const message = `this needs Fortran's runtime library (${name}), which a GPU does not have`;
  const literal = constant && new RegExp(`^${constant} = .* c"(.*)\\\\00"`, "m").exec(ir)?.[1];
  const path =
    literal &&
    decode(
      literal.replace(/\\(\\|\w\w)/g, (_, code: string) =>
        code === "\\" ? code : String.fromCharCode(parseInt(code, 16)),
      ),
    );
  if (!path || !existsSync(path)) return new Failure("no-device-version", message);
  const source = new SourceFile(path, readFile(path));
  const text = source.line(Number(line));
  const start = source.lineStarts[Number(line) - 1];
  return new Failure("no-device-version", message, {
    source,
    start: start + text.search(/\S|$/),
    end: start + text.length,
  });
}

export interface GpuOptions {
  /** Such as `sm_90`. */
  readonly gpuArch: string;
  /** Whether a product and a sum may be one fused operation, with one rounding. */
  readonly fuses: boolean;
  /** Whether single-precision division and square root may be approximate. */
  fastMath: boolean;
}

/** Takes LLVM IR in `STEM.ll`, and gives the text of `STEM.ptx`. */
export async function compileToPtx(
  tools: Tools,
  stem: string,
  { gpuArch: arch, fuses, fastMath }: GpuOptions,
): Promise<string> {
  const ir = readFileSync(`${stem}.ll`, "latin1");
  writeFile(`${stem}.ll`, suitBackEnd(ir));
  const libraries = [await deviceLibrary(tools), findInCuda("nvvm/libdevice/libdevice.10.bc") ?? []].flat();
  const target = [
    `-mtriple=${GPU_TRIPLE}`,
    `-mcpu=${arch}`,
    ...(Number.parseInt(arch.slice(3)) <= 90 ? [`-mattr=${PTX_VERSION}`] : []),
  ];
  const linking = ["--only-needed", "--internalize", "--suppress-warnings"];
  await tools.run("llvm-link", [...linking, `${stem}.ll`, ...libraries, "-o", `${stem}.linked.bc`]);
  await tools.run("opt", [...target, "-O3", UNROLLING, `${stem}.linked.bc`, "-o", `${stem}.bc`]);
  const arithmetic = [
    `--nvptx-fma-level=${fuses ? 2 : 0}`,
    ...(fastMath ? ["--nvptx-prec-divf32=0", "--nvptx-prec-sqrtf32=false"] : []),
  ];
  await tools.run("llc", [...target, ...arithmetic, "-O3", `${stem}.bc`, "-o", `${stem}.ptx`]);
  const ptx = shareVariables(narrowStores(readFileSync(`${stem}.ptx`, "latin1")));
  writeFile(`${stem}.ptx`, ptx);
  if (/^\.extern \.func.*\b__nv_/m.test(ptx)) {
    throw new Failure(
      "toolchain",
      "device code needs CUDA's libdevice; install the CUDA toolkit, or set CUDA_HOME to it",
    );
  }
  const missing = [...ptx.matchAll(/^\.extern \.func.*?(_Fortran\w+)/gm)].map(([, name]) => name);
  if (missing.length > 0) throw missingRuntime(ir, missing);
  return ptx;
}

/** The module is MLIR, where a string's type goes without saying, or LLVM IR. */
export function embedPtx(hostModule: string, ptx: string): void {
  const spelled = (bytes: string): string =>
    hostModule.endsWith(".mlir") ? `(${quote(`${bytes}\0`)})` : `[${bytes.length + 1} x i8] c${quote(`${bytes}\0`)}`;
  const text = readFileSync(hostModule, "latin1");
  writeFile(
    hostModule,
    text.replace(spelled(PTX_PLACEHOLDER), () => spelled(ptx)),
  );
}

/** Linking the device library makes its weak variables local to the file, but a program must have one of each. */
function shareVariables(ptx: string): string {
  return ptx.replace(/^\.global .* __acc_(?:device_lock|own_begin|own_end)\b/gm, ".weak $&");
}
