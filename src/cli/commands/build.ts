/** `acclower build`: source files to a program, or to objects. */
import type { Command } from "commander";
import { isHeaderPath } from "../../driver/inputs.ts";
import { UsageError } from "../../source/failure.ts";
import { products } from "../../toolchain/back-end.ts";
import { Build } from "../build/build.ts";
import { BuildCommand, isLinkerInput } from "../build/command.ts";
import { printDependencies, writeDependencies } from "../build/dependencies.ts";
import { answerQuery, showHeaderSearch, versionText } from "../build/queries.ts";
import { destinationFor, outputPath, refuseOverwrite, stem } from "../destination.ts";
import { preprocessOnly } from "../preprocess-only.ts";

interface Options {
  readonly output?: string;
  readonly E?: boolean;
  readonly P?: boolean;
}

/** Creates the command. `name` is `build`, or the name of a one-word command that stands for it. */
export function command(name: string): Command {
  const build = new BuildCommand(name);
  return build
    .description("build a program, with LLVM 22")
    .version(versionText(build), "--version")
    .option("-o, --output <file>", "name the result (default: a.out)")
    .option("-E", "only preprocess")
    .option("-P", "with -E, write no line markers")
    .addHelpText("after", "\nExample:\n  acclower build main.c solver.f90 -O3 --device multicore -o solver")
    .action((_: string[], options: Options) => run(build, options));
}

async function run(command: BuildCommand, { output, E, P }: Options): Promise<void> {
  const { files, buildFlags, trailing } = command;
  const { listing, onlyChecks, keptText } = buildFlags;
  // A header is compiled only to be precompiled, and there is then nothing to link.
  const isHeader = (path: string): boolean => command.flags.language?.endsWith("-header") ?? isHeaderPath(path);
  const product = buildFlags.product ?? (output !== undefined && files.every(isHeader) ? "object" : undefined);
  refuseOverwrite(output, command.flagFiles);
  if (trailing.length > 0) throw new UsageError("only 'run' takes arguments after '--'");
  if (await answerQuery(command)) return;
  if (files.length === 0) throw new UsageError("no input files");
  if (command.getOptionValue("verbose")) {
    const inputs = command.inputsWith(
      "",
      files.filter((path) => !isLinkerInput(path)),
    );
    const language = inputs.find(({ options }) => options.language !== "fortran")?.options.language;
    if (language === "c" || language === "c++") showHeaderSearch(command, language);
  }
  if (listing === "dependencies") return printDependencies(command, output);
  if (buildFlags.listsMissing) throw new UsageError("'-MG' needs '-M' or '-MM'");
  if (onlyChecks && !E) {
    const build = new Build(command, buildFlags);
    return build.during(async () => build.check(await command.inputs(files)));
  }
  if (E || keptText) {
    const folder = keptText && output === undefined ? "." : undefined;
    const destination = destinationFor(files, { file: output, folder, extension: keptText ?? ".i" });
    return preprocessOnly(await command.inputs(files), destination, {
      marksLines: !P && !keptText,
      listsMacros: listing === "macros",
      // Without an output file, the rule's target is the object, as in GCC and Clang.
      onRead: ({ path }, read) => writeDependencies(command, buildFlags, destination.file ?? `${stem(path)}.o`, read),
    });
  }

  if (product === undefined) {
    const program = output ?? "a.out";
    refuseOverwrite(program, files);
    const build = new Build(command, buildFlags);
    return build.during(async () => {
      const made = await build.program("existing");
      if (made) build.install(made, program);
    });
  }

  const linkerInput = files.find(isLinkerInput);
  if (linkerInput !== undefined)
    throw new UsageError(`'${linkerInput}' is not a source file, and nothing is to be linked`);
  if (output !== undefined && files.length > 1) throw new UsageError("-o cannot name the objects of several files");
  const inputs = await command.inputs(files);
  const { extension } = products[product];
  const destination = destinationFor(files, {
    file: output,
    folder: output === undefined ? "." : undefined,
    extension,
  });
  const build = new Build(command, buildFlags);
  await build.during(async () => {
    for (const made of await build.compile(inputs, product, true)) {
      build.install(made, outputPath(made.input.path, destination) ?? "/dev/stdout");
    }
  });
}
