// Builds the stand-in for the CUDA driver, and one for the toolkit's libdevice, into a folder.
// With the variables that this gives, `--device nvidia` builds programs that run their GPU code on the CPU.
//
//   env $(node test/gpu/stand-in/toolkit.js /tmp/stand-in) npm run suite -- --device nvidia test/programs/c
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";

const here = (name) => join(import.meta.dirname, name);

/** `cpu` is the triple of the programs that will load it, if that is not this machine's. */
export function buildStandIn(folder, llvm = process.env.ACCLOWER_LLVM || "/usr/lib/llvm-22/bin", cpu = undefined) {
  const target = cpu ?? execFileSync(join(llvm, "clang"), ["-dumpmachine"], { encoding: "utf8" }).trim();
  const clang = (...args) => execFileSync(join(llvm, "clang"), ["-O2", ...args], { stdio: "inherit" });
  mkdirSync(join(folder, "nvvm/libdevice"), { recursive: true });
  const forGpu = ["--target=nvptx64-nvidia-cuda", "-march=sm_75", "-ffreestanding", "-nostdlibinc", "-c", "-emit-llvm"];
  clang(...forGpu, here("libdevice.c"), "-o", join(folder, "nvvm/libdevice/libdevice.10.bc"));
  const paths = [`-DLLVM=${JSON.stringify(llvm)}`, `-DRETARGET=${JSON.stringify(here("retarget.sh"))}`];
  paths.push(`-DTARGET=${JSON.stringify(target)}`);
  const library = [
    `--target=${target}`,
    "-fuse-ld=lld",
    "-shared",
    "-fPIC",
    "-Wl,-soname,libcuda.so.1",
    "-lm",
    "-o",
    join(folder, "libcuda.so.1"),
  ];
  clang(...paths, here("driver.c"), here("threads.c"), ...library);
  return { CUDA_HOME: folder, LD_LIBRARY_PATH: folder };
}

if (process.argv[1] === import.meta.filename) {
  for (const [name, value] of Object.entries(buildStandIn(resolve(process.argv[2])))) console.log(`${name}=${value}`);
}
