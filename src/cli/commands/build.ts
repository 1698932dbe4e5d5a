/** `acclower build`: source files to a program, or to objects. */
import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { UsageError } from "../../source/failure.ts";
import { products } from "../../toolchain/back-end.ts";
import { Build } from "../build/build.ts";
import { BuildCommand, isLinkerInput } from "../build/command.ts";
import { writeDependencies } from "../build/dependencies.ts";
import { destinationFor, outputPath, refuseOverwrite, stem } from "../destination.ts";
import { preprocessOnly } from "../preprocess-only.ts";

interface Options {
  readonly output?: string;
  readonly E?: boolean;
  readonly P?: boolean;
}

export function command(): Command {
  const build = new BuildCommand("build");
  return build
    .description("build a program, with LLVM 22")
    .version(`acclower ${manifest.version}`, "--version")
    .option("-o, --output <file>", "name the result (default: a.out)")
    .option("-E", "only preprocess")
    .option("-P", "with -E, write no line markers")
    .addHelpText("after", "\nExample:\n  acclower build main.c solver.f90 -O3 --device multicore -o solver")
    .action((_: string[], options: Options) => run(build, options));
}

async function run(command: BuildCommand, { output, E, P }: Options): Promise<void> {
  const { files, buildFlags, trailing } = command;
  const { product } = buildFlags;
  refuseOverwrite(output, command.flagFiles);
  if (trailing.length > 0) throw new UsageError("only 'run' takes arguments after '--'");
  if (files.length === 0) throw new UsageError("no input files");
  if (E) {
    const destination = destinationFor(files, { file: output, extension: ".i" });
    return preprocessOnly(await command.inputs(files), destination, {
      marksLines: !P,
      // With no output file, the rule is for the object, as GCC's and Clang's is.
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
