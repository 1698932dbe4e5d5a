/**
 * Finishes the GPU code of a linked image. Each file that calls routines in other files is optimized again with them,
 * so that they are inlined. If CUDA's tools are installed, all the code is then assembled, so that the driver need not
 * compile it each time the program starts.
 */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../ir/literals.ts";
import { diskFiles, writeFile } from "../../node/files.ts";
import { GENERAL_SUFFIX, GPU_CODE_SECTION } from "../../passes/lowering/abi.ts";
import { gpuTarget } from "../../passes/lowering/targets.ts";
import { encode } from "../../source/text.ts";
import { readSection } from "../elf.ts";
import { requireTool } from "../find.ts";
import { cachedProduct } from "../runtime.ts";
import { assembleObject } from "../settings.ts";
import { inParallel, ToolFailure, type Tools } from "../tool.ts";
import { optimizeToPtx } from "./compile.ts";
import { packCode, unpackCodes, type GpuCode } from "./container.ts";
import { archNumber, findInCuda, machineArchs } from "./cuda.ts";
import { exportsOf, importsOf, symbolsIn, traitBits, traitsOf, weaken, withoutKernels, type PtxSymbol } from "./ptx.ts";

interface File extends GpuCode {
  readonly stem: string;
  readonly symbols: readonly PtxSymbol[];
}

export interface FinishedCode {
  /** An object to link in. */
  readonly object: string;
  /** The routines that no file of the image defines. */
  readonly missing: readonly string[];
}

const hashOf = (...parts: string[]): string =>
  createHash("sha256").update(parts.join("\0"), "latin1").digest("hex").slice(0, 24);

/** Returns undefined if the image has no GPU code. */
export async function finishGpuCode(tools: Tools, image: string): Promise<FinishedCode | undefined> {
  const files = unpackCodes(readSection(image, GPU_CODE_SECTION) ?? "").map((code, at): File => ({
    ...code,
    stem: join(tools.folder, `gpu-${at}`),
    symbols: symbolsIn(code.ptx),
  }));
  if (files.length === 0) return undefined;
  const definers = new Map(files.flatMap((file) => exportsOf(file.symbols).map(({ name }) => [name, file] as const)));
  const missing = files.flatMap(({ symbols }) => importsOf(symbols).filter((name) => !definers.has(name)));
  const inlined = new Map<File, GpuCode>();
  for (const file of files) writeFile(`${file.stem}.in.bc`, file.bitcode);
  await inParallel(files, async (file) => {
    const needed = new Set([file]);
    for (const each of needed) for (const name of importsOf(each.symbols)) needed.add(definers.get(name) ?? file);
    if (needed.size > 1) inlined.set(file, await inline(tools, [...needed], definers));
  });
  const finished = files.map((file) => ({ ...file, ...inlined.get(file) }));
  const machineCode = missing.length === 0 ? await assemble(tools, finished) : [];
  return {
    object: await describeCode(
      tools,
      files.flatMap((file) => inlined.get(file) ?? []),
      machineCode,
    ),
    missing: [...new Set(missing)],
  };
}

/** Returns the first file's code, optimized together with what it needs from the other files. */
async function inline(tools: Tools, files: readonly File[], definers: ReadonlyMap<string, File>): Promise<GpuCode> {
  const [{ stem, symbols, options, tag }] = files;
  const own = new Set(exportsOf(symbols).map(({ name }) => name));
  const mayUseArenas = files.some(
    (file) => traitsOf(file.ptx) & traitBits.arenas || importsOf(file.symbols).some((name) => !definers.has(name)),
  );
  const variables = files.flatMap((file) =>
    exportsOf(file.symbols).flatMap(({ kind, name }) => (kind === "global" ? name : [])),
  );
  const kept = [...own, ...variables].filter((name) => name !== "__acc_routines_use_arenas");
  const key = hashOf(
    kept.join(),
    JSON.stringify(options),
    `${diskFiles.stamp(requireTool("opt"))}`,
    `${mayUseArenas}`,
    ...files.map(({ bitcode }) => bitcode),
  );
  const product = await cachedProduct(tools, `gpu/${key}`, async (path) => {
    writeFile(`${stem}.kept`, `${kept.join("\n")}\n`);
    writeFile(
      `${stem}.flag.ll`,
      `target triple = "${gpuTarget.triple}"\n@__acc_routines_use_arenas = constant i32 ${Number(mayUseArenas)}\n`,
    );
    // `--only-needed` takes from each file only what the files before it need, so the others are first linked into one.
    await tools.run("llvm-link", [
      "--suppress-warnings",
      ...files.slice(1).map((file) => `${file.stem}.in.bc`),
      `${stem}.flag.ll`,
      "-o",
      `${stem}.others.bc`,
    ]);
    await tools.run("llvm-link", [
      "--suppress-warnings",
      "--only-needed",
      `${stem}.in.bc`,
      `${stem}.others.bc`,
      "-o",
      `${stem}.linked.bc`,
    ]);
    const ptx = await optimizeToPtx(tools, stem, options, `${stem}.kept`);
    const borrowed = symbolsIn(ptx).filter(
      ({ kind, linkage, name }) => kind === "global" && linkage === "visible" && !own.has(name),
    );
    writeFile(
      path,
      packCode({ tag, options, ptx: weaken(ptx, borrowed), bitcode: readFileSync(`${stem}.bc`, "latin1") }),
    );
  });
  return unpackCodes(readFileSync(product, "latin1"))[0];
}

