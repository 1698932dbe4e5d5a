// A pass's message calls a symbol what the source calls it.
import { expect, test } from "vitest";
import { sourceName } from "../../src/source/source-names.ts";
import { acclower, folderWith } from "../support/cli.ts";

test.for(
  Object.entries({
    plain: "plain",
    "plain.acc": "plain",
    "solve.count.1": "count",
    _QPf: "f",
    _QMgridSfineFouterPinner: "inner",
    _QMgridEweights: "weights",
    _QFmainB2ECtable: "table",
    _Z3fooi: "foo",
    "_ZL3fooi.acc": "foo",
    _ZN4GridC2Ev: "Grid::Grid",
    _ZN4GridIdLi3EED1Ev: "Grid::~Grid",
    _ZNK2ns4GridISt6vectorIiSaIiEEL4Kind1EEixEm: "ns::Grid::operator[]",
    _ZN12_GLOBAL__N_15countE: "count",
    _ZSt3maxIiERKT_S2_S2_: "std::max",
    _ZZ3runPFidEA4_iENKUliE0_clEi: "run::(lambda)::operator()",
    _ZZN4Grid4stepEvE5calls_0: "Grid::step::calls",
    _Znam: "operator new[]",
    _ZTV4Grid: "vtable for Grid",
    _ZThn8_N4Grid4stepEv: "thunk for Grid::step",
    _ZN4Gri: "_ZN4Gri",
    _Z: "_Z",
  }),
)("%s is %s", ([symbol, name]) => {
  expect(sourceName(symbol)).toBe(name);
});

test("remarks name no link name", () => {
  const cwd = folderWith({
    "a.cpp": `namespace n { void note(int x) { __builtin_putchar(x); } }
void run() {
#pragma acc kernels loop
  for (int i = 0; i < 9; i++) n::note(i);
}\n`,
    "b.f90": `module m
contains
  subroutine note(i, k)
    k = i
  end subroutine
  subroutine run
    !$acc kernels loop
    do i = 1, 9
      call note(i, k)
    end do
  end subroutine
end module\n`,
  });
  const { stdout, stderr } = acclower(["remarks", "a.cpp", "b.f90"], { cwd });
  for (const name of ["routine(n::note)", "routine(note)", "calls 'n::note'"]) expect(stdout, stderr).toContain(name);
  expect(stdout).not.toMatch(/_Z|_Q/);
});
