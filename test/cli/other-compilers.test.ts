// Other compilers' flags, and the questions that build systems ask.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { accKeywords, applyFlag, noSourceFlags, sourceFlags } from "../../src/driver/flags.ts";
import { passOver } from "../../src/driver/other-flags.ts";
import { respelled } from "../../src/driver/spellings.ts";
import { findTool } from "../../src/toolchain/find.ts";
import { acclower, folderWith, read, shell } from "../support/cli.ts";
import { llvmTest, clangRuntimeTest } from "../support/llvm.ts";

test.for([
  ["-ta=tesla:cc70,managed", "-acc=gpu -gpu=cc70 -fmanaged-memory"],
  [
    "-ta=tesla:managed:cuda10.1,maxregcount:64,8.0",
    "-acc=gpu -fmanaged-memory -gpu=cuda10.1 -gpu=maxregcount:64 -gpu=cuda8.0",
  ],
  ["-acc verystrict,sync -pc 80 -acc a.c", "-fopenacc -acc=verystrict -fopenacc -acc=sync -pc=80 -fopenacc a.c"],
  ["-gpu=mem:unified:nomanagedalloc,nofma -Mi8", "-funified-memory -ffp-contract=off -fdefault-integer-8"],
  [
    "-real-size 64 -assume byterecl,bscc a.f90",
    "-fdefault-real-8 -fdefault-double-8 -assume=byterecl -fbackslash a.f90",
  ],
  ["-s real64 -s a.o", "-fdefault-real-8 -fdefault-double-8 -s a.o"],
  ["-h noacc,omp -hacc -e Z -N 132 -h a.c", "-fno-openacc -fopenmp -fopenacc -cpp -ffixed-line-length=132 -h a.c"],
  ["-Wp,-MD,a.d -o -free -- -free", "-MD -MF a.d -o -free -- -free"],
])("%s is %s", ([theirs, ours]) => {
  expect(respelled(theirs.split(" ")).join(" ")).toBe(ours);
});

test("the last of the flags that turn OpenACC on and off counts", () => {
  const openaccUnder = (line: string) => {
    const [flags, args] = [noSourceFlags(), respelled(line.split(" "))];
    args.forEach((_, at) => applyFlag(sourceFlags, flags, args, at));
    return flags.openacc;
  };
  const lines = ["-noacc -acc", "-acc -noacc", "-fnvidia-dialect", "-acc=gpu -fnvidia-dialect"];
  expect(lines.map(openaccUnder)).toEqual([true, false, false, true]);
});

function output(files: Record<string, string>, script: string) {
  const { status, stdout, stderr } = shell(script, { cwd: folderWith(files) });
  expect(status, stderr).toBe(0);
  return stdout.trim();
}

llvmTest("with -noacc, directives are comments", () => {
  const files = {
    "a.F90": "!$acc update device(unknown)\n!@acc stop 1\n#ifndef _OPENACC\nprint '(a)', 'off'\n#endif\nend\n",
    "a.c": '#pragma acc nonsense\n#ifndef _OPENACC\nint puts(const char *);\nint main(void) { puts("off"); }\n#endif\n',
  };
  expect(output(files, "acclower run -noacc a.F90; acclower run -fno-openacc a.c")).toBe("off\noff");
});

test("-M, -MM and -dM print what Make and Meson ask for", () => {
  const files = { "a.c": "#include <stddef.h>\n#include <b.h>\n#define F(x)  (x + 1)\n", "more/b.h": "#define B 2\n" };
  expect(output(files, "CPATH=more acclower-cc -MM a.c")).toBe("a.o: a.c \\\n  more/b.h");
  expect(output(files, "acclower-cc -M -Imore -MT x a.c -o rules; cat rules")).toMatch(/^x: a\.c[^]*stddef\.h/);
  const macros = output(files, "acclower-cc -O1 -E -dM -Imore a.c").split("\n");
  const some = ["B 2", "F(x) (x + 1)", "__OPTIMIZE__ 1", "__INT_MAX__ 2147483647", "NULL ((void *)0)"];
  expect(macros).toEqual(expect.arrayContaining(some.map((text) => `#define ${text}`)));
  expect(output({}, "acclower-c++ -O0 -E -dM - < /dev/null")).toMatch(/^(?![^]*__OPTIMIZE__)[^]*__cplusplus/);
  expect(output({}, "acclower-cc -dumpversion")).toBe("22.1.0");
});

