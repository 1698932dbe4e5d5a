// The forms that NVIDIA's compilers have from DEC's and PGI's.
import { expect, test } from "vitest";
import { acclower, folderWith, shell } from "../support/cli.ts";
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
  ["real(8) x\nprint '(f, f)', x, 1.0", "items of several kinds"],
  ["integer k(2)\ncall itime(k)", "needs an array of 3 elements"],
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

llvmTest.for([[], ["-i8", "-r8"]])("built-in procedures take numbers of any kind under %s", (flags) => {
  const source = [
    "real etime, times(2)",
    "integer :: now(3) = -1, today(3) = -1, status = -1, both(4) = -1",
    "integer(2) :: month, day, year",
    "character(256) :: host, other",
    "call hostnm(host, status)",
    "print *, status, hostnm(other), host == other .and. host /= ''",
    "status = -1",
    "call chdir('no such folder', status)",
    "total = etime(times)",
    "print *, status, abs(total - sum(times)) < 1e-4, total > 1e-6, kind(etime(times)) == kind(total)",
    "call itime(now)",
    "call idate(today)",
    "call idate(month, day, year)",
    "call itime(both(1:3))",
    "print *, all(now >= 0 .and. now < 62), today(2) == month, mod(today(3), 100) == year, both(4)",
    "call srand(3)",
    "k = irand(0)",
    "call srand(3)",
    "print *, k == irand(), kind(irand(0)) == kind(k), lnblnk('ab ')",
    "call flush(6)",
    "end",
  ];
  expect(printed("a.f90", source, ...flags)).toBe("0 0 T 2 T T T T T T -1 T T 2");
});

llvmTest("the 3F library's integers suit -i8, and its 'rand' is double precision", () => {
  const source = [
    "real(8) rand",
    "integer, external :: chdir, system",
    "print *, chdir('no such folder'), system('exit 0'), rand() > 1d-12, rand() < 1",
    "end",
  ];
  expect(printed("a.f90", source, "-i8")).toBe("2 0 T T");
});

llvmTest.for([
  ["real(8) timef", "x = dclock() + timef()", "-O0", "'real(8) dclock()'"],
  ["real ran", "print *, ran(k)", "-r8", "'real(4) ran(integer)'"],
  ["external itime; integer k(3)", "call itime(k)", "-i8", "'call itime(integer(4) array)'"],
  ["character(9) c", "call hostnm(c, k, k)", "-O0", "'call hostnm(character)'"],
  ["integer k", "call idate(k, k)", "-O0", "does not take these arguments"],
])("'%s' and '%s' under %s are an error at the call", ([declaration, call, flag, message]) => {
  const cwd = folderWith({ "a.f90": `${declaration}\n${call}\nend\n` });
  const { status, stderr } = acclower(["build", flag, "a.f90"], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).toMatch(/a\.f90:2:\d+: the program has no/);
});

llvmTest("a procedure of the program's own in an archive need not suit the library's", () => {
  const cwd = folderWith({
    "a.f90": "print '(f3.1)', ran(1, 2)\nend\n",
    "b.f90": "function ran(i, j)\nran = i + j\nend\n",
  });
  const script = "acclower build -r8 -c a.f90 b.f90 && ar rc libb.a b.o && acclower build a.o -L. -lb && ./a.out";
  expect(shell(script, { cwd }).stdout).toBe("3.0\n");
});

llvmTest("logical operators work on the bits of integers", () => {
  const source = [
    "integer, parameter :: mask = 1 .or. 4, off = 0",
    "integer(8) :: wide = 2_8**40 + 2",
    "logical l(5)",
    "k = 6; m = 1",
    "print *, mask, k .and. m, k .or. m, .not. k, k .xor. 3, k .eqv. 3, k .neqv. 3, wide .and. k, [1, 2] .and. k",
    "l(1) = k .and. m",
    "l(2) = .not. m",
    "l(3) = (.not. m) .or. off",
    "l(4) = .not. (k .and. m)",
    "l(5) = m .eqv. off",
    "print *, l",
    "if (.not. off) print *, 'off'",
    "if ((.not. mask)) print *, 'mask'",
    "!$acc serial copy(k)",
    "k = k .and. .not. 2",
    "!$acc end serial",
    "print *, k",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("5 0 7 -7 5 -6 5 2 0 2 F F F T F off 4");
});

llvmTest("an output descriptor with no width has DEC's", () => {
  const source = [
    "character(60) line",
    "write (line, '(i,I)') 12, 34",
    "print *, index(line, '12'), len_trim(line)",
    "write (line, 10) 1.5, 2_8, .true.",
    "10 format(1hf, 'i', f, i, l)",
    "print *, index(line, '1.5000000'), len_trim(line), line(:2)",
    "write (line, '(1pe, bz, i2)') 1.5d0, 1",
    "print *, line",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("11 24 9 42 fi 1.5000000000000000E+00 1");
});

llvmTest("so has an input descriptor, whose field a comma may end", () => {
  const source = [
    "character(60) :: line = '12,34,2.5'",
    "read (line, '(2i, f)') i, j, x",
    "print *, i, j, x",
    "write (line, '(2f)') 1.5, -123456.25",
    "read (line, '(2f)') x, y",
    "print *, x, y",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("12 34 2.5 1.5 -123456.25");
});

llvmTest("a logical whose bits are NVIDIA's -1 is true", () => {
  const source = [
    "logical :: theirs(2), ours = .true.",
    "integer :: bits(2) = [-1, 0]",
    "equivalence (bits, theirs)",
    "print *, theirs, .not. theirs, theirs .eqv. ours, count(theirs), merge(1, 2, theirs), transfer(ours, 0)",
    "end",
  ];
  expect(printed("a.f90", source)).toBe("T F F T T F 1 1 2 1");
});

llvmTest("a directive goes on after a line that has only an ampersand", () => {
  const source = ["k = 1", "!$acc serial &", "!$acc &", "!$acc & ! why", "!$acc copyin(k) &", "!$acc &", "k = 2"];
  expect(printed("a.f90", [...source, "!$acc end serial", "print *, k", "end"])).toBe("1");
});
