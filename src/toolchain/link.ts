/** Links objects with the OpenACC runtime, and with the runtimes of the languages that they may be written in. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { split } from "shlex";
import type { Target } from "../driver/target.ts";
import { diskFiles } from "../node/files.ts";
import { DEVICE_SUFFIX, sourceName } from "../source/source-names.ts";
import { deviceWithCode, targetDevices } from "../passes/lowering/targets.ts";
import { Failure } from "../source/failure.ts";
import { noteTypes, RUNTIME_MARK, targetAssembly } from "../source/notes.ts";
import type { Language, ProgramSetting } from "../source/options.ts";
import { notesOfType, readNotes, type Note } from "./elf.ts";
import { findTool } from "./find.ts";
import { finishGpuCode } from "./gpu/link.ts";
import { archiveOf, type LinkedInputs } from "./linked-inputs.ts";
import type { Platform } from "./platform.ts";
import { runtimeLibrary } from "./runtime.ts";
import { additionsFor, assembleObject, type Image } from "./settings.ts";
import { checkTargets, targetNoteFor, targetsIn } from "./targets.ts";
import type { Tools } from "./tool.ts";
import { checkUnfitCalls } from "./unfit-calls.ts";

export interface LinkOptions {
  /** The languages of the objects, or undefined if this build did not compile them all. */
  readonly languages: ReadonlySet<Language> | undefined;
  /** The parts of the target that the command line gives. */
  readonly asked: Partial<Target>;
  readonly tracesCrashes: boolean;
  /** `-fsanitize=address` */
  readonly checksAddresses: boolean;
  /** `--coverage` */
  readonly covers: boolean;
  /** The settings on the command line. Objects may ask for more. */
  readonly settings: readonly ProgramSetting[];
}

/** Matches the files that the driver adds to every link. */
const SYSTEM_FILE = /^(?:[SrM]?crt\w*\.o$|ld-linux|lib(?:acclower|c|m|mvec|dl|pthread|gcc|stdc\+\+|flang_rt)[._-])/;

/** Runs the linker with `--trace`. Returns the files that it lists, and shows the rest of its output. */
async function runTraced(tools: Tools, args: readonly string[]): Promise<string[]> {
  const isInput = (line: string): boolean => diskFiles.stamp(archiveOf(line)) !== undefined;
  const linesOf = (text: string): string[] => text.split("\n").filter((line) => line !== "");
  const withoutInputs = (text: string): string =>
    linesOf(text)
      .flatMap((line) => (isInput(line) ? [] : `${line}\n`))
      .join("");
  try {
    // CMake and Autoconf learn a compiler's libraries from the linker's command.
    const output = await tools.output("clang", ["-Wl,--trace", ...(tools.verbose ? ["-v"] : []), ...args]);
    tools.show(withoutInputs(output));
    return linesOf(output).filter(isInput);
  } catch (error) {
    throw error instanceof Failure ? new Failure(error.rule, withoutInputs(error.message)) : error;
  }
}

function sortInputs(traced: readonly string[]): LinkedInputs {
  const objects: string[] = [];
  const libraries = new Map<string, Note[]>();
  for (const input of new Set(traced)) {
    const path = archiveOf(input);
    if (SYSTEM_FILE.test(basename(path))) continue;
    const notes = path === input ? readNotes(path) : undefined;
    if (notes) libraries.set(path, notes);
    else if (/\.(?:o|obj|a)$/.test(path)) objects.push(input);
  }
  return { objects, libraries };
}

function hasRuntime(notes: readonly Note[]): boolean {
  return notesOfType(notes, noteTypes.runtime).length > 0;
}

/**
 * A program without directives may still call the runtime, and then uses the device of its first object. If the link
 * asks for another device, this returns an object to put first.
 */
async function objectForTarget(tools: Tools, notes: readonly Note[], asked: Partial<Target>): Promise<string[]> {
  const { device } = asked;
  const objects = targetsIn(notes);
  if (!device || !hasRuntime(notes) || objects.some(({ source }) => source !== undefined)) return [];
  const wanted = targetNoteFor({ device, deviceType: asked.deviceType ?? targetDevices[device].deviceType });
  if (objects[0]?.device === wanted.device && (!asked.deviceType || objects[0].deviceType === wanted.deviceType))
    return [];
  return [await assembleObject(tools, "target", targetAssembly(wanted))];
}