test("-MM lists the files of Fortran's include lines", () => {
  const files = { "a.f90": "include 'b.inc'\nend\n", "b.inc": "include 'c.inc'\n", "more/c.inc": "integer i\n" };
  expect(output(files, "acclower-fortran -MM -Imore a.f90").split(/[\s\\]+/)).toEqual([
    "a.o:",
    "a.f90",
    "b.inc",
    "more/c.inc",
  ]);
});

llvmTest("NVIDIA's and PGI's harmless flags change nothing, and call for no warning", () => {
  const flags =
    `-ta=tesla:keepptx,keepgpu,nollvm,8.0 -gpu=keepbin,kepler,fermi,nofastmath -acc verystrict -Mkeepasm -Mlist
    -Msmartalloc=huge -pc 80 -pgf77libs -Mnoinline -Mnoopenmp -Manno -Msmart -Mnodepchk -Mdalign -Mnodclchk -Mcray=pointer
    -Mallocatable=95 -nostdpar -Mnorpath`.replaceAll("\n", "");
  const script = `acclower-fortran --device emulator ${flags} a.f90 -Bstatic 2>&1; ./a.out`;
  expect(output({ "a.f90": "print '(i0)', 7\nend\n" }, script)).toBe("7");
});

llvmTest("the last of contrary flags counts", () => {
  const source = "integer a(2)\nk = 3\nprint '(3i1)', kind(1.0), kind(1), size(a(k:k))\nend\n";
  const lines = ["-r8 -i8 -r4 -i4", "-r4 -Mnoi8 -r8 -i8 -Mnor8", "-s default64 -Mnoi8", "-Mbounds -Mnobounds"];
  const script = lines.map((flags) => `acclower run ${flags} a.f90`).join("; ");
  expect(output({ "a.f90": source }, script).split("\n")).toEqual(["441", "481", "841", "441"]);
});

llvmTest.for(["-gpu=implicitsections", "-gpu=tripcount:host", "-pc 64", "-acc=routineseq", "-acc=noautopar"])(
  "%s is not ignored in silence",
  (flag) => {
    expect(output({ "a.c": "int i;\n" }, `acclower-cc -c ${flag} a.c 2>&1`)).toContain("has no effect");
  },
);

test("-Mcpp=md writes a dependency file", () => {
  const files = { "a.F90": '#include "b.h"\nend\n', "b.h": "" };
  expect(output(files, "acclower-fortran -Mcpp=md a.F90; cat a.d")).toMatch(/^a\.o: a\.F90[^]*b\.h/);
});

test("-MG lists the headers that Make has yet to generate", () => {
  const files = { "a.c": '#include "b.h"\n#include "made/c.h"\n', "b.h": '#include "made/c.h"\n' };
  expect(output(files, "acclower-cc -MM -MG a.c 2>&1").split(/[\s\\]+/)).toEqual(["a.o:", "a.c", "b.h", "made/c.h"]);
});

