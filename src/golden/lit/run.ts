/** Runs the `RUN:` lines of one test, with no shell. */
import { existsSync } from "node:fs";
import type { Syntax } from "../../ir/versions.ts";
import { unmetExpectations } from "../../source/expectations.ts";
import { Failure } from "../../source/failure.ts";
import { renderDiagnostic } from "../../source/render.ts";
import { decode, encode, SourceFile } from "../../source/text.ts";
import type { Capturer, Verdict } from "../judge.ts";
import { CannotRun, readPipelines, type Pipeline, type Script, type SimpleCommand } from "./script.ts";
import { inSyntax, standIns, syntaxesFor } from "./stand-ins.ts";
import { utilities, type Result } from "./utilities.ts";
import { Workspace } from "./workspace.ts";

/** The command's exit status for an unknown flag or pass. A higher status is a crash. */
const BAD_CALL = 2;

class Interpreter {
  /** The output of the current line's commands that no pipe or file has taken. */
  shown = "";

  constructor(
    private readonly workspace: Workspace,
    private readonly capture: Capturer,
    private readonly syntax: Syntax,
  ) {}

  async runLine(text: string): Promise<number> {
    const pipelines = readPipelines(text);
    for (const { words } of pipelines.flatMap(({ commands }) => commands)) {
      const name = words.find((word) => word !== "not") ?? "";
      if (name !== "acclower" && !standIns.has(name) && !utilities.has(name)) {
        throw new CannotRun(`nothing stands for '${name}'`);
      }
    }
    this.shown = "";
    let status = 0;
    for (const pipeline of pipelines) {
      const isPassedOver = pipeline.joiner === (status === 0 ? "||" : "&&");
      if (!isPassedOver) status = await this.runPipeline(pipeline);
    }
    return status;
  }

  /** A pipeline fails if any of its commands does. */
  private async runPipeline({ commands }: Pipeline): Promise<number> {
    let flowing = "";
    for (const command of commands) {
      const { status, stdout = "", stderr = "" } = await this.runRedirected(command, flowing);
      this.shown += stderr;
      flowing = stdout;
      if (status === 0) continue;
      this.shown += stdout;
      return status;
    }
    return 0;
  }

  private async runRedirected({ words, redirections }: SimpleCommand, piped: string): Promise<Result> {
    const { workspace } = this;
    const source = redirections.findLast(({ operator }) => operator === "<");
    const result = await this.runCommand(words, source ? workspace.read(workspace.substitute(source.path)) : piped);
    const stdout: string[] = [];
    const stderr: string[] = [];
    let toOutput: (bytes: string) => void = (bytes) => stdout.push(bytes);
    let toErrors: (bytes: string) => void = (bytes) => stderr.push(bytes);
    for (const { operator, path } of redirections) {
      if (operator === "2>&1") toErrors = toOutput;
      if (!operator.endsWith(">")) continue;
      const toFile = this.open(workspace.substitute(path), operator.endsWith(">>"));
      if (operator[0] !== "2") toOutput = toFile;
      if (operator[0] === "2" || operator[0] === "&") toErrors = toFile;
    }
    // LLVM's tools buffer their standard output until they exit, so standard error comes first.
    toErrors(result.stderr ?? "");
    toOutput(result.stdout ?? "");
    return { status: result.status, stdout: stdout.join(""), stderr: stderr.join("") };
  }

  private open(path: string, appends: boolean): (bytes: string) => void {
    const { workspace } = this;
    let content = appends && existsSync(workspace.own(path)) ? workspace.read(path) : "";
    return (bytes) => {
      content += bytes;
      workspace.write(path, content);
    };
  }

  private async runCommand([name, ...words]: readonly string[], input: string): Promise<Result> {
    if (name === "not") {
      const result = await this.runCommand(words, input);
      return result.status > BAD_CALL ? result : { ...result, status: Number(result.status === 0) };
    }
    const { workspace } = this;
    const given = words.map((word) => workspace.substitute(word));
    const utility = utilities.get(name);
    if (utility) return utility(given, input, workspace);
    const plain = standIns.get(name)?.(given);
    const standIn = plain && inSyntax(this.syntax, plain);
    const result = await this.capture({ folder: workspace.folder, args: standIn?.args ?? given, input });
    if (standIn && result.status === BAD_CALL) {
      throw new CannotRun(decode(result.stderr).replace(/^acclower: error: |\n.*/gs, ""));
    }
    if (!standIn?.verifies || result.status > BAD_CALL) return result;
    const file = new SourceFile(workspace.source, workspace.read(workspace.source));
    const unmet = unmetExpectations([file], result.diagnostics).map((each) => renderDiagnostic(each));
    return { status: Number(unmet.length > 0), stdout: result.stdout, stderr: encode(unmet.join("")) };
  }
}

/** Runs a script's lines. It skips a line that cannot be run, and the later lines that may need that line's files. */
async function runLines(path: string, { lines }: Script, interpreter: Interpreter): Promise<Verdict> {
  const skipped: string[] = [];
  let lacksFiles = false;
  for (const { line, text } of lines) {
    const usesFiles = /%\/?[tT]/.test(text);
    const failed = (details: string): Verdict => {
      return { path, outcome: "failed", summary: `line ${line} fails`, details: `RUN: ${text}\n${details}` };
    };
    try {
      if (lacksFiles && usesFiles) throw new CannotRun("it may need the files of a line that was not run");
      if ((await interpreter.runLine(text)) !== 0) return failed(decode(interpreter.shown));
    } catch (error) {
      if (error instanceof Failure) return failed(`${error.message}\n`);
      if (!(error instanceof CannotRun)) throw error;
      skipped.push(`line ${line}: ${error.message}\n`);
      lacksFiles ||= usesFiles;
    }
  }
  if (skipped.length === 0) return { path, outcome: "passed" };
  const summary = `${skipped.length} of ${lines.length} 'RUN:' lines cannot be run`;
  return { path, outcome: "skipped", summary, details: skipped.join("") };
}

export async function runScript(path: string, script: Script, capture: Capturer): Promise<Verdict> {
  if (script.unmet) return { path, outcome: "skipped", summary: script.unmet };
  const workspace = new Workspace(path);
  try {
    const runIn = (syntax: Syntax): Promise<Verdict> =>
      runLines(path, script, new Interpreter(workspace, capture, syntax));
    const [first, second] = syntaxesFor(workspace.read(workspace.source));
    const verdict = await runIn(first);
    const retried = verdict.outcome === "failed" && second ? await runIn(second) : undefined;
    if (retried?.outcome === "passed") return retried;
    if (!script.expectsFailure || verdict.outcome === "skipped") return verdict;
    if (verdict.outcome === "failed") return { path, outcome: "passed" };
    return { path, outcome: "failed", summary: "it passes, but 'XFAIL:' says that it fails" };
  } finally {
    workspace.remove();
  }
}
