import { expect, test } from "vitest";
import { walkStatements } from "../../src/fortran/model/index.ts";
import { analyse, initialOf } from "./support.ts";

function valueOf(declaration: string) {
  const { program, findings } = analyse(`${declaration}\nend`);
  expect(findings).toEqual([]);
  return initialOf(program, "x");
}

test.for<[string, unknown]>([
  ["integer, parameter :: x = -2 ** 2 + 7 / (-2) + 2 ** (-1) + 2 ** 3 ** 2", 505],
  ["real(8), parameter :: x = 2d0 ** -1 * 3", 1.5],
  ["real(8), parameter :: x = 0.1", Math.fround(0.1)],
  ["real, parameter :: x = 1.00000005960464477539062500000001", 1 + 2 ** -23],
  ["real, parameter :: x = real(z'40490fdb')", Math.fround(Math.PI)],
  ["real(8), parameter :: x = nearest(1d0, -1.) + spacing(1d0) / 2 - tiny(1.) * 0", 1],
  [
    "real, parameter :: x(3) = [gamma(4.5), erf(0.5), erfc(2.)]",
    [11.631728396567448, 0.5204998778130465, 0.004677734981047266].map(Math.fround),
  ],
  ["integer, parameter :: x(*) = [((i * j, i = 1, j), j = 1, 3)]", [1, 2, 4, 3, 6, 9]],
  [
    "integer, parameter :: a(0:1, 2) = reshape([1, 2, 3, 4], [2, 2]), x(*) = [a(1, :), lbound(a), lbound(a + 0)]",
    [2, 4, 0, 1, 1, 1],
  ],
  ["integer, parameter :: x(*) = [(kind(r) + r, integer(2) :: r = 1, 2)]", [3, 4]],
  ["character x*2(2)\ndata x /'abc', 'd'/", ["ab", "d "]],
  ["integer, parameter :: x(2) = transfer(1d0, [0])", [0, 0x3ff00000]],
  [
    "integer, parameter :: x(*) = [selected_real_kind(7), selected_int_kind(10), kind(3000000000), kind(1_2 + 1.)]",
    [8, 8, 8, 4],
  ],
  ["character(*), parameter :: s = 'abcdef', x(2) = [character(3) :: s(2:3), trim('xy  ') // s]", ["bc ", "xya"]],
  ["enum, bind(c)\nenumerator :: a = 4, b, x\nend enum", 6],
  [
    "type t\ninteger :: a = 1, b(0:1)\nend type\ntype(t), parameter :: c = t(b = [5, 6])\ninteger :: x = c%a + c%b(1)",
    7,
  ],
  ["integer x(2, 2)\ndata ((x(i, j), j = 1, i), i = 1, 2) /2*7, -1/", [7, 7, 0, -1]],
  ["character(4) x\ndata x(3:4), x(1:2) /'c', 'abz'/", "abc "],
  ["type t\ninteger a, b(2)\nend type\ntype(t) x\ndata x%b(2), x%a /3, 4/", [4, [0, 3]]],
  ["integer x\ndata x /2HAB/", 0x20204241],
  ["integer :: x = later + 1\ninteger, parameter :: later = 2", 3],
])("%s", ([declaration, expected]) => expect(valueOf(declaration)).toEqual(expected));

test("common and equivalence are laid out with padding, and hold their initial bytes", () => {
  const text =
    "block data\ninteger(2) a, e(8)\nreal(8) b\ncommon /c/ a, b\nequivalence (e(2), b)\ndata a, e(8) /1, 258/\nend";
  const [block] = analyse(text).program.units[0].scope.storageBlocks;
  expect(block.members.map(({ name, storage }) => [name, storage!.offset])).toEqual([
    ["a", 0],
    ["b", 8],
    ["e", 6],
  ]);
  expect([block.size, block.image![0], ...block.image!.slice(20)]).toEqual([22, 1, 2, 1]);
});

