/** Compiles a device module to PTX, with our device library and CUDA's libdevice, and puts that in the host's module. */
import { gpuTarget } from "../../passes/lowering/targets.ts";
import { hashOf } from "../../source/hash.ts";
import { existsSync, readFileSync } from "node:fs";
import { quote } from "../../ir/literals.ts";
import { readFile, writeFile } from "../../node/files.ts";
import { GPU_CODE_PLACEHOLDER } from "../../passes/lowering/abi.ts";
import { Failure } from "../../source/failure.ts";
import { decode, SourceFile } from "../../source/text.ts";
import type { Tools } from "../tool.ts";
import { packCode, type GpuOptions } from "./container.ts";
import { findInCuda } from "./cuda.ts";
import { deviceLibrary, intrinsicRenames, PTX_VERSION } from "./library.ts";
import { importsOf, narrowStores, symbolsIn } from "./ptx.ts";

/** These architectures need a later PTX version, and LLVM picks the first version that supports them. */
const LATER_ARCH = /^sm_(?:88|1\d\d)/;

/**
 * A GPU hides latency by the loads that one thread has in flight, so inner loops gain from more unrolling than LLVM's default.
 * A private array stays in registers only if the loops over it are unrolled whole.
 */
const UNROLLING = ["--unroll-partial-threshold=128", "--unroll-threshold=1500"];

const LINKING = ["--only-needed", "--internalize", "--suppress-warnings"];

/**
 * Creates the error for a call of Fortran's runtime. Only Flang's back end knows which statements need the runtime, so
 * the location comes from the file and line that it passes to the call.
 */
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

/**
 * Links the heap in last, because LLVM removes needless calls of `malloc` and `free` only while they have no
 * definition. Bitcode holds its symbols' names as plain text, so a search tells whether the heap is needed.
 */
async function addHeap(tools: Tools, stem: string, target: readonly string[]): Promise<void> {
  if (!/malloc|free/.test(readFileSync(`${stem}.bc`, "latin1"))) return;
  await tools.run("llvm-link", [...LINKING, `${stem}.bc`, await deviceLibrary(tools, "heap"), "-o", `${stem}.heap.bc`]);
  await tools.run("opt", [...target, "-passes=always-inline,globaldce", `${stem}.heap.bc`, "-o", `${stem}.bc`]);
}

/**
 * Reads `STEM.linked.bc`, writes the optimized `STEM.bc`, and returns the PTX. Symbols that the file `kept` does not
 * list become local.
 */
export async function optimizeToPtx(tools: Tools, stem: string, options: GpuOptions, kept?: string): Promise<string> {
  const { gpuArch: arch, fuses, fastMath } = options;
  const target = [
    `-mtriple=${gpuTarget.triple}`,
    `-mcpu=${arch}`,
    ...(LATER_ARCH.test(arch) ? [] : [`-mattr=${PTX_VERSION}`]),
  ];
  const passes = kept ? ["-passes=internalize,default<O3>", `--internalize-public-api-file=${kept}`] : ["-O3"];
  await tools.run("opt", [...target, ...passes, ...UNROLLING, `${stem}.linked.bc`, "-o", `${stem}.bc`]);
  await addHeap(tools, stem, target);
  const arithmetic = [
    `--nvptx-fma-level=${fuses ? 2 : 0}`,
    ...(fastMath ? ["--nvptx-prec-divf32=0", "--nvptx-prec-sqrtf32=false"] : []),
  ];
  // The bitcode in an object is optimized again at link time, so the library's variables go only into this copy.
  const whole = `${stem}.whole.bc`;
  await tools.run("llvm-link", ["--only-needed", `${stem}.bc`, await deviceLibrary(tools, "variables"), "-o", whole]);
  await tools.run("llc", [...target, ...arithmetic, "-O3", whole, "-o", `${stem}.ptx`]);
  const ptx = narrowStores(readFileSync(`${stem}.ptx`, "latin1"));
  writeFile(`${stem}.ptx`, ptx);
  return ptx;
}

/** Compiles the LLVM IR in `STEM.ll`, and returns the packed code to embed in the object. */
export async function compileForGpu(
  tools: Tools,
  stem: string,
  { gpuArch, fuses, fastMath }: GpuOptions,
): Promise<string> {
  const options = { gpuArch, fuses, fastMath };
  const [renames, renamed] = [`${stem}.renames`, `${stem}.renamed.bc`];
  writeFile(renames, intrinsicRenames());
  await tools.run("opt", ["-passes=rewrite-symbols", `-rewrite-map-file=${renames}`, `${stem}.ll`, "-o", renamed]);
  const libraries = [await deviceLibrary(tools, "gpu"), findInCuda("nvvm/libdevice/libdevice.10.bc") ?? []].flat();
  await tools.run("llvm-link", [...LINKING, renamed, ...libraries, "-o", `${stem}.linked.bc`]);
  const ptx = await optimizeToPtx(tools, stem, options);
  const imports = importsOf(symbolsIn(ptx));
  if (imports.some((name) => name.startsWith("__nv_"))) {
    throw new Failure(
      "toolchain",
      "device code needs CUDA's libdevice; install the CUDA toolkit, or set CUDA_HOME to it",
    );
  }
  const missing = imports.filter((name) => name.startsWith("_Fortran"));
  if (missing.length > 0) throw missingRuntime(readFileSync(`${stem}.ll`, "latin1"), missing);
  return packCode({ tag: hashOf(ptx), options, ptx, bitcode: readFileSync(`${stem}.bc`, "latin1") });
}

/** Replaces the placeholder in the host's module, which is MLIR or LLVM IR. Only LLVM IR spells a string's type. */
export function embedCode(hostModule: string, code: string): void {
  const spelled = (bytes: string): string =>
    hostModule.endsWith(".mlir") ? `(${quote(`${bytes}\0`)})` : `[${bytes.length + 1} x i8] c${quote(`${bytes}\0`)}`;
  const text = readFileSync(hostModule, "latin1");
  writeFile(
    hostModule,
    text.replace(spelled(GPU_CODE_PLACEHOLDER), () => spelled(code)),
  );
}
