/** Turns a lowered module into LLVM IR, assembly or an object. */
import { existsSync, readFileSync } from "node:fs";
import { split } from "shlex";
import { writeFile } from "../node/files.ts";
import { quote } from "../ir/literals.ts";
import { gpuTarget } from "../passes/lowering/targets.ts";
import { encode } from "../source/text.ts";
import { NEEDS_CONVENTION } from "../passes/lowering/abi.ts";
import type { Language, Visibility } from "../source/options.ts";
import { blame } from "./blame.ts";
import { compileForGpu, embedCode } from "./gpu/compile.ts";
import type { GpuOptions } from "./gpu/container.ts";
import { ToolFailure, type Tools } from "./tool.ts";

export interface CodeOptions extends GpuOptions {
  /** The optimization level: the text after `-O`. */
  optimization: string;
  debug: boolean;
  /** Flags such as `-march=native`. */
  machineFlags: string[];
  /** The visibility of a Fortran file's definitions. A C or C++ module already records its own. */
  visibility?: Visibility;
  /** `-fsanitize=address` */
  checksAddresses?: boolean;
  /** For `--coverage`: the path of gcov's files, without their extensions. */
  coverage?: string;
}

/** The number of a metadata node that no module has. */
const SPARE_NODE = 2 ** 31;
/** Selects the format of GCC 11, which Clang writes too. */
const GCOV_VERSION = "-default-gcov-version=B11*";

type MachineOptions = Pick<CodeOptions, "optimization" | "machineFlags">;

export const products = {
  llvm: { extension: ".ll", clang: ["-S", "-emit-llvm"] },
  assembly: { extension: ".s", clang: ["-S"] },
  object: { extension: ".o", clang: ["-c"] },
} as const;

export type Product = keyof typeof products;

/** Reads Fortran's `STEM.mlir` or C's `STEM.raw.ll`, and writes the product beside it. */
type BackEnd = (tools: Tools, stem: string, product: Product, options: CodeOptions) => Promise<void>;

/** Returns the arguments with which Clang compiles a module from its standard input. */
function clangArguments(
  { platform }: Tools,
  stem: string,
  product: Product,
  { optimization, machineFlags }: MachineOptions,
): string[] {
  const { clang, extension } = products[product];
  const flags = [...platform.flags, `-O${optimization}`, "-fPIC", "-Wno-override-module", ...machineFlags];
  return [...clang, ...flags, "-x", "ir", "-", "-o", stem + extension];
}

/** Starts Clang early. It takes as long to load as we take to lower a small file, so the two can overlap. */
export function prepareForC(tools: Tools, stem: string, product: Product, options: MachineOptions): void {
  tools.startEarly("clang", clangArguments(tools, stem, product, options));
}

const isInstrumented = ({ checksAddresses, coverage }: CodeOptions): boolean =>
  checksAddresses || coverage !== undefined;

/** Adds the names of gcov's files to the module, where LLVM's pass looks for them. */
function nameCoverageFiles(module: string, stem: string): void {
  const text = readFileSync(module, "latin1");
  const unit = /^(!\d+) = distinct !DICompileUnit/m.exec(text)?.[1];
  const files = ["gcno", "gcda"].map((extension) => `!${quote(encode(`${stem}.${extension}`))}`);
  if (unit)
    writeFile(module, `${text}\n!llvm.gcov = !{!${SPARE_NODE}}\n!${SPARE_NODE} = !{${files.join(", ")}, ${unit}}\n`);
}

/** Instruments and compiles the LLVM IR file `input`. The sanitizer's pass skips functions that lack its attribute. */
async function compileInstrumented(
  tools: Tools,
  stem: string,
  input: string,
  product: Product,
  options: CodeOptions,
): Promise<void> {
  const { checksAddresses, coverage } = options;
  const marked = `${stem}.marked.bc`;
  if (coverage !== undefined) nameCoverageFiles(input, coverage);
  const passes =
    coverage === undefined ? ["-passes=forceattrs"] : ["-passes=forceattrs,insert-gcov-profiling", GCOV_VERSION];
  const marks = checksAddresses ? ["-force-attribute=sanitize_address"] : [];
  await tools.run("opt", [...passes, ...marks, input, "-o", marked]);
  const sanitizer = checksAddresses ? ["-fsanitize=address"] : [];
  await tools.run("clang", [...sanitizer, ...clangArguments(tools, stem, product, options)], marked);
}

const throughClang: BackEnd = (tools, stem, product, options) =>
  isInstrumented(options)
    ? compileInstrumented(tools, stem, `${stem}.raw.ll`, product, options)
    : tools.run("clang", clangArguments(tools, stem, product, options), `${stem}.raw.ll`);

/**
 * Returns the target flags for Flang's front end. Only the front end reads MLIR, and only Flang's driver can resolve
 * `-march=native`, so this asks the driver which flags it would pass.
 */
async function flangTarget(tools: Tools, machineFlags: readonly string[]): Promise<string[]> {
  const cpuFlags = machineFlags.filter((flag) => /^-m(?:arch|tune)=/.test(flag));
  const { target } = tools.platform;
  if (cpuFlags.length === 0) return ["-triple", target.triple, ...target.baseline];
  const plan = await tools.output("flang", [
    "-###",
    ...tools.platform.flags,
    ...cpuFlags,
    "-c",
    "-x",
    "f95",
    "/dev/null",
  ]);
  const words = split(plan.trimEnd().split("\n").at(-1) ?? "");
  return words.flatMap((word, index) =>
    /^-(?:triple|target-cpu|tune-cpu|target-feature)$/.test(word) ? [word, words[index + 1]] : [],
  );
}

