/** `acclower check`: diagnostics for files and folders, as one program. */
import { relative } from "node:path";
import { Option, type Command } from "commander";
import type { Scanning } from "../../check/formats/scanning.ts";
import { fixProgram, programDiagnostics, type Fixed } from "../../driver/check.ts";
import { diskWorkspace } from "../../node/environment.ts";
import { diskFiles, rewriteFiles } from "../../node/files.ts";
import { repositoryAround } from "../../node/folders.ts";
import { rulePage } from "../../node/package.ts";
import type { Device } from "../../openacc/devices.ts";
import { Failure, UsageError } from "../../source/failure.ts";
import type { ResolvedDiagnostic } from "../../source/resolved.ts";
import { encode } from "../../source/text.ts";
import { print, printBytes, printDiagnostics, printError, setStatusFor } from "../output.ts";
import { policyOf, withPolicy } from "../policy-options.ts";
import { checkInputs, deviceTypeOption, ProgramCommand } from "../program-command.ts";

type Format = (diagnostics: readonly ResolvedDiagnostic[], scanning: Scanning) => string;

const formats: Readonly<Record<string, () => Promise<Format>>> = {
  json: async () => (await import("../../check/formats/json.ts")).formatJson,
  sarif: async () => (await import("../../check/formats/sarif.ts")).formatSarif,
  github: async () => (await import("../../check/formats/github.ts")).formatGithub,
};

interface Options {
  readonly format: string;
  readonly deviceType?: Device;
  readonly fix?: boolean;
  readonly diff?: boolean;
}

export function command(): Command {
  const check = new ProgramCommand("check")
    .withPaths()
    .description("check the directives of a whole program")
    .addOption(
      new Option("--format <format>", "how to report").choices(["text", ...Object.keys(formats)]).default("text"),
    )
    .addOption(deviceTypeOption("the device that the program is for"))
    .option("--fix", "apply the safe fixes, and report what is left")
    .option("--diff", "print the safe fixes as a patch, and change nothing")
    .addHelpText("after", "\nExample:\n  acclower check src -Iinclude --format sarif > acclower.sarif");
  return withPolicy(check).action((paths: string[], options: Options) => run(check, paths, options));
}

async function run(check: ProgramCommand, paths: string[], { format, deviceType, fix, diff }: Options): Promise<void> {
  if (diff && format !== "text") throw new UsageError(`'--diff' and '--format ${format}' both need standard output`);
  if ((fix || diff) && paths.includes("-")) throw new UsageError("standard input cannot be fixed");
  const options = { ...policyOf(check), devices: deviceType && [deviceType] };
  const inputs = await check.programInputs(paths);
  let diagnostics: readonly ResolvedDiagnostic[] = programDiagnostics(await checkInputs(inputs, options), options);

  const fixed = fix || diff ? await fixProgram(inputs, diagnostics, diskWorkspace(), options) : undefined;
  if (fixed && diff) await printPatch(fixed);
  else if (fixed) {
    writeFixed(fixed);
    diagnostics = fixed.diagnostics;
  }
  if (format !== "text") {
    print((await formats[format]())(diagnostics, { root: repositoryAround(process.cwd()), pageOf: rulePage }));
    return setStatusFor(diagnostics);
  }
  printDiagnostics(diagnostics);
  const missing = diagnostics.filter(({ rule }) => rule === "missing-include");
  if (missing.length > 0) printError((await import("../header-folders.ts")).headerAdvice(missing, paths));
}

async function printPatch({ files }: Fixed): Promise<void> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  for (const [path, { before, after }] of files) {
    const name = encode(relative(".", path));
    printBytes(
      createTwoFilesPatch(name, name, before, after, undefined, undefined, {
        context: 3,
        headerOptions: FILE_HEADERS_ONLY,
      }),
    );
  }
}

function writeFixed({ files, applied }: Fixed): void {
  for (const [path, { before }] of files) {
    if (diskFiles.read(path) !== before)
      throw new Failure("file", `'${path}' changed while it was checked; nothing was fixed`);
  }
  rewriteFiles(new Map([...files].map(([path, { after }]) => [path, after])));
  const names = [...files.keys()].map((path) => relative(".", path));
  if (applied > 0)
    printError(`acclower: applied ${applied} ${applied === 1 ? "fix" : "fixes"} to ${names.join(", ")}\n`);
}
