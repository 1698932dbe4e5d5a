// Our commands beside Clang, Flang, GCC and MLIR's tools, on the same files.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { root } from "../scripts/parser-sources.js";
import { cFile, fortranFile } from "./inputs.js";
import { figure, folder, printHeading, printRow, race, succeeds, usage, writeFiles } from "./measure.js";
import { acclower, acclowerAlone, inParallel, languageOf, llvm, sourcesBelow } from "./support.js";

const linesIn = (path) => readFileSync(path, "latin1").split("\n").length;
const applications = sourcesBelow([join(root, "test/programs/applications")]);

/** Clang has no openacc.h, so it borrows ours, and ours alone. */
const [header] = writeFiles("include", { "openacc.h": readFileSync(join(root, "runtime/include/openacc.h")) });

/** Both sides write their output to files. */
function peer(path, flags) {
  const command =
    languageOf(path) === "fortran"
      ? [llvm("flang"), "-fc1", "-fopenacc", "-emit-hlfir"]
      : [llvm("clang"), "-fopenacc", "-O0", "-S", "-emit-llvm", "-w", `-I${dirname(header)}`];
  return [...command, ...flags, path, "-o", `${basename(path)}.out`];
}

const gcc = (path, flags) => [
  languageOf(path) === "fortran" ? "gfortran" : "gcc",
  "-fopenacc",
  "-fsyntax-only",
  "-w",
  ...flags,
  path,
];

const compile = (paths, flags) => [
  ...acclower,
  ...flags,
  ...paths,
  ...(paths.length > 1 ? ["--out-dir", "out"] : ["-o", "out.mlir"]),
];

/** A row is a title and a function that gives our commands and the peer's. */
function compiling(title, paths, flags = []) {
  return [title, () => [[compile(paths, flags)], paths.map((path) => peer(path, flags))]];
}

/** It leaves out the files that GCC refuses. */
function checking(title, paths, flags = []) {
  const sides = async () => {
    const accepted = [];
    await inParallel(
      paths,
      availableParallelism(),
      async (path) => (await succeeds(gcc(path, flags))) && accepted.push(path),
    );
    return [[[...acclower, "check", ...flags, ...accepted.sort()]], accepted.map((path) => gcc(path, flags))];
  };
  return [title, sides];
}

/** Flang cannot build OpenACC, so it is given the file without it. Clang drops the directives. */
function building(title, path, level, flags = []) {
  const compiler =
    languageOf(path) === "fortran" ? [llvm("flang")] : [llvm("clang"), "-fopenacc", `-I${dirname(header)}`];
  const args = ["-w", level, ...flags, "-c", path, "-o", "out.o"];
  return [`build -c ${level}, ${title}`, () => [[[...acclower, "build", ...args]], [[...compiler, ...args]]]];
}

const LEVELS = ["-O0", "-O2"];

function optimizing(title, source, tool) {
  const sides = async () => {
    await succeeds([...acclower, source, "-o", "module.mlir"]);
    return [[...acclower, "opt"], [llvm(tool)]].map((command) => [[...command, "module.mlir", "-o", "out.mlir"]]);
  };
  return [title, sides];
}

