// The forms that NVIDIA's compilers have from DEC's and PGI's.
import { expect, test } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

/** The words that a program prints. */
function printed(name: string, lines: readonly string[], ...flags: string[]): string {
  const cwd = folderWith({ [name]: `${lines.join("\n")}\n` });
  const { status, stdout, stderr } = acclower(["run", ...flags, name], { cwd });
  expect(status, stderr).toBe(0);
  return stdout.trim().replace(/\s+/g, " ");
}

const fixed = (...lines: string[]): string[] => lines.map((line) => `      ${line}`);

llvmTest("'parameter' needs no parentheses, and a variable's name may still start so", () => {
  const source = fixed(
    "parameter n = 3, m = n + 1",
    "parameter k=2.5",
    "real a(m)",
    "parameters = 7",
    "print *, n, size(a), int(2 * k), int(parameters)",
    "end",
  );
  expect(printed("a.f", source)).toBe("3 4 4 7");
  expect(printed("a.f90", source)).toBe("3 4 4 7");
  expect(printed("a.f", source, "-fnvidia-dialect")).toBe("3 4 5 7");
});

llvmTest("a backslash joins preprocessed lines, unless it ends a comment", () => {
  const free = [
    "i = 1 + \\",
    "2 + \\",
    "3",
    "! C:\\",
    "i = i + 1 ! \\",
    "i = i * 2",
    "!$acc serial \\",
    " copy(i)",
    "i = i + 1",
    "!$acc end serial",
    "print *, i, '!a\\",
    "b', __LINE__",
    "end",
  ];
  expect(printed("a.F90", free)).toMatch(/^15 !ab 1[12]$/);
  expect(printed("a.F", ["      i = 1 + \\", " 2", "c \\", ...fixed("print *, i", "end")])).toBe("3");
});

llvmTest("an argument hides a name from a module", () => {
  const source = [
    "module m",
    "integer :: a = 7",
    "end module",
    "subroutine s(a)",
    "use m",
    "integer a(2)",
    "a = 1",
    "end",
  ];
  const main = ["use m", "integer b(2)", "call s(b)", "print *, a, b", "end"];
  expect(printed("a.f90", [...source, ...main])).toBe("7 1 1");
});

llvmTest("a format may hold expressions", () => {
  const source = [
    "do n = 2, 3",
    "write (*, 10) (i, i = 1, 6)",
    "end do",
    `10 format('<', <n>i<n - 1>.<n - 1>, 1h>)`,
    "write (*, '(1h<, <-N + 3>p, F<2 * N>.1, 1h>)') 250.0",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("<12> <34> <56> <010203> <040506> < 25.0>");
});

test.for([
  ["write (*, 10) (i, i = 1, 3)\n10 format(3i<i>)", "may change while the format is in use"],
  ["read (*, 10) n, k\n10 format(i1, i<n>)", "may change while the format is in use"],
  ["real b(2)\nencode (8, '(i8)', b) 1", "a buffer that is not one string"],
])("%s is an error at its line", ([text, message]) => {
  const { stderr } = acclower(["a.f90"], { cwd: folderWith({ "a.f90": `${text}\nend\n` }) });
  expect(stderr).toMatch(new RegExp(`a\\.f90:2:\\d+: error: .*${message}`));
});

llvmTest("DEC's input and output statements have the standard's meaning", () => {
  const source = fixed(
    "character*6 c",
    "c = 'abcdef'",
    "encode (4, '(i3)', c) 12",
    "decode (2, '(i2)', c, iostat=k) j",
    "type *, c, j, k",
    "open (9, name='f', type='new', form='binary')",
    "write (9) 5",
    "close (9)",
    "inquire (file='f', size=n)",
    "open (9, name='f', type='old', readonly, shared)",
    "inquire (9, action=c)",
    "if (n > 0) type '(i2,1x,a)', n, c",
    "open (5, status='scratch')",
    "write (5, *) 8",
    "rewind 5",
    "accept *, n",
    "type *, n",
    "end",
  );
  expect(printed("a.f", source)).toBe("12 ef 1 0 4 READ 8");
});

llvmTest("DEC's names of integer functions give their kinds", () => {
  const source = [
    "print *, jmod(7, 4), iint(2.5), kind(iint(2.5)), knint(-2.5), kind(knint(1.0)), jishft(1, 3)",
    "print *, int(floatj(2)), kind(dflotj(2)), bjtest(2, 1), shift(8, -1), compl(0)",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("3 2 2 -3 8 8 2 8 T 4 -1");
  expect(printed("a.f90", ["print *, imod(1, 2)", "end", "function imod(i, j)", "imod = i + j", "end"])).toBe("3");
});

llvmTest("the 3F library serves a program that declares it, and gives way to the program's own", () => {
  const source = [
    "real(8) dclock, timef, drandm, before",
    "integer putenv",
    "character(8) word",
    "external getenv, sleep",
    "before = dclock() + timef()",
    "call sleep(1)",
    "print *, dclock() - before >= 1, timef() >= 1, timef() < 60",
    "seed: block",
    "integer :: state = 1",
    "x = ran(state)",
    "print *, state, x < 1, drandm(3) == drandm(3)",
    "end block seed",
    "k = putenv('WORD=set ')",
    "call getenv('WORD', word)",
    "print *, word, irandm(0)",
    "end",
    "function irandm(i)",
    "irandm = 5",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("T T T 69070 T T set 5");
});

llvmTest("accel_lib has OpenACC's routines, and NVIDIA's queries of memory", () => {
  const source = [
    "use accel_lib",
    "real a(1000)",
    "integer(8) free",
    "free = acc_get_free_memory()",
    "call acc_create(a)",
    "print *, free - acc_get_free_memory() >= 4000, acc_get_memory() >= free",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("T T");
});

test("a function of the 3F library that has the wrong type gets a warning", () => {
  const { stderr } = acclower(["a.f90"], {
    cwd: folderWith({ "a.f90": "real(8) timef\nx = dclock() + timef()\nend\n" }),
  });
  expect(stderr.match(/warning: .*/g)).toEqual([expect.stringMatching(/'dclock' .* double precision/)]);
});
