/**
 * What an object file holds of its code for a GPU, in the section `acclower_gpu`. runtime/cuda/code.c reads the first two words.
 *
 *     // acclower TAG TRAITS ARCH FUSES FAST-MATH PTX-BYTES BITCODE-BYTES
 *     the PTX, a zero byte, and the optimised bitcode, from which the link inlines routines
 */
import { traitsOf } from "./ptx.ts";

export interface GpuOptions {
  /** Such as `sm_90`. */
  readonly gpuArch: string;
  /** Whether a product and a sum may be one fused operation, with one rounding. */
  readonly fuses: boolean;
  /** Whether single-precision division and square root may be approximate. */
  fastMath: boolean;
}

/** The PTX and the bitcode are byte strings. */
export interface GpuCode {
  /** A tag that is different for each file of a program. */
  readonly tag: string;
  readonly options: GpuOptions;
  readonly ptx: string;
  readonly bitcode: string;
}

export function packCode({ tag, options, ptx, bitcode }: GpuCode): string {
  const words = [
    tag,
    traitsOf(ptx),
    options.gpuArch,
    Number(options.fuses),
    Number(options.fastMath),
    ptx.length,
    bitcode.length,
  ];
  return `// acclower ${words.join(" ")}\n${ptx}\0${bitcode}`;
}

/** Parses a section in which the linker has concatenated the code of several files, with zeros between them. */
export function unpackCodes(section: string): GpuCode[] {
  const header = /\0*\/\/ acclower (\S+) \d+ (\S+) (\d) (\d) (\d+) (\d+)\n/y;
  const codes: GpuCode[] = [];
  for (let match = header.exec(section); match; match = header.exec(section)) {
    const [, tag, gpuArch, fuses, fastMath, ptxBytes, bitcodeBytes] = match;
    const [start, middle] = [header.lastIndex, header.lastIndex + Number(ptxBytes)];
    header.lastIndex = middle + 1 + Number(bitcodeBytes);
    const options = { gpuArch, fuses: fuses === "1", fastMath: fastMath === "1" };
    codes.push({
      tag,
      options,
      ptx: section.slice(start, middle),
      bitcode: section.slice(middle + 1, header.lastIndex),
    });
  }
  return codes;
}
