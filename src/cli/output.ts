/** Standard output and standard error. Written directly, since setting up Node's streams is slow. */
import { Buffer } from "node:buffer";
import { fstatSync, writeSync } from "node:fs";
import { styleText } from "node:util";
import { fileFailure } from "../node/files.ts";
import { renderDiagnostic, type Paint } from "../source/render.ts";
import { hasErrors, internalError, type ResolvedDiagnostic } from "../source/resolved.ts";

export const exitStatus = { success: 0, badInput: 1, badCall: 2, bug: 70 } as const;

/** What a command gives while a test runs it. The outputs are byte strings. */
export interface Recording {
  stdout: string;
  stderr: string;
  readonly diagnostics: ResolvedDiagnostic[];
}

let recording: Recording | undefined;

/** Keeps all the output of `run`, which does not throw. */
export async function recorded(run: () => Promise<void>): Promise<Recording> {
  const kept = (recording = { stdout: "", stderr: "", diagnostics: [] });
  await run();
  recording = undefined;
  return kept;
}

let hasStatusLine = false;

/** Replaces the terminal's last line. Any other output takes it away first. */
export function setStatusLine(text: string): void {
  if (!hasStatusLine && text === "") return;
  hasStatusLine = false;
  printError(`\r${text}\x1b[K`);
  hasStatusLine = text !== "";
}

function writeAll(descriptor: 1 | 2, bytes: Uint8Array): void {
  if (hasStatusLine) setStatusLine("");
  if (recording)
    return void (recording[descriptor === 1 ? "stdout" : "stderr"] += Buffer.from(bytes).toString("latin1"));
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // The reader has seen all that it wants.
      if (code === "EPIPE") return;
      if (code !== "EAGAIN") throw fileFailure("write", descriptor === 1 ? "<stdout>" : "<stderr>", error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Writes ordinary text to standard output. */
export function print(text: string): void {
  writeAll(1, Buffer.from(text));
}

/** Writes a byte string, such as printed IR, to standard output. */
export function printBytes(bytes: string | Uint8Array): void {
  writeAll(1, typeof bytes === "string" ? Buffer.from(bytes, "latin1") : bytes);
}

export function printError(text: string): void {
  writeAll(2, Buffer.from(text));
}

export function reachesTerminal(descriptor: 1 | 2): boolean {
  return (
    !recording &&
    fstatSync(descriptor).isCharacterDevice() &&
    (descriptor === 1 ? process.stdout : process.stderr).isTTY
  );
}

/** Shows diagnostics on standard error. An error among them sets the exit status. */
export function printDiagnostics(diagnostics: readonly ResolvedDiagnostic[]): void {
  if (diagnostics.length === 0) return;
  for (const diagnostic of diagnostics) recording?.diagnostics.push(diagnostic);
  const colored = reachesTerminal(2) && process.stderr.hasColors();
  const paint: Paint | undefined = colored
    ? (style, text) => styleText(style, text, { validateStream: false })
    : undefined;
  printError(diagnostics.map((diagnostic) => renderDiagnostic(diagnostic, paint)).join(""));
  setStatusFor(diagnostics);
}

export function setStatusFor(diagnostics: readonly ResolvedDiagnostic[]): void {
  if (diagnostics.some(({ rule }) => rule === internalError)) process.exitCode = exitStatus.bug;
  if (hasErrors(diagnostics)) process.exitCode ||= exitStatus.badInput;
}
