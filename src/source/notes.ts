/**
 * The ELF notes in which each of our objects says what it may be linked with. The linker gathers them in its output,
 * where the check of the link and the runtime read them. `runtime/image/notes.h` is the runtime's side.
 */
import type { ProgramSetting } from "./options.ts";
import { decode, encode } from "./text.ts";

export const NOTE_OWNER = "acclower";
export const noteTypes = { runtime: 1, target: 2, setting: 4, unfitCall: 5 } as const;

/** Every object with notes defines this symbol. */
export const OBJECT_MARK = "__acc_object";

/** Naming this gives an executable or a shared library its own copy of the runtime. */
export const RUNTIME_MARK = "__acc_image";

/** What an object was built for, in the runtime's codes. */
export interface TargetNote {
  readonly device: number;
  readonly deviceType: number;
  /** The path of its source, if it has directives. An object without any suits every device. */
  readonly source?: string;
}

/** A Fortran call that is right only if the program has its own procedure of a name that other compilers supply. */
export interface UnfitCallNote {
  readonly symbol: string;
  /** Whether the link would take the symbol from our library. */
  readonly isInLibrary: boolean;
  /** The error, which starts with the place of the call. */
  readonly message: string;
}

/** A byte string as the assembler reads it. */
function quoted(bytes: string): string {
  return `"${bytes.replace(/[^\w ,./']/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;
}

/** The assembly for a note. `content` is a directive for `size` bytes. */
export function noteAssembly(type: number, size: number, content: string): string[] {
  return [
    `.pushsection .note.${NOTE_OWNER},"a",@note`,
    ".balign 4",
    `.long ${NOTE_OWNER.length + 1}, ${size}, ${type}`,
    `.asciz "${NOTE_OWNER}"`,
    ".balign 4",
    content,
    ".balign 4",
    ".popsection",
  ];
}

function noteOf(type: number, bytes: string): string[] {
  return noteAssembly(type, bytes.length, `.ascii ${quoted(bytes)}`);
}

/** Makes the linker take the member of the runtime that defines a symbol. No shared library can supply a hidden one. */
export function requiring(symbol: string): string[] {
  return [`.hidden ${symbol}`, ".pushsection .rodata", `.long ${symbol} - .`, ".popsection"];
}

export function targetAssembly({ device, deviceType, source }: TargetNote): string[] {
  const head = String.fromCharCode(device, deviceType, Number(source !== undefined));
  return [
    ...noteOf(noteTypes.target, head + encode(source ?? "")),
    ...[`.weak ${OBJECT_MARK}`, `.hidden ${OBJECT_MARK}`, `.set ${OBJECT_MARK}, 0`],
  ];
}

/** Asks the link for a setting of the whole program. */
export function settingAssembly(name: ProgramSetting): string[] {
  return noteOf(noteTypes.setting, name);
}

export function readTargetNote(bytes: string): TargetNote {
  const source = bytes.charCodeAt(2) === 0 ? undefined : decode(bytes.slice(3));
  return { device: bytes.charCodeAt(0), deviceType: bytes.charCodeAt(1), source };
}

export function unfitCallAssembly({ symbol, isInLibrary, message }: UnfitCallNote): string[] {
  return noteOf(noteTypes.unfitCall, [symbol, Number(isInLibrary), encode(message)].join("\0"));
}

export function readUnfitCallNote(bytes: string): UnfitCallNote {
  const [symbol, isInLibrary, message] = bytes.split("\0");
  return { symbol, isInLibrary: isInLibrary === "1", message: decode(message) };
}