/** Explains a link that failed because device versions are missing. The patterns match lld's and GNU ld's messages. */
function missingRoutines({ rule, message }: Failure): Failure | undefined {
  const symbols = [...message.matchAll(/undefined (?:symbol: |reference to `)([^\n']+)/g)].map(([, symbol]) => symbol);
  // The linker shows the suffix of a C++ name in brackets.
  const suffix = [DEVICE_SUFFIX, ` (${DEVICE_SUFFIX})`, ` [clone ${DEVICE_SUFFIX}]`];
  const names = symbols.flatMap((symbol) =>
    suffix.filter((end) => symbol.endsWith(end)).map((end) => `'${sourceName(symbol.slice(0, -end.length))}'`),
  );
  return names.length === 0 ? undefined : new Failure(rule, `${withoutDeviceVersions(names)}\n${message}`);
}

function withoutDeviceVersions(names: readonly string[]): string {
  const cause = `no file has a device version of ${[...new Set(names)].join(", ")}`;
  const advice = "'routine' makes one only in the file that defines the procedure, so not for a library's";
  return `${cause}; ${advice}`;
}

/** Returns the linker's flags for `-cudalib`. NVTX needs none, since it consists of headers. */
export function cudaLibraryFlags(names: ReadonlySet<string>): string[] {
  const libraries = [...names].filter((name) => !name.startsWith("nvtx"));
  const folder = join(process.env.CUDA_HOME ?? "/usr/local/cuda", "lib64");
  return libraries.length === 0 ? [] : [`-L${folder}`, `-Wl,-rpath,${folder}`, ...libraries.map((name) => `-l${name}`)];
}

/** Returns the library folders that the command line and the environment name. */
function namedFolders(args: readonly string[]): string[] {
  const named = args.flatMap((arg) => (arg.startsWith("-L") ? arg.slice(2) : []));
  return [...named, ...(process.env.LIBRARY_PATH?.split(":") ?? [])];
}

const FORTRAN_RUNTIME = "libflang_rt.runtime.a";

/**
 * Returns the flags that link Flang's runtime, or undefined if there is none. An installation has the runtime only for
 * this machine, so another target's is looked for where its package may have been unpacked: in LLVM's folder, in the
 * sysroot, or in a `-L` folder. We do not link with Flang's own driver, since on AArch64 it asks for a library of
 * Clang's that it does not need and that its package lacks.
 */
function fortranRuntimeFlags({ isCross, target, sysroot }: Platform, args: readonly string[]): string[] | undefined {
  const flang = findTool("flang");
  if (flang === undefined) return undefined;
  const llvm = dirname(dirname(realpathSync(flang)));
  if (!isCross) return [`-L${join(llvm, "lib")}`, "-lflang_rt.runtime"];
  const llvmFolders = [llvm, join(sysroot ?? "/", "usr/lib/llvm-22")];
  const folders = [...namedFolders(args), ...llvmFolders.map((each) => join(each, "lib/clang/22/lib", target.triple))];
  const found = folders.find((folder) => existsSync(join(folder, FORTRAN_RUNTIME)));
  return found === undefined ? undefined : [`-L${found}`, "-lflang_rt.runtime"];
}

function lackOfFortranRuntime({ target }: Platform): Failure {
  const advice = `take it from Debian's libflang-22-dev for ${target.debianArchitecture}, and name its folder with -L`;
  return new Failure("toolchain", `cannot find Flang's ${FORTRAN_RUNTIME} for ${target.name}; ${advice}`);
}

/** Drops NVTX's libraries if they are not installed. NVTX only labels a profile, so runtime/nvtx.c can replace it. */
export function withoutMissingNvtx(args: readonly string[], { root, target }: Platform): string[] {
  const folders = [...namedFolders(args), join(root, "usr/lib", target.name)];
  const isInstalled = (name: string): boolean => folders.some((folder) => existsSync(join(folder, `lib${name}.so`)));
  return args.filter((arg) => !/^-l(?:nvToolsExt|nvtx3interop)$/.test(arg) || isInstalled(arg.slice(2)));
}

/** Clang's own flag would put its library first, and then its `free` would be chosen over that of the managed heap. */
async function addressSanitizer(tools: Tools): Promise<string[]> {
  const plan = await tools.output("clang", ["-###", ...tools.platform.flags, "-fsanitize=address", "/dev/null"]);
  const words = split(plan.trimEnd().split("\n").at(-1) ?? "");
  const archives = words.filter((word) => /libclang_rt\.asan.*\.a$/.test(word));
  const lists = words.filter((word) => word.startsWith("--dynamic-list=")).map((word) => `-Wl,${word}`);
  return ["-Wl,--whole-archive", ...archives, "-Wl,--no-whole-archive", ...lists, "-lrt", "-lresolv"];
}

function kindOfImage(args: readonly string[]): Image["kind"] {
  if (args.includes("-shared")) return "library";
  return args.includes("-static") ? "static program" : "program";
}

/** Links a program or a library, and returns its path. */
export async function link(
  tools: Tools,
  args: readonly string[],
  { languages, asked, tracesCrashes, checksAddresses, covers, settings }: LinkOptions,
): Promise<string> {
  const { platform } = tools;
  const forFortran = fortranRuntimeFlags(platform, args);
  const fortran = languages ? languages.has("fortran") : forFortran !== undefined;
  if (fortran && !forFortran) throw lackOfFortranRuntime(platform);
  const cpp = languages?.has("c++") ?? true;
  const output = join(tools.folder, "a.out");
  const all = [
    ...platform.flags,
    ...(findTool("ld.lld") ? ["-fuse-ld=lld"] : []),
    ...(tracesCrashes && !args.includes("-shared") ? ["-Wl,-u,__acc_print_backtrace"] : []),
    ...(checksAddresses && !args.includes("-shared") ? await addressSanitizer(tools) : []),
    ...args,
    // `-Bstatic` applies to the libraries that follow it on the command line, and must not apply to ours.
    ...(args.includes("-Wl,-Bstatic") && !args.includes("-static") ? ["-Wl,-Bdynamic"] : []),
    ...(covers ? ["--coverage"] : []),
    await runtimeLibrary(tools),
    ...(fortran && forFortran ? forFortran : []),
    ...["-Wl,--as-needed", ...(cpp ? ["-lstdc++"] : []), "-lpthread", "-ldl", "-lm", "-o", output],
  ];
  const notesOfOutput = (): Note[] => (existsSync(output) ? (readNotes(output) ?? []) : []);

  let traced: string[];
  try {
    traced = await runTraced(tools, all);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!error.message.includes("requires an executable stack")) {
      // A routine that was built for another device lacks its device version, so that may be the real cause.
      const lenient = [...all, "-Wl,--unresolved-symbols=ignore-all"];
      const inputs =
        languages && !fortran ? undefined : await runTraced(tools, lenient).then(sortInputs, () => undefined);
      if (inputs && !languages) checkTargets(notesOfOutput(), inputs.libraries, asked);
      if (inputs) await checkUnfitCalls(tools, notesOfOutput(), inputs, false);
      throw missingRoutines(error) ?? error;
    }
    // An internal procedure that is passed as an argument is called through code on the stack. lld must be told so.
    all.push("-Wl,-z,execstack");
    traced = await runTraced(tools, all);
  }

  const notes = notesOfOutput();
  const inputs = sortInputs(traced);
  if (!languages) checkTargets(notes, inputs.libraries, asked);
  await checkUnfitCalls(tools, notes, inputs, true);
  const additions = await objectForTarget(tools, notes, asked);
  // Code for the host makes no runtime calls, but a library needs the runtime to detect that a program for another
  // device has loaded it.
  const hasDirectives = targetsIn(notes).some(({ source }) => source !== undefined);
  if (args.includes("-shared") && hasDirectives && !hasRuntime(notes)) additions.push(`-Wl,-u,${RUNTIME_MARK}`);
  const wanted = new Set([...settings, ...notesOfType(notes, noteTypes.setting)]);
  additions.push(...(await additionsFor(tools, wanted, { kind: kindOfImage(args), hasRuntime: hasRuntime(notes) })));
  const isForGpu = targetsIn(notes).some(({ device }) => deviceWithCode(device)?.processor === "gpu");
  const gpuCode = isForGpu ? await finishGpuCode(tools, output) : undefined;
  if (gpuCode) additions.push(gpuCode.object);
  const mayGetMore = args.includes("-shared") || [...inputs.libraries.values()].some(hasRuntime);
  if (gpuCode && gpuCode.missing.length > 0 && !mayGetMore)
    throw new Failure("toolchain", withoutDeviceVersions(gpuCode.missing.map((name) => `'${sourceName(name)}'`)));
  if (additions.length > 0) await tools.output("clang", [...additions, ...all]);
  return output;
}