function generatedRows() {
  const many = (extension, make) =>
    writeFiles(
      "many",
      Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${extension[0]}${n}.${extension}`, make(100, n)])),
    );
  const [c, fortran] = [many("c", cFile), many("f90", fortranFile)];
  const large = writeFiles("large", {
    "a.c": cFile(10_000),
    "b.c": cFile(50_000),
    "a.f90": fortranFile(10_000),
    "b.f90": fortranFile(25_000),
    "m.c": cFile(8000),
    "n.c": cFile(2000),
    "n.f90": fortranFile(2000),
  });
  const application = (name) => applications.filter((path) => path.endsWith(name));
  const [golden] = writeFiles("golden", { "heat2d.c": readFileSync(application("heat2d.c")[0]) });
  const interfaces = {
    routines: [...acclower, "routines"],
    remarks: [...acclower, "remarks"],
    test: [...acclower, "test"],
    library: [process.execPath, join(root, "bench/library.js")],
  };
  const beside = (what, paths) =>
    Object.entries(interfaces).map(([name, command]) => [
      `${name} beside compile, ${what}`,
      async () => {
        if (name === "test") await succeeds([...command, "--update", ...paths]);
        return [[[...command, ...paths]], [compile(paths, [])]];
      },
    ]);
  return [
    compiling("One small C file", application("heat2d.c")),
    compiling("C, 10,000 lines", [large[0]]),
    compiling("C, 50,000 lines", [large[1]]),
    compiling("300 C files", c),
    compiling("One C++ file with standard headers", application("line_fit.cpp")),
    compiling("One small Fortran file", application("tiled_gemm.f90")),
    compiling("Fortran, 10,000 lines", [large[2]]),
    compiling("Fortran, 25,000 lines", [large[3]]),
    compiling("300 Fortran files", fortran),
    checking("check, 300 C files", c),
    checking("check, 300 Fortran files", fortran),
    optimizing("opt, the module of 8,000 lines of C", large[4], "mlir-opt"),
    optimizing("opt, the module of 10,000 lines of Fortran", large[2], "fir-opt"),
    ...LEVELS.flatMap((level) => [
      building("small C", application("heat2d.c")[0], level),
      building("C, 2,000 lines", large[5], level),
      building("small Fortran", application("tiled_gemm.f90")[0], level),
      building("Fortran, 2,000 lines", large[6], level),
    ]),
    ...beside("one small C file", [golden]),
    ...beside("300 C files", c),
  ];
}

/** Of the user's files, those that both sides compile alone. */
async function givenRows(paths, flags) {
  const accepted = [];
  await inParallel(sourcesBelow(paths), availableParallelism(), async (path) => {
    if ((await succeeds(peer(path, flags))) && (await succeeds([...acclower, ...flags, path]))) accepted.push(path);
  });
  return [...new Set(accepted.map(languageOf))].sort().flatMap((language) => {
    const files = accepted
      .filter((path) => languageOf(path) === language)
      .sort((a, b) => linesIn(a) - linesIn(b) || a.localeCompare(b));
    const one = (which, path) => compiling(`${language}, the ${which} file (${linesIn(path)} lines)`, [path], flags);
    const rest = [
      one("median", files[files.length >> 1]),
      compiling(`${language}, all ${files.length} files`, files, flags),
      checking(`check, ${language}, the files that GCC accepts`, files, flags),
      ...LEVELS.map((level) => building(`${language}, the median file`, files[files.length >> 1], level, flags)),
    ];
    return [one("largest", files.at(-1)), ...(files.length > 1 ? rest : [])];
  });
}

export async function compileSpeed({ paths, flags, only, runs }) {
  printHeading("Work", "acclower", "No server", "Peer", "Speed", "No server");
  const alone = ([program, ...args]) => (program === acclower[0] ? [...acclowerAlone, ...args] : [program, ...args]);
  for (const [title, sides] of paths.length > 0 ? await givenRows(paths, flags) : generatedRows()) {
    if (!only.test(title)) continue;
    const [ours, peers] = await sides();
    const times = await race([ours, ours.map(alone), peers], runs);
    const isOurPeer = peers[0]?.[0] === acclower[0];
    const speeds = times.slice(0, 2).map((time, at) => (isOurPeer && at > 0 ? "" : figure(times[2] / time, "x", 2)));
    printRow(title, ...times.map((time) => figure(time, " ms")), ...speeds);
  }
  const title = "Peak memory, Fortran, 76,000 lines";
  if (paths.length > 0 || !only.test(title)) return;
  const [huge] = writeFiles("large", { "huge.f90": fortranFile(76_000) });
  const [ours, theirs] = [
    await usage([...acclowerAlone, huge, "-o", join(folder, "out.mlir")]),
    await usage(peer(huge, [])),
  ];
  printRow(title, "", figure(ours.memory, " MB"), figure(theirs.memory, " MB"), "", "");
}
