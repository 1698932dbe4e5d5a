/** The table through which an image calls the runtime. `runtime/image/join.c` says why, and fills it at start-up. */
import type { CpuTarget } from "../source/cpu-targets.ts";
import { noteAssembly, noteTypes, requiring, RUNTIME_MARK } from "../source/notes.ts";

/** The name that a symbol has within its own copy of the runtime. */
export const ownName = (entry: string): string => `${entry}.own`;

/** The table starts with a version of this many bytes, and the number of entries. */
export const VERSION_BYTES = 16;
const HEADER_BYTES = VERSION_BYTES + 8;

/** Each entry jumps through the table. It is protected, so that an image's calls never reach GCC's runtime instead. */
export function entriesAssembly({ assembly }: CpuTarget, entries: readonly string[], version: string): string {
  const jumps = entries.flatMap((entry, index) => [
    `.weak ${entry}`,
    `.protected ${entry}`,
    `.type ${entry}, @function`,
    `${entry}: ${assembly.jumpThroughSlot.replaceAll("SLOT", `__acc_copy + ${HEADER_BYTES + 8 * index}`)}`,
    `.size ${entry}, . - ${entry}`,
  ]);
  const table = [
    ".globl __acc_copy",
    ".hidden __acc_copy",
    ".balign 8",
    `__acc_copy: .ascii "${version}"`,
    `.quad ${entries.length}`,
    ...entries.map((entry) => `.quad ${ownName(entry)}`),
  ];
  const note = noteAssembly(noteTypes.runtime, 4, ".long __acc_copy - .");
  return [".text", ...jumps, ".data", ...table, ...note, ...requiring(RUNTIME_MARK), ""].join("\n");
}
