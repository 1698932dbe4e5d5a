/** The objects and flags that a link adds for settings that apply to a whole program. */
import { join } from "node:path";
import { writeFile } from "../node/files.ts";
import { packageRoot } from "../node/package.ts";
import { RUNTIME_MARK } from "../source/notes.ts";
import type { ProgramSetting } from "../source/options.ts";
import { cachedBuild } from "./runtime.ts";
import type { Tools } from "./tool.ts";

/** The functions that runtime/heap-calls.c replaces. */
const heapFunctions = [
  ...["malloc", "calloc", "realloc", "reallocarray", "free", "malloc_usable_size", "strdup", "strndup"],
  ...["aligned_alloc", "posix_memalign", "memalign", "valloc", "pvalloc"],
  ...["_Znw", "_Zna"].flatMap((name) => ["m", "mRKSt9nothrow_t", "mSt11align_val_t"].map((rest) => name + rest)),
  ...["_Zdl", "_Zda"].flatMap((name) =>
    ["Pv", "Pvm", "PvSt11align_val_t", "PvmSt11align_val_t"].map((rest) => name + rest),
  ),
];

/** The runtime functions that apply each setting at start-up. */
const startFunctions: readonly { setting: ProgramSetting; name: string; isForDevice: boolean }[] = [
  { setting: "unifiesMemory", name: "__acc_unify_memory", isForDevice: true },
  { setting: "zeroesDeviceMemory", name: "__acc_zero_new_memory", isForDevice: true },
  { setting: "flushesToZero", name: "__acc_flush_to_zero", isForDevice: false },
  { setting: "readsDenormalsAsZero", name: "__acc_read_denormals_as_zero", isForDevice: false },
];

export interface Image {
  readonly kind: "program" | "static program" | "library";
  readonly hasRuntime: boolean;
}

/** Assembles lines of assembly into a temporary object, and returns its path. */
export async function assembleObject(tools: Tools, name: string, assembly: readonly string[]): Promise<string> {
  const stem = join(tools.folder, name);
  writeFile(`${stem}.s`, `${assembly.join("\n")}\n`);
  await tools.run("clang", [...tools.platform.flags, "-c", "-Wa,--noexecstack", `${stem}.s`, "-o", `${stem}.o`]);
  return `${stem}.o`;
}

/**
 * Builds the heap interposer. It is not in the runtime's archive, since every program that calls `free` would link it.
 */
function interposer(tools: Tools): Promise<string> {
  const [source, flags] = ["heap/interposer.c", [...tools.platform.flags, "-c", "-O2", "-fPIC", "-fno-builtin"]];
  return cachedBuild(tools, "interposer.o", [source, "abi.h", "weak.h"], flags, (object) =>
    tools.run("clang", [...flags, join(packageRoot, "runtime", source), "-o", object]),
  );
}

async function managedHeap(tools: Tools, { kind }: Image): Promise<string[]> {
  const wraps = `-Wl,-u,${RUNTIME_MARK},${heapFunctions.map((name) => `--wrap=${name}`).join()}`;
  // In a static link, the C library's own calls are wrapped too.
  return kind === "program" ? [wraps, await interposer(tools)] : [wraps];
}

/** Returns the linker's arguments. A library leaves the processor's modes to the program that loads it. */
export async function additionsFor(tools: Tools, settings: ReadonlySet<string>, image: Image): Promise<string[]> {
  const isLibrary = image.kind === "library";
  const additions =
    settings.has("managesMemory") && (image.hasRuntime || isLibrary) ? await managedHeap(tools, image) : [];
  const calls = startFunctions
    .filter(({ setting, isForDevice }) => settings.has(setting) && (isForDevice ? image.hasRuntime : !isLibrary))
    .map(({ name }) => `.quad ${name}`);
  // These functions run after the runtime has joined the process, and before any global is registered with it.
  if (calls.length > 0)
    additions.push(await assembleObject(tools, "settings", ['.section .init_array.00101,"aw"', ".balign 8", ...calls]));
  return additions;
}
