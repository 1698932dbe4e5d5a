// Each of our x86 intrinsics gives the bytes that the processor's instruction does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { acclower, folderWith, root, shell } from "../support/cli.ts";
import { hasLlvm } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

const seed = Number(process.env.SEED ?? 1);
const flags = hasLlvm ? readFileSync("/proc/cpuinfo", "latin1") : "";

/** Their results are approximate or partly undefined, or depend on more than their operands. */
const UNCOMPARED = /rcp|rsqrt|undefined|cast\w+128_\w+256|csr|fence|pause|flush|zeroupper|malloc|free/;
/** Those that need AVX-512 are compared where the processor has it. */
const LATER = /(?:min|max|abs|srai|mullo)_ep[iu]64/;
const hasLater = flags.includes("avx512vl") && flags.includes("avx512dq");

function immediates(name: string) {
  if (/_cmp_/.test(name)) return Array.from({ length: 32 }, (_, at) => at);
  if (/s[lr][la]i/.test(name)) return [0, 3, 15, 40, 70];
  if (/128_(?:p[sd]|si256)$/.test(name) && !name.includes("permute")) return [0, 1];
  if (/_mm_\w+_pd$|extract/.test(name)) return [0, 1];
  return /_pd$|_mm_blend/.test(name) && !name.includes("2f128") ? [2, 9, 13] : [0x1b, 0x31, 0x82, 0x20];
}

function callsOf(result: string, name: string, parameters: string[]) {
  const pool =
    /_(?:ps|ss|f32)$|cvtt?ps_/.test(name) && !/cvt(?:pd|epi32)/.test(name)
      ? "floats"
      : /_(?:pd|sd|f64)$|cvtpd/.test(name)
        ? "doubles"
        : "words";
  const isImmediate = (parameter: string) => /^int __(?:bits|predicate|by|at|half)/.test(parameter);
  const operand = (parameter: string, at: number, immediate: number) => {
    const type = parameter.replace(/__\w+$/, "");
    if (isImmediate(parameter)) return immediate;
    if (type.includes("*")) return `(${type})${type.includes("const") ? pool : "stored"}`;
    return `*(${type} *)((char *)${/^__m\d+ $/.test(type) ? "floats" : pool} + ${32 * (at % 4)} * (sizeof(${type}) > 8) + ${at} * sizeof(${type}) * (sizeof(${type}) <= 8))`;
  };
  return (parameters.some(isImmediate) ? immediates(name) : [0]).map((immediate) => {
    const call = `${name}(${parameters.map((parameter, at) => operand(parameter, at, immediate)).join(", ")})`;
    const shown =
      result === "void"
        ? `${call}; show("${name}", stored, 32);`
        : `${result} r = ${call}; show("${name} ${immediate}", &r, sizeof r);`;
    return `{ ${shown} }`;
  });
}

testWith("gcc").runIf(hasLlvm && flags.includes("avx2") && flags.includes("fma"))(
  "the intrinsics agree with GCC's",
  () => {
    const text = acclower(["build", "-E", "-P", "-x", "c", join(root, "runtime/include/x86_64/immintrin.h")]).stdout;
    const declared = [...text.matchAll(/__always_inline__\)\) ([\w ]+?) (_mm\w+) ?\(([^)]*)\)/g)].filter(
      ([, , name]) => !UNCOMPARED.test(name) && (hasLater || !LATER.test(name)),
    );
    expect(declared.length).toBeGreaterThan(350);
    const calls = declared.map(([, result, name, list]) =>
      callsOf(result, name, list === "void" ? [] : list.split(/, ?/)).join(" "),
    );
    const numbers = (index: number) =>
      fc.sample(fc.integer({ min: -999, max: 999 }), { seed: seed + index, numRuns: 32, unbiased: true });
    const reals = (index: number) =>
      numbers(index).map((number, at) =>
        at % 8 === 1 ? 2.5 : Math.abs(number) / (at % 3 ? 8 : -7) - (at < 8 ? -200 : 0),
      );
    const cwd = folderWith({
      "a.c": `#include <immintrin.h>\n#include <stdio.h>
      _Alignas(32) float floats[32] = {${reals(0).join()}}; _Alignas(32) double doubles[32] = {${reals(1).join()}};
      _Alignas(32) int words[32] = {${numbers(2)
        .map((number, at) => (at % 8 === 1 ? 7 : number * 2000003))
        .join()}}, stored[8];
      void show(const char *name, const void *bytes, int size) {
        printf("%s ", name);
        for (int at = 0; at < size; at++) printf("%02x", ((const unsigned char *)bytes)[at]);
        puts("");
      }
      ${calls.map((body, at) => `void f${at}(void) { ${body} }`).join("\n")}
      int main(void) { ${calls.map((_, at) => `f${at}();`).join(" ")} }`,
    });
    const theirs = shell(
      `gcc -w -mavx2 -mfma -mpopcnt ${hasLater ? "-mavx512vl -mavx512dq" : ""} a.c -o theirs && ./theirs`,
      { cwd },
    );
    const ours = shell("acclower run -O0 a.c", { cwd });
    expect([theirs.status, ours.status], theirs.stderr + ours.stderr).toEqual([0, 0]);
    expect(ours.stdout).toBe(theirs.stdout);
  },
);
