/** Reads and adjusts the top level of the PTX that LLVM prints, where each declaration starts a line and each body ends with `}`. */

export interface PtxSymbol {
  readonly name: string;
  readonly kind: "entry" | "func" | "global" | "shared" | "const";
  readonly linkage: "visible" | "weak" | "common" | "extern" | "local";
  /** Where its declaration starts. */
  readonly start: number;
  /** That of a function which is defined here. */
  readonly body?: string;
}

const HEAD =
  /^(?:\.(visible|weak|common|extern) )?\.(entry|func|global|shared|const)\b +(?:\([^)]*\) *)?(?:\.(?:align \d+|\w+) +)*([\w$]+)/gm;

export function symbolsIn(ptx: string): PtxSymbol[] {
  return [...ptx.matchAll(HEAD)].map((match) => {
    const [, linkage = "local", kind, name] = match;
    const opening = /;|^\{/gm;
    opening.lastIndex = match.index;
    const first = kind === "entry" || kind === "func" ? opening.exec(ptx) : undefined;
    const body = first?.[0] === "{" ? ptx.slice(first.index, ptx.indexOf("\n}", first.index) + 2) : undefined;
    return { name, kind, linkage, start: match.index, body } as PtxSymbol;
  });
}

/** The functions that the driver supplies. */
const BUILT_IN = new Set(["vprintf", "__assertfail"]);

export function importsOf(symbols: readonly PtxSymbol[]): string[] {
  const isImport = ({ name, kind, linkage }: PtxSymbol): boolean =>
    linkage === "extern" && kind === "func" && !BUILT_IN.has(name);
  return symbols.filter(isImport).map(({ name }) => name);
}

/** The functions and variables that other files may use. */
export function exportsOf(symbols: readonly PtxSymbol[]): PtxSymbol[] {
  return symbols.filter(
    ({ kind, linkage, body }) => linkage !== "extern" && linkage !== "local" && (kind !== "func" || body),
  );
}

/** The variables of the device library, which every module that uses them defines, with their types and values. */
const LIBRARY_VARIABLES: Readonly<Record<string, string>> = {
  __acc_device_lock: ".u32 NAME",
  __acc_frees: ".u32 NAME",
  __acc_own_begin: ".u64 NAME = 0xffffffffffffffff",
  __acc_own_end: ".u64 NAME",
  __acc_routines_use_arenas: ".u32 NAME = 1",
  __acc_status: ".u64 NAME",
  __acc_types: ".u64 NAME",
};

export function defineLibraryVariables(ptx: string): string {
  return ptx.replace(/^\.extern \.global .* (__acc_\w+);$/gm, (line, name: string) =>
    name in LIBRARY_VARIABLES ? `.weak .global .align 8 ${LIBRARY_VARIABLES[name].replace("NAME", name)};` : line,
  );
}

/** Makes variables that another file defines too into ones that give way to that file's. */
export function weaken(ptx: string, variables: readonly PtxSymbol[]): string {
  return variables.reduceRight(
    (text, { start }) => `${text.slice(0, start)}.weak${text.slice(start + ".visible".length)}`,
    ptx,
  );
}

export function withoutKernels(ptx: string, isDropped: (name: string) => boolean): string {
  const dropped = symbolsIn(ptx).filter(({ kind, name }) => kind === "entry" && isDropped(name));
  const ends = [0, ...dropped.map(({ start }) => ptx.indexOf("\n}", start) + 2)];
  return ends.map((end, at) => ptx.slice(end, dropped.at(at)?.start)).join("");
}

/**
 * Given a register that is wider than the store, NVIDIA's assembler converts the number in it if a floating-point instruction
 * wrote it, where LLVM means its low bits. So those are taken first.
 */
export function narrowStores(ptx: string): string {
  return ptx.replace(
    /^\t(st(?:\.\w+)*\.b(8|16|32)\s+\[[^\]]*\]), (%r(d?)\d+);$/gm,
    (line, store, bits, register, wide) => {
      const [from, to] = [wide ? 64 : 32, Math.max(Number(bits), 16)];
      return from === to ? line : `\t{ .reg .b${to} low; cvt.u${to}.u${from} low, ${register}; ${store}, low; }`;
    },
  );
}

/** The `CODE_` bits of runtime/cuda/gpu.h. */
export const traitBits = { heap: 1, arenas: 2, deep: 4, alone: 8 };

export function traitsOf(ptx: string): number {
  const symbols = symbolsIn(ptx);
  const callsOut = importsOf(symbols).length > 0 || ptx.includes(".callprototype");
  // A function's address is good only in its own module.
  const takesAddresses = symbols.some(({ kind, name, body }) => kind === "func" && body && isAddressed(ptx, name));
  const isState = ({ kind, linkage, name }: PtxSymbol): boolean =>
    kind === "global" &&
    linkage !== "local" &&
    (["__acc_device_lock", "__acc_types"].includes(name) || !(name in LIBRARY_VARIABLES));
  const traits = {
    heap: ptx.includes("// acclower: heap"),
    arenas: ptx.includes("// acclower: arena"),
    deep: callsOut || isRecursive(symbols),
    alone: !callsOut && !takesAddresses && !symbols.some(isState),
  };
  return Object.entries(traits).reduce(
    (sum, [name, isSet]) => sum + (isSet ? traitBits[name as keyof typeof traits] : 0),
    0,
  );
}

function isAddressed(ptx: string, name: string): boolean {
  return [`, ${name};`, `{${name}`, `, ${name},`, `, ${name}}`].some((use) => {
    for (let at = ptx.indexOf(use); at >= 0; at = ptx.indexOf(use, at + 1)) {
      if (!ptx.slice(ptx.lastIndexOf("\n", at), at).includes("call")) return true;
    }
    return false;
  });
}

function isRecursive(symbols: readonly PtxSymbol[]): boolean {
  const calleesIn = (body: string): string[] =>
    [...body.matchAll(/^\tcall(?:\.uni)?\s+(?:\([^)]*\),\s*)?([\w$]+)/gm)].map(([, name]) => name);
  const callers = new Map(symbols.flatMap(({ name, body }) => (body ? [[name, calleesIn(body)] as const] : [])));
  // What is left, once functions that call nothing that is left have gone, is in a cycle or leads to one.
  for (let size = -1; size !== callers.size;) {
    size = callers.size;
    for (const [name, callees] of callers) if (!callees.some((callee) => callers.has(callee))) callers.delete(name);
  }
  return callers.size > 0;
}
