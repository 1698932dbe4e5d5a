/** Standard output and standard error. */
import { Buffer } from "node:buffer";
import * as tty from "node:tty";
import { styleText } from "node:util";
import { caller, type Stream } from "../node/caller.ts";
import { fileFailure } from "../node/files.ts";
import { renderDiagnostic, type Paint } from "../source/render.ts";
import { hasErrors, internalError, type ResolvedDiagnostic } from "../source/resolved.ts";
import { exitStatus } from "./exit-status.ts";

/** The output of a command that a test runs. The streams are byte strings. */
export interface Recording {
  stdout: string;
  stderr: string;
  readonly diagnostics: ResolvedDiagnostic[];
}

let recording: Recording | undefined;

/** Records all the output of `run`, which must not throw. */
export async function recorded(run: () => Promise<void>): Promise<Recording> {
  const kept: Recording = { stdout: "", stderr: "", diagnostics: [] };
  recording = kept;
  await run();
  recording = undefined;
  return kept;
}

export const isRecorded = (): boolean => recording !== undefined;

let hasStatusLine = false;

/** Replaces the terminal's last line. Any other output erases that line first. */
export function setStatusLine(text: string): void {
  if (!hasStatusLine && text === "") return;
  hasStatusLine = false;
  write("status", Buffer.from(`\r${text}\x1b[K`));
  hasStatusLine = text !== "";
}

function write(stream: Stream, bytes: Uint8Array): void {
  if (hasStatusLine) setStatusLine("");
  const name = stream === "stdout" ? "stdout" : "stderr";
  if (recording) {
    recording[name] += Buffer.from(bytes).toString("latin1");
    return;
  }
  try {
    caller().write(stream, bytes);
  } catch (error) {
    throw fileFailure("write", `<${name}>`, error);
  }
}

/** Writes ordinary text to standard output. */
export function print(text: string): void {
  write("stdout", Buffer.from(text));
}

/** Writes a byte string, such as printed IR, to standard output. */
export function printBytes(bytes: string | Uint8Array): void {
  write("stdout", typeof bytes === "string" ? Buffer.from(bytes, "latin1") : bytes);
}

export function printError(text: string): void {
  write("stderr", Buffer.from(text));
}

export function reachesTerminal(descriptor: 1 | 2): boolean {
  return !recording && caller().isTerminal(descriptor);
}

/** Whether to use colour. Node decides from the environment alone whether a terminal has it. */
export function showsColor(descriptor: 1 | 2): boolean {
  return reachesTerminal(descriptor) && tty.WriteStream.prototype.hasColors();
}

/** Shows diagnostics on standard error. An error among them sets the exit status. */
export function printDiagnostics(diagnostics: readonly ResolvedDiagnostic[]): void {
  if (diagnostics.length === 0) return;
  for (const diagnostic of diagnostics) recording?.diagnostics.push(diagnostic);
  const paint: Paint | undefined = showsColor(2)
    ? (style, text) => styleText(style, text, { validateStream: false })
    : undefined;
  printError(diagnostics.map((diagnostic) => renderDiagnostic(diagnostic, paint)).join(""));
  setStatusFor(diagnostics);
}

export function setStatusFor(diagnostics: readonly ResolvedDiagnostic[]): void {
  if (diagnostics.some(({ rule }) => rule === internalError)) process.exitCode = exitStatus.bug;
  if (hasErrors(diagnostics)) process.exitCode ||= exitStatus.badInput;
}