test.for([
  ["-MG", "'-MG' needs '-M' or '-MM'"],
  ["-dryrun", "'-dryrun' is not supported"],
])("%s is refused in a build, with a reason", ([flag, reason]) => {
  const { status, stderr } = acclower(["build", flag, "a.c"], { cwd: folderWith({ "a.c": "" }) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
});

llvmTest.for(["-Mnounixlogical", "-Mdefaultunit", "-gpu=implicitsections", "-gpu=tripcount:host", "-pc 64"])(
  "%s is not ignored in silence",
  (flag) => {
    expect(output({ "a.c": "int i;\n" }, `acclower-cc -c ${flag} a.c 2>&1`)).toContain("has no effect");
  },
);

test("an unknown flag that starts with -p names no database", () => {
  const { status, stderr } = acclower(["build", "-pgnothing", "a.c"], { cwd: folderWith({ "a.c": "" }) });
  expect([status, stderr]).toEqual([2, expect.stringContaining("unknown option '-pgnothing'")]);
});

test("-F and -Mcpp keep the preprocessed text", () => {
  const script = "acclower-fortran -DN=1 -F a.F90; acclower-fortran -DN=2 -Mcpp a.F90; cat a.f a.i; ls";
  expect(output({ "a.F90": "i = N\n" }, script).split(/\n+/)).toEqual(["i = 1", "i = 2", "a.F90", "a.f", "a.i"]);
});

llvmTest("-Mflushz and -Mdaz hold in every thread", () => {
  const source = `real, volatile :: small, smaller
    real halves(8)
    small = tiny(small)
    smaller = transfer(1024, small)
    !$acc parallel loop
    do i = 1, 8
      halves(i) = small / (1 + i)
    end do
    print '(2i1)', count(transfer(halves, [0]) /= 0), merge(1, 0, smaller * 1e20 > 0)
    end\n`;
  const build = "acclower build --device multicore";
  const script = `${build} -c a.f90; for f in -O2 -Mflushz -Mdaz; do ${build} $f a.o; ./a.out; done; ${build} -c -Mflushz a.f90; ${build} a.o; ./a.out`;
  expect(output({ "a.f90": source }, script)).toBe("81\n01\n80\n01");
});

llvmTest("-gpu=zeroinit clears what is not copied", () => {
  const source = "integer a(4)\na = 5\n!$acc serial copyout(a)\na = a + 1\n!$acc end serial\nprint '(4i1)', a\nend\n";
  expect(output({ "a.f90": source }, "acclower run -w -gpu=zeroinit a.f90")).toBe("1111");
});

llvmTest("a program that marks ranges links without NVTX", () => {
  const source =
    'int nvtxRangePushA(const char *), nvtxRangePop(void), puts(const char *);\nint main(void) { nvtxRangePushA("a"); puts("ran"); nvtxRangePop(); }\n';
  expect(output({ "a.c": source }, "acclower run a.c -lnvToolsExt")).toBe("ran");
});

llvmTest("the C library's headers work when they optimize and fortify", () => {
  const includes = ["ctype", "stdio", "stdlib", "string", "math", "unistd", "wchar", "arpa/inet"].map(
    (name) => `#include <${name}.h>\n`,
  );
  const source = `${includes.join("")}int main(int n, char **) { printf("%c%d\\n", toupper('a' + n), ntohs(htons(n))); }\n`;
  const script = "for x in c c++; do acclower run -std=gnu2x -O2 -Wp,-D_FORTIFY_SOURCE=2 -Werror -x $x a.c; done";
  expect(output({ "a.c": source }, script)).toBe("B1\nB1");
});

llvmTest("-fsyntax-only reports, and makes only module files", () => {
  const cwd = folderWith({ "m.f90": "module m\nend\n", "a.c": "int f(void) { return x; }\n" });
  expect([0, 1].map((at) => acclower(["build", "-fsyntax-only", ["m.f90", "a.c"][at]], { cwd }).status)).toEqual([
    0, 1,
  ]);
  expect(readdirSync(cwd)).toEqual(["a.c", "m.f90", "m.mod"]);
});

llvmTest("-fbackslash and -Mr8intrinsics change what Fortran says", () => {
  const files = { "a.f90": "print '(2i2)', len('a\\n'), kind(real(1))\nend\n" };
  expect(output(files, "acclower run a.f90; acclower run -fbackslash -Mr8intrinsics a.f90")).toBe("3 4\n 2 8");
});

llvmTest("-ffile-prefix-map leaves no trace of the folder", () => {
  const files = {
    "secret/a.c": "int main(void) {\n#pragma acc serial\n  ;\n  return __FILE__[0] != 'x';\n}\n",
    "secret/b.f90": "subroutine b(i)\n!$acc update self(i)\nprint *, i\nend\n",
  };
  const script =
    "acclower-cc -g -ffile-prefix-map=secret=x -c secret/*; acclower-cc a.o; ./a.out; cat a.o b.o | grep -ac secret || true";
  expect(output(files, script)).toBe("0");
});

clangRuntimeTest.for(["a.c", "a.f90"])("--coverage counts the lines of %s", (name) => {
  const cwd = folderWith({
    "a.c": "int main(void) {\n  volatile int s = 0;\n  for (int i = 0; i < 7; i++)\n    s += i;\n}\n",
    "a.f90": "integer, volatile :: s\ns = 0\ndo i = 1, 7\n  s = s + i\nend do\nend\n",
  });
  const script = `acclower build -O0 --coverage -c ${name}; acclower build --coverage a.o; ./a.out; ${findTool("llvm-cov")} gcov a.gcda`;
  const { status, stderr } = shell(script, { cwd });
  expect(status, stderr).toBe(0);
  expect(read(cwd, `${name}.gcov`)).toMatch(/^ +7: +4:/m);
});

test.for([
  ["a.cuf", "end\n"],
  ["a.f90", "use cudafor\nreal, device :: a(4)\ncall k<<<1, 1>>>(a)\ni = cudaDeviceSynchronize()\nend\n"],
  ["a.f90", "real, allocatable, managed :: a(:)\nallocate (a(1))\nend\n"],
])("CUDA Fortran in %s gets one error", ([name, text]) => {
  const { stderr } = acclower(["build", "-c", name], { cwd: folderWith({ [name]: text }) });
  expect(stderr.match(/error: .*/g)).toEqual([expect.stringContaining("CUDA Fortran")]);
});

test("a macro of a missing header is no syntax error", () => {
  const cwd = folderWith({
    "a.F90": '#include "no.h"\nsubroutine s(n)\nREQUIRE(n > 0, "x")\nif (OK(,)) then\nend if\nend\n',
  });
  const { status, stderr } = acclower(["check", "a.F90"], { cwd });
  expect([status, stderr.match(/\[[\w-]+\]$/gm)]).toEqual([0, ["[missing-include]"]]);
});

llvmTest("-acc=sync ignores every async clause", () => {
  const c = `int printf(const char *, ...);
    int main(void) {
      int a[2] = {0}, queue = 2;
    #pragma acc parallel loop async copy(a)
      for (int i = 0; i < 2; i++) a[i] = 1;
      int first = a[0];
    #pragma acc enter data copyin(a) async(queue)
    #pragma acc kernels async(queue)
      a[0]++;
    #pragma acc update self(a) async(queue)
      int second = a[0];
    #pragma acc serial async(queue)
      a[0]++;
    #pragma acc exit data copyout(a) async(queue)
      printf("%d%d%d\\n", first, second, a[0]);
    #pragma acc wait
    }\n`;
  const fortran = `integer :: a(2) = 0
    !$acc data copy(a) async(1)
    !$acc kernels async(1)
    a = 4
    !$acc end kernels
    !$acc end data
    print '(i0)', a(1)
    !$acc wait
    end\n`;
  const script = "for f in a.c a.f90; do acclower run -acc=sync $f; acclower run -acc $f; done";
  expect(output({ "a.c": c, "a.f90": fortran }, script)).toBe("123\n000\n4\n0");
});

test.for(accKeywords)("-acc=%s turns OpenACC on, and has its effect or a reason for having none", (keyword) => {
  const [flags, args] = [noSourceFlags(), respelled([`-acc=${keyword}`])];
  const isKnown = args.map((arg, at) => applyFlag(sourceFlags, flags, args, at) > 0 || passOver(arg, []));
  expect([flags.openacc, isKnown.includes(false)]).toEqual([true, false]);
});
