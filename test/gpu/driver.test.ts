// What the runtime asks of CUDA's driver, and what libraries beside it find.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith, runProgram } from "../support/cli.ts";
import { buildForGpu, standIn, standInDriver } from "../support/gpu.ts";
import { llvmTest } from "../support/llvm.ts";

const logged = { STAND_IN_LOG: "1" };
const HEADERS = "#include <openacc.h>\n#include <stdio.h>\n#include <stdlib.h>\n";
const FILL = `
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 64; i++) a[i] = i;
`;

llvmTest("CUDA's current context is that of the selected GPU, whatever a query or a library does", () => {
  const source = `${HEADERS}
int stand_in_current(void), stand_in_retained(int), cuCtxSetCurrent(void *);
int main(void) {
  int a[64];
  acc_set_device_num(1, acc_device_nvidia);
  printf("selected %d\\n", stand_in_current());
  acc_get_property_string(0, acc_device_nvidia, acc_property_name);
  printf("queried %d %d\\n", stand_in_current(), stand_in_retained(0));
  cuCtxSetCurrent((void *)1);
  ${FILL}
  printf("launched %d\\n", stand_in_current());
  acc_shutdown(acc_device_nvidia);
  printf("ended %d\\n", stand_in_retained(1));
}`;
  expect(buildForGpu({ "a.c": source }, [standInDriver])().stdout).toBe(
    "selected 1\nqueried 1 0\nlaunched 1\nended 0\n",
  );
});

llvmTest("a declared global starts no GPU before main, and is found on the one that is chosen", () => {
  const run = buildForGpu({
    "a.c": `${HEADERS}
int table[2] = {3, 4};
#pragma acc declare copyin(table)
int main(int argc, char **argv) {
  int product;
  fputs("main\\n", stderr);
  if (argc > 1) acc_set_device_type(acc_device_host);
  else acc_set_device_num(1, acc_device_nvidia);
#pragma acc serial copyout(product)
  product = table[0] * table[1];
  printf("%d\\n", product);
}`,
  });
  const { stdout, stderr } = run(logged);
  expect(stdout).toBe("12\n");
  expect(stderr).toMatch(/^main\n/);
  expect(stderr.match(/cuDevicePrimaryCtxRetain \d/g)).toEqual(["cuDevicePrimaryCtxRetain 1"]);
  expect(run(logged, ["host"])).toMatchObject({ stdout: "12\n", stderr: "main\n" });
});

llvmTest("a shared library's kernels run beside the program's", () => {
  const cwd = folderWith({
    "part.c": `int a[64];\n#pragma acc declare create(a)\nint part(void) {${FILL}\n#pragma acc update self(a)\nreturn a[5];\n}`,
    "main.c": `${HEADERS}int part(void);\nint main(void) {\nint a[64], first = part();${FILL}printf("%d %d\\n", first, a[7]);\n}`,
  });
  const build = (...args: string[]) => acclower(["build", "--device", "nvidia", ...args], { cwd, env: standIn });
  expect(build("-shared", "-fPIC", "part.c", "-o", "libpart.so").stderr).toBe("");
  expect(build("main.c", "./libpart.so", "-o", "main").stderr).toBe("");
  expect(runProgram(join(cwd, "main"), [], { cwd, env: standIn }).stdout).toBe("5 7\n");
});

llvmTest("a thread that waits for its GPU does not hold up another", () => {
  const source = `${HEADERS}#include <pthread.h>
static pthread_barrier_t ready;
static void *work(void *number) {
  acc_set_device_num((long)number, acc_device_nvidia);
  pthread_barrier_wait(&ready);
#pragma acc serial
  puts("");
  fputs("done\\n", stderr);
  return 0;
}
int main(void) {
  pthread_t other;
  pthread_barrier_init(&ready, 0, 2);
  pthread_create(&other, 0, work, (void *)1);
  work(0);
  pthread_join(other, 0);
}`;
  const { stderr } = buildForGpu({ "a.c": source }, ["-pthread"])({ ...logged, STAND_IN_KERNEL_MS: "2000" });
  expect(stderr.match(/starts|done/g)).toEqual(["starts", "starts", "done", "done"]);
});

llvmTest("an upload has ended when its directive has, in memory that other processes can share", () => {
  const source = `${HEADERS}int main(void) {\nstatic char a[4000];\n#pragma acc enter data copyin(a)\nfputs("sent\\n", stderr);\n}`;
  expect(buildForGpu({ "a.c": source })(logged).stderr).toMatch(
    /cuMemAlloc_v2 \d+\n[^]*cuMemcpyAsync 4000\ncuStreamSynchronize \nsent\n/,
  );
});

llvmTest("memory that moves often is pinned, unless that is turned off", () => {
  const run = buildForGpu({
    "a.c": `${HEADERS}int main(int argc, char **argv) {
  char *a = calloc(1 << 20, 1);
#pragma acc data create(a[0:1 << 20])
  for (int i = 0; i < atoi(argv[1]); i++) {
#pragma acc update device(a[0:1 << 20]) async
#pragma acc wait
  }
}`,
  });
  const pins = (times: string, env = {}) => run({ ...logged, ...env }, [times]).stderr.includes("cuMemHostRegister");
  expect([pins("1"), pins("9"), pins("9", { ACCLOWER_GPU_PIN: "0" })]).toEqual([false, true, false]);
});

llvmTest("a plain routine does not raise the stack's limit", () => {
  const source = `#pragma acc routine seq\nint twice(int x) { return 2 * x; }
int main(void) {\nint a[64];${FILL.replace("= i;", "= twice(i);")}return a[3] != 6;\n}`;
  const { status, stderr } = buildForGpu({ "a.c": source })(logged);
  expect(status).toBe(0);
  expect(stderr).not.toContain("cuCtxSetLimit");
});

llvmTest("with no machine code, the driver compiles only the kernels that run", () => {
  const functions = Array.from({ length: 40 }, (_, at) => `int f${at}(void) {\nint a[64];${FILL}return a[${at}];\n}`);
  const source = `${functions.join("\n")}\nint main(void) { return f7() != 7; }`;
  const { status, stderr } = buildForGpu({ "a.c": source })(logged);
  expect(status).toBe(0);
  expect(stderr.match(/\d+ kernels/g)).toEqual(["1 kernels"]);
});

llvmTest("Fortran gets a queue's stream", () => {
  const source = `use openacc\nprint *, acc_get_cuda_stream(acc_async_sync) == 0, acc_get_cuda_stream(1) /= 0\nend\n`;
  expect(buildForGpu({ "a.f90": source })().stdout).toBe(" T T\n");
});