/**
 * Assembles the files, and returns each architecture with the path of its code. The result is empty if CUDA's tools are
 * missing, or are too old for an architecture.
 */
async function assemble(tools: Tools, files: readonly File[]): Promise<[arch: string, path: string][]> {
  const [ptxas, nvlink] = ["bin/ptxas", "bin/nvlink"].map(findInCuda);
  if (!ptxas || !nvlink) return [];
  const [oldest] = files.map(({ options }) => options.gpuArch).sort((a, b) => archNumber(b) - archNumber(a));
  const archs = await machineArchs(tools, oldest);
  // The assembler generates better code for a file whose functions no other file calls. After inlining, that holds
  // unless there are indirect calls.
  const mode = files.some(({ ptx }) => ptx.includes(".callprototype"))
    ? "--compile-only"
    : "--extensible-whole-program";
  const parts = archs.flatMap((arch) => files.map((file) => ({ arch, file, path: `${file.stem}.${arch}.cubin` })));
  try {
    await inParallel(parts, async ({ arch, file, path }) => {
      // A self-contained file's general kernels are left out, since the driver can compile one if it is ever launched.
      const ptx =
        traitsOf(file.ptx) & traitBits.alone
          ? withoutKernels(file.ptx, (name) => name.endsWith(GENERAL_SUFFIX))
          : file.ptx;
      const product = await cachedProduct(
        tools,
        `gpu/${hashOf(ptx, arch, mode, `${diskFiles.stamp(ptxas)}`)}`,
        async (cubin) => {
          writeFile(`${path}.ptx`, ptx);
          await tools.output(ptxas, [`-arch=${arch}`, mode, `${path}.ptx`, "-o", cubin]);
        },
      );
      writeFile(path, readFileSync(product));
    });
    const linked = archs.map((arch): [string, string] => [arch, join(tools.folder, `gpu.${arch}.cubin`)]);
    await inParallel(linked, async ([arch, output]) => {
      await tools.output(nvlink, [
        `-arch=${arch}`,
        ...parts.flatMap((part) => (part.arch === arch ? part.path : [])),
        "-o",
        output,
      ]);
    });
    return linked;
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    // Variables may be in a shared library, and then only the driver can link the code.
    if (!/Undefined reference/.test(error.output))
      tools.show(`acclower: warning: the GPU's driver will have to compile this program, since ${error.message}`);
    return [];
  }
}

/** Creates an object that holds the image's `LinkedCode`; see runtime/abi.h. */
async function describeCode(
  tools: Tools,
  inlined: readonly GpuCode[],
  machineCode: readonly [string, string][],
): Promise<string> {
  const stem = join(tools.folder, "gpu-code");
  inlined.forEach((code, at) => writeFile(`${stem}.${at}`, `${packCode(code)}\0`));
  const included = (label: string, path: string): string[] => [
    ".balign 16",
    `${label}: .incbin ${quote(encode(path))}`,
  ];
  const bounds = ["start", "stop"].map((end) => `__${end}_${GPU_CODE_SECTION}`);
  const lines = [
    `.section ${GPU_CODE_SECTION}_inlined, "a"`,
    ...inlined.flatMap((_, at) => included(`inlined${at}`, `${stem}.${at}`)),
    ".section .rodata",
    ...machineCode.flatMap(([arch, path]) => included(arch, path)),
    '.section .data.rel.ro, "aw"',
    ".balign 8",
    ...[...bounds, "__acc_image_code"].map((name) => `.hidden ${name}`),
    ".globl __acc_image_code",
    `__acc_image_code: .quad ${bounds.join(", ")}, inlined, machine_code`,
    `inlined: .quad ${[...inlined.map((_, at) => `inlined${at}`), 0].join(", ")}`,
    `machine_code: .quad ${[...machineCode.flatMap(([arch]) => [archNumber(arch), arch]), 0, 0].join(", ")}`,
  ];
  return assembleObject(tools, "gpu-code", lines);
}