test.for<[string, string]>([
  [
    "implicit none\ninteger total\ntotl = 1; totl = 2",
    "3:1: 'totl' is not declared; did you mean 'total'? [undeclared]",
  ],
  ["integer a\nreal a", "2:6: 'a' already has a type [redeclared]"],
  ["i = .and. 1", "1:5: no '.and.' applies to integer(4) [type]"],
  [
    "type t\ninteger :: b(n) = 1\nend type\ntype(t), parameter :: p = t()\nprint *, maxloc(p%b), -p%b",
    "2:14: expected a constant [type]",
  ],
  ["x = (1 + 2\ny = 3", "1:11: expected ')' [syntax]"],
  ["if (x >) then\nelse\nend if", "1:7: unexpected '>' [syntax]"],
  ["do i = 1, 2\nif (i > 1) then\nend do", "2:1: this construct has no 'end if' [syntax]"],
  ["real a(3), b(4)\na = b", "2:5: cannot assign shape [4] to shape [3] [type]"],
  ["real a(3)\nx = a(1, 2)", "2:5: 'a' has rank 1, but is given 2 subscripts [type]"],
  ["x = sqrt(2)", "1:10: the argument 'x' of 'sqrt' must be real or complex, not integer(4) [type]"],
  [
    "integer a(2)\ndata a /2*0/, a(1) /0/, a(2) /1/",
    "2:25: this part of 'a' already has another initial value [redeclared]",
  ],
  [
    "real a(2)\ncall s(a)\nend\nsubroutine s(x)\nreal x(:)",
    "2:6: 's' needs an explicit interface here, because of how it declares 'x' [type]",
  ],
  ["x = f(1.)\nend\nreal(8) function f(x)", "1:5: 'f' gives real(8), but here it is taken to give real(4) [type]"],
  ["subroutine s\nreal a(n)", "2:8: 'n' has no value on entry, so it cannot give a bound or a length [type]"],
  [
    "subroutine s(a)\nreal a(*)\nx = sum(a)",
    "3:9: the size of this array is not known, so it cannot be used as a whole [type]",
  ],
  ["pointer p\np => x", "2:6: a pointer can point only to what has the attribute 'target' [type]"],
  ["do i = 1, 2\nif (i > 1) i = 0\nend do", "2:12: 'i' cannot be changed inside the loop that it counts [type]"],
  ["subroutine s(a, m)\nreal a(m)\na = m(1)", "3:5: 'm' is not an array or a function [type]"],
  ["real a(4), b(2, 2)\nb = reshape(a, [2, 2], order=[2, 0])", "2:30: 'order' must name each dimension once [type]"],
  ["real a(3), b(2, 2)\nb = reshape(a, [2, 2])", "2:5: the source of 'reshape' has too few elements [type]"],
  ["real a(3), b(2, 2)\nx = sum(a, b > 0)", "2:12: expected a scalar or shape [3], not shape [2, 2] [type]"],
  ["real a(3)\na = cshift(a, [1, 2])", "2:15: expected a scalar, not shape [2] [type]"],
  ["real a(3)\na = eoshift(a, 1, dim=2)", "2:23: 'dim' must be from 1 to 1 [type]"],
  ["real a(3)\ni = findloc(a, .true., 1)", "2:16: cannot compare real(4) with logical(4) [type]"],
  ["subroutine s(a)\nreal a(..)\nx = maxval(a)", "3:12: 'maxval' cannot take an array of assumed rank [type]"],
  ["x = asinh(z'1f')", "1:11: the argument 'x' of 'asinh' must be real or complex, not integer(8) [type]"],
  ["print *, transfer(1, 1.0, -1)", "1:27: 'size' cannot be negative [type]"],
  [
    "allocatable a(:)\ncall move_alloc(a, b)",
    "2:20: the arguments of 'move_alloc' must have the allocatable attribute [type]",
  ],
  [
    "subroutine s(a)\ninteger a(..)\ndo i = 1, a\nend do",
    "3:11: expected a scalar integer or real value, not an assumed-rank array of integer(4) [type]",
  ],
  [
    "subroutine s(a)\nreal a(*)\ndo concurrent (i = 1:2) local(a)\nend do",
    "3:31: the size of 'a' is not known, so it cannot be local [type]",
  ],
  ["procedure(), pointer :: p\ndeallocate(p)", "2:12: 'deallocate' cannot take a procedure [type]"],
  [
    "external f\ncall s(f)\ncontains\nsubroutine s(x)\nvalue x\nend subroutine",
    "2:6: cannot call 's': its argument 'x' is real(4), but is given procedure [type]",
  ],
  [
    "subroutine s(a)\nreal a(..)\nprint *, a",
    "3:10: the rank of this array is not known, so it needs a 'select rank' [type]",
  ],
  ["character(huge(1_8)) c", "1:11: this length is too large [limit]"],
  [
    "subroutine s(a, v)\ninteger a(..), v(2)\ni = v(a)",
    "3:7: expected a scalar integer value, not an assumed-rank array of integer(4) [type]",
  ],
  ["real a(huge(1_8))", "1:7: this array is too large [limit]"],
  ["goto 10", "1:6: no statement has the label 10 [undeclared]"],
  ["select case (i)\ncase (1:3)\ncase (3)\nend select", "3:7: another case already has this value [redeclared]"],
  [
    "call s(1.0)\ncontains\nsubroutine s(i)\nend subroutine",
    "1:6: cannot call 's': its argument 'i' is integer(4), but is given real(4) [type]",
  ],
  ["subroutine s(i)\nintent(in) i\ni = 1", "3:1: 'i' has intent(in), so it cannot be changed [type]"],
  ["real :: a[*]\nprint *, lcobound(a)", "2:10: the coarray procedure 'lcobound' is not supported [unsupported]"],
  ["real(16) q\nq = q + 1", "1:6: real(16) is not supported [unsupported]"],
  [
    "module a\nreal x\nend\nmodule b\nreal x\nend\nuse a\nuse b\nx = 1",
    "9:1: 'x' is ambiguous: both 'a' and 'b' give it [redeclared]",
  ],
  [
    "module a\nuse b\nend\nmodule b\nuse a",
    "5:5: modules cannot use each other: 'a' uses 'b' uses 'a' [missing-module]",
  ],
  [
    "real, device :: a(3)",
    "1:7: the attribute 'device' is CUDA Fortran, which is not supported; build the project's OpenACC version without it [unsupported]",
  ],
  [
    "call k<<<1, 2>>>(a)",
    "1:1: this statement is CUDA Fortran, which is not supported; build the project's OpenACC version without it [unsupported]",
  ],
  ["common a(n0)", "1:10: expected a constant [type]"],
  ["common a(3)\nreal a(3)", "2:7: 'a' already has bounds [portability]"],
  ["common a(3)\nreal a(4)", "2:7: 'a' already has bounds [redeclared]"],
  [
    "subroutine s(p)\nreal, pointer, intent(in) :: p\nnullify(p)",
    "3:9: 'nullify' changes 'p', which has intent(in) [portability]",
  ],
  ["!$acc data copy(x)\nx = 1", "1:7: this 'data' has no 'end data' [unmatched-end]"],
  ["!$acc atomic\nx = y + 1", "2:5: an atomic update must use 'x' in its value [atomic-form]"],
])("one error for %j", ([text, expected]) => expect(analyse(`${text}\nend`).findings).toEqual([expected]));