/** Matches the text before the visibility in the definition of one of the program's non-local functions or globals. */
const DEFINITION =
  /^(?:define|@\S+ =)(?<!^@"?(?:__acc|llvm\.).*)(?! (?:internal|private|external|extern_weak|available_externally) )(?: (?:weak|linkonce|common)\w*)?(?: dso_local)?(?= )/gm;

/** FIR cannot give a symbol a visibility, so this adds it to the LLVM IR. */
function withVisibility(ir: string, visibility: Visibility): string {
  return ir.replace(DEFINITION, `$& ${visibility === "protected" ? "protected" : "hidden"}`);
}

/**
 * Flang optimizes the module, and Clang generates the machine code. Flang has no assembler for our notes, and it puts
 * constructors where LLD never runs them.
 */
const throughFlang: BackEnd = async (tools, stem, product, options) => {
  const { optimization, debug, machineFlags, visibility = "default" } = options;
  const level = { s: "2", z: "2", g: "1" }[optimization] ?? optimization;
  const { clang, extension } = products[product];
  const asText = product === "llvm" || visibility !== "default" || isInstrumented(options);
  const [emit, optimized] = asText ? ["-emit-llvm", `${stem}.ll`] : ["-emit-llvm-bc", `${stem}.bc`];
  const flags = [`-O${level}`, "-Xclang", "-disable-llvm-passes", "-fPIC", "-Wno-override-module", ...machineFlags];
  const forClang = [...tools.platform.flags, ...clang, ...flags, "-x", "ir", "-", "-o", stem + extension];
  if (product !== "llvm") tools.startEarly("clang", forClang);
  await tools.run(
    "flang",
    [
      ...["-fc1", emit, `-O${level}`, "-mrelocation-model", "pic", "-pic-level", "2"],
      ...(Number(level) >= 2 ? ["-vectorize-loops", "-vectorize-slp", "-fversion-loops-for-stride"] : []),
      ...(debug ? ["-debug-info-kind=standalone"] : []),
      ...(await flangTarget(tools, machineFlags)),
      // Flang records this name in the debug information, so it must not be the temporary one. With "-", Flang is very
      // slow.
      ...["-x", "mlir", "/dev/stdin", "-o", optimized],
    ],
    `${stem}.mlir`,
  );
  if (visibility !== "default") writeFile(optimized, withVisibility(readFileSync(optimized, "latin1"), visibility));
  if (isInstrumented(options)) await compileInstrumented(tools, stem, optimized, product, options);
  else if (product !== "llvm") await tools.run("clang", forClang, optimized);
};

/**
 * Rewrites a GPU module to the host's calling convention if it needs that, since our C code uses that convention on a
 * GPU too. Returns the file for Flang to compile.
 */
async function withConvention(tools: Tools, stem: string, flang: readonly string[]): Promise<string> {
  if (!readFileSync(`${stem}.mlir`, "latin1").includes(NEEDS_CONVENTION)) return `${stem}.mlir`;
  const [lowered, rewritten] = [`${stem}.fir.mlir`, `${stem}.rewritten.mlir`];
  // These passes give wrong code for HLFIR.
  await tools.run("flang", [...flang, "-emit-fir", "-mmlir", "--mlir-print-debuginfo", `${stem}.mlir`, "-o", lowered]);
  const passes = [
    "--abstract-result",
    `--target-rewrite=target=${tools.platform.target.triple} no-character-conversion`,
    // This pass rewrites nothing. It only restores the module's own triple.
    `--target-rewrite=target=${gpuTarget.triple} no-character-conversion no-complex-conversion no-struct-conversion`,
  ];
  await tools.run("fir-opt", [...passes, "--mlir-print-debuginfo", lowered, "-o", rewritten]);
  return rewritten;
}

/** Compiles `STEM.gpu.mlir` or `STEM.gpu.ll`, and puts the PTX into the host's module. */
async function addGpuCode(tools: Tools, language: Language, stem: string, options: CodeOptions): Promise<void> {
  const device = `${stem}.gpu`;
  const flang = ["-fc1", "-triple", gpuTarget.triple, "-target-cpu", options.gpuArch, "-O2", "-fstack-arrays"];
  // Only the Fortran runtime and polymorphism read a descriptor's type information, and device code has neither.
  flang.push("-mmlir", "-ignore-missing-type-desc");
  // Loops are unrolled after the device library is linked in, and a loop that Flang had unrolled would be skipped then.
  flang.push("-fno-unroll-loops");
  if (language === "fortran")
    await tools.run("flang", [
      ...flang,
      "-emit-llvm",
      await withConvention(tools, device, flang),
      "-o",
      `${device}.ll`,
    ]);
  embedCode(language === "fortran" ? `${stem}.mlir` : `${stem}.raw.ll`, await compileForGpu(tools, device, options));
}

/** Compiles the files of a module, and returns the path of the product. */
export async function generateCode(
  tools: Tools,
  language: Language,
  stem: string,
  product: Product,
  options: CodeOptions,
): Promise<string> {
  try {
    if (["mlir", "ll"].some((extension) => existsSync(`${stem}.gpu.${extension}`)))
      await addGpuCode(tools, language, stem, options);
    await (language === "fortran" ? throughFlang : throughClang)(tools, stem, product, options);
  } catch (error) {
    throw error instanceof ToolFailure ? await blame(error, tools, options.machineFlags) : error;
  }
  return stem + products[product].extension;
}
