/** The command line: chooses a command, and turns whatever it throws into a message and an exit status. */
import { caller, setCaller, withInput, type Caller } from "../node/caller.ts";
import { existsSync } from "node:fs";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Capture, CaptureRequest } from "../golden/judge.ts";
import { InputError } from "../source/diagnostic.ts";
import { Failure, UsageError } from "../source/failure.ts";
import { errorWithoutSite, resolveDiagnostic } from "../source/resolved.ts";
import { commandNames, namedCommand, type CommandName } from "./command-names.ts";
import { exitStatus } from "./exit-status.ts";
import type { WorkRequest } from "./jobs/worker.ts";
import { print, printDiagnostics, printError, recorded } from "./output.ts";

/** The commands' modules. Only the one that runs is loaded. */
const commands: Readonly<Record<CommandName, () => Promise<{ command(name: string): Command }>>> = {
  compile: () => import("./commands/compile.ts"),
  build: () => import("./commands/build.ts"),
  run: () => import("./commands/run.ts"),
  check: () => import("./commands/check.ts"),
  routines: () => import("./commands/routines.ts"),
  remarks: () => import("./commands/remarks.ts"),
  explain: () => import("./commands/explain.ts"),
  opt: () => import("./commands/opt.ts"),
  test: () => import("./commands/test.ts").then(({ command }) => ({ command: () => command(capture) })),
  lsp: () => import("./commands/lsp.ts"),
  server: () => import("./commands/server.ts"),
  aliases: () => import("./commands/aliases.ts"),
  "acclower-cc": () => import("./commands/build.ts"),
  "acclower-c++": () => import("./commands/build.ts"),
  "acclower-fortran": () => import("./commands/build.ts"),
  "clang-scan-deps-22.1": () => import("./commands/scan.ts"),
};

async function run(args: string[]): Promise<void> {
  const program = new Command("acclower")
    .description(manifest.description)
    .version(`acclower ${manifest.version}`)
    .addHelpText(
      "after",
      "\nExample:\n  acclower saxpy.c -o saxpy.mlir\n\n'acclower COMMAND --help' lists a command's options.",
    )
    .enablePositionalOptions()
    .configureOutput({
      writeOut: print,
      writeErr: printError,
      outputError: (text, write) => write(`acclower: ${text}`),
    })
    .exitOverride();

  const named = namedCommand(args);
  if (!named && /^[a-z]+$/.test(args[0] ?? "") && args[0] !== "help" && !existsSync(args[0])) {
    const { suggestion } = await import("../source/spelling.ts");
    throw new UsageError(`'${args[0]}' is neither a command nor a file${suggestion(args[0], commandNames)}`);
  }
  const wantsOverview = args.length === 0 || ["help", "-h", "--help"].includes(args[0]);
  for (const name of wantsOverview ? commandNames : [named ?? "compile"]) {
    const command = (await commands[name]()).command(name);
    program.addCommand(command.configureOutput(program.configureOutput()).exitOverride(), {
      isDefault: name === "compile",
    });
  }
  if (args.length === 0) program.help({ error: true });
  await program.parseAsync(args, { from: "user" });
}

function report(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? exitStatus.success : exitStatus.badCall;
  } else if (error instanceof UsageError) {
    printError(`acclower: error: ${error.message}\n`);
    process.exitCode = exitStatus.badCall;
  } else if (error instanceof Failure) {
    printDiagnostics([errorWithoutSite(error.rule, error.message)]);
  } else if (error instanceof InputError) {
    printDiagnostics([resolveDiagnostic(error.diagnostic)]);
  } else {
    printError(`acclower: internal error: ${error instanceof Error ? error.stack : String(error)}\n`);
    process.exitCode = exitStatus.bug;
  }
}

export function main(args: string[]): Promise<void> {
  return run(args).catch(report);
}

/** The resident compiler's entry point. It returns the exit status. */
export async function runFor(client: Caller, args: string[]): Promise<number> {
  setCaller(client);
  await main(args);
  return takeStatus();
}

function takeStatus(): number {
  const status = Number(process.exitCode ?? 0);
  process.exitCode = undefined;
  return status;
}

/** The entry point of a worker thread. */
export async function work(request: WorkRequest): Promise<unknown> {
  return (await import("./jobs/worker.ts")).work(request);
}

/** Runs a command for `acclower test`, and records its output. */
export async function capture({ folder, args, input = "" }: CaptureRequest): Promise<Capture> {
  const [home, outer] = [process.cwd(), caller()];
  process.chdir(folder);
  setCaller(withInput(outer, input));
  const recording = await recorded(() => main([...args]));
  setCaller(outer);
  process.chdir(home);
  return { ...recording, status: takeStatus() };
}