test("a subprogram whose first statement is in error still has its procedure", () => {
  const { program, findings } = analyse(
    "call s\nend\nsubroutine s(a, )\n!$acc routine seq\nreal a(:)\nintent(in) n\nend",
  );
  expect([findings.length, program.units[1].procedure?.name, program.units[1].procedure?.routines.length]).toEqual([
    1,
    "s",
    1,
  ]);
});

test("what depends on a missing module or include is unknown, not wrong", () => {
  const text = `module m
    use netcdf
    implicit none
    type, extends(base) :: t
      real(wp) :: a(nmax)
    end type
    end
    subroutine s(x)
    use m
    implicit none
    type(t) :: x
    x%a(1:n) = x%other + nf90_get(x, start=[1]) .op. 2
    call x%run(size(x%a))
    end
    subroutine u
    implicit none
    include 'mpif.h'
    integer status(mpi_status_size)
    call mpi_wait(request, status)
    end`;
  const { findings } = analyse(text, { tolerateMissingIncludes: true });
  expect(findings.map((finding) => /\[.*\]$/.exec(finding)![0])).toEqual(["[missing-include]", "[missing-module]"]);
});

test("directives hold their statements, also where loops share a label", () => {
  const lines = [
    "!$acc data copy(x)",
    "!$acc parallel loop",
    "do 10 i = 1, 2",
    "!$acc loop",
    "do 10 j = 1, 2",
    "!$acc atomic",
    "10 x = x + j",
    "!$acc end parallel loop",
    "!$acc end data",
    "x = 0",
    "end",
  ];
  const { program, findings } = analyse(lines.join("\n"));
  const kinds: string[] = [];
  walkStatements(
    program.units[0].body.slice(0, 1),
    (each) => void kinds.push(each.kind === "acc" ? each.directive.name : each.kind),
  );
  expect([findings, kinds]).toEqual([[], ["data", "parallel loop", "do", "loop", "do", "atomic", "assignment"]]);
});

test("long chains do not overflow the stack, and deep nesting is a diagnostic", () => {
  const many = (count: number, line: (at: number) => string) =>
    Array.from({ length: count }, (_, at) => line(at)).join("");
  const constants = `module m\ninteger, parameter :: p0 = 0\n${many(3000, (at) => `integer, parameter :: p${at + 1} = p${at} + 1\n`)}end`;
  const files = { "m.mod": analyse(constants).moduleFiles!()[0].text };
  const branches = `if (i == 0) then\n${many(5000, (at) => `else if (i == ${at}) then\n`)}end if`;
  const { program, findings } = analyse(
    `use m\ninteger :: x = p3000\ny = y${many(20000, () => " + y")}\n${branches}\nend`,
    { files },
  );
  expect([findings, initialOf(program, "x")]).toEqual([[], 3000]);
  expect(analyse(`x = ${"(".repeat(5000)}y${")".repeat(5000)}\nend`).findings).toEqual([
    expect.stringContaining("[limit]"),
  ]);
  expect(analyse(`${"do\n".repeat(5000)}end`).findings).toEqual([expect.stringContaining("[limit]")]);
});
