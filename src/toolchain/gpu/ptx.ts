/** Reads and adjusts the top level of the PTX that LLVM prints, where each declaration starts a line and each body ends with `}`. */
import { known } from "../../source/invariant.ts";
import { keysOf } from "../../source/tables.ts";

const kinds = ["entry", "func", "global", "shared", "const"] as const;
const linkages = ["visible", "weak", "common", "extern"] as const;

export interface PtxSymbol {
  readonly name: string;
  readonly kind: (typeof kinds)[number];
  readonly linkage: (typeof linkages)[number] | "local";
  /** The offset at which its declaration starts. */
  readonly start: number;
  /** The body, if it is a function that this file defines. */
  readonly body?: string;
}

const HEAD =
  /^(?:\.(visible|weak|common|extern) )?\.(entry|func|global|shared|const)\b +(?:\([^)]*\) *)?(?:\.(?:align \d+|\w+) +)*([\w$]+)/gm;

export function symbolsIn(ptx: string): PtxSymbol[] {
  return [...ptx.matchAll(HEAD)].map((match) => {
    const [, linkageWord, kindWord, name] = match;
    const linkage = linkages.find((each) => each === linkageWord) ?? "local";
    const kind = known(
      kinds.find((each) => each === kindWord),
      "the kind of a PTX symbol",
    );
    const opening = /;|^\{/gm;
    opening.lastIndex = match.index;
    const first = kind === "entry" || kind === "func" ? opening.exec(ptx) : undefined;
    const body = first?.[0] === "{" ? ptx.slice(first.index, ptx.indexOf("\n}", first.index) + 2) : undefined;
    return { name, kind, linkage, start: match.index, body };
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

/** The variables of runtime/gpu/variables.c that a module need not share with the others. */
const OWN_VARIABLES = ["__acc_frees", "__acc_own_begin", "__acc_own_end", "__acc_routines_use_arenas", "__acc_status"];

/** Makes weak the variables that another file also defines, so that the other definition wins. */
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

/** The width in bits of LLVM's registers, by the start of their names. */
const REGISTER_WIDTHS: Readonly<Record<string, number | undefined>> = { "%rs": 16, "%r": 32, "%rd": 64 };

interface Store {
  /** The opcode with its qualifiers, such as `st.global.b8`, and the address. */
  readonly head: string;
  readonly bits: number;
  readonly register: string;
  readonly registerBits: number;
}

/** Reads a line that stores one register as untyped bits. LLVM prints each instruction as a tab, the opcode, a tab and the operands. */
function storeOn(line: string): Store | undefined {
  if (!line.startsWith("\tst.") || !line.endsWith(";")) return undefined;
  const [, opcode, operands = ""] = line.slice(0, -1).split("\t");
  const [address, register = "", ...others] = operands.split(", ");
  const type = opcode.trimEnd().split(".").at(-1) ?? "";
  const registerBits = REGISTER_WIDTHS[/^%[a-z]+/.exec(register)?.[0] ?? ""];
  if (!type.startsWith("b") || registerBits === undefined || others.length > 0) return undefined;
  return { head: `${opcode}\t${address}`, bits: Number(type.slice(1)), register, registerBits };
}

/**
 * Truncates a register explicitly before a narrower store. If a floating-point instruction wrote the wider register,
 * NVIDIA's assembler converts its value, whereas LLVM means its low bits. This cannot be done in LLVM IR, since
 * instruction selection folds every truncation into the store after it, and no option of LLVM 22 stops that.
 */
export function narrowStores(ptx: string): string {
  const narrowed = (line: string): string => {
    const store = storeOn(line);
    // No register has fewer than 16 bits.
    const wanted = Math.max(store?.bits ?? 0, 16);
    if (!store || store.registerBits <= wanted) return line;
    const { head, register, registerBits } = store;
    return `\t{ .reg .b${wanted} low; cvt.u${wanted}.u${registerBits} low, ${register}; ${head}, low; }`;
  };
  return ptx.split("\n").map(narrowed).join("\n");
}

/** The `CODE_` bits of runtime/cuda/gpu.h. */
export const traitBits = { heap: 1, arenas: 2, deep: 4, alone: 8 };

export function traitsOf(ptx: string): number {
  const symbols = symbolsIn(ptx);
  const callsOut = importsOf(symbols).length > 0 || ptx.includes(".callprototype");
  // A function's address is valid only in its own module.
  const takesAddresses = symbols.some(({ kind, name, body }) => kind === "func" && body && isAddressed(ptx, name));
  const isState = ({ kind, linkage, name }: PtxSymbol): boolean =>
    kind === "global" && linkage !== "local" && !OWN_VARIABLES.includes(name);
  const traits = {
    heap: ptx.includes("// acclower: heap"),
    arenas: ptx.includes("// acclower: arena"),
    deep: callsOut || isRecursive(symbols),
    alone: !callsOut && !takesAddresses && !symbols.some(isState),
  };
  return keysOf(traits).reduce((sum, name) => sum + (traits[name] ? traitBits[name] : 0), 0);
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
  // This repeatedly removes functions that call no remaining function. Any that remain are in a cycle or lead to one.
  for (let size = -1; size !== callers.size;) {
    size = callers.size;
    for (const [name, callees] of callers) if (!callees.some((callee) => callers.has(callee))) callers.delete(name);
  }
  return callers.size > 0;
}
