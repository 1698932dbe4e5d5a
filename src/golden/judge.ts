/** Compares the output of a test's runs with its golden file and its inline expectations. */
import { existsSync, rmSync } from "node:fs";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { SPLIT_MARKER } from "../driver/split.ts";
import { readFile, writeFile } from "../node/files.ts";
import { expectationsIn, unmetExpectations } from "../source/expectations.ts";
import { limits } from "../source/limits.ts";
import { renderDiagnostic } from "../source/render.ts";
import type { ResolvedDiagnostic } from "../source/resolved.ts";
import { decode, encode } from "../source/text.ts";
import { GOLDEN, type GoldenTest } from "./find.ts";

/** A request to run the command once. */
export interface CaptureRequest {
  readonly folder: string;
  readonly args: readonly string[];
  /** Standard input, as a byte string. */
  readonly input?: string;
}

export type Capturer = (request: CaptureRequest) => Promise<Capture>;

/** The result of one run of the command. The outputs are byte strings. */
export interface Capture {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly diagnostics: readonly ResolvedDiagnostic[];
}

export interface Verdict {
  readonly path: string;
  readonly outcome: "passed" | "updated" | "skipped" | "failed";
  /** A few words on why the test failed or was skipped, or on what was updated. */
  readonly summary?: string;
  /** The diagnostics, or the command's own error message. */
  readonly details?: string;
  /** A unified diff from the golden file to the actual output. */
  readonly diff?: string;
  readonly seconds?: number;
}

/**
 * Formats a run for its golden file. Everything but standard output becomes a comment, so that a module's golden file
 * is a valid module.
 */
function transcript({ status, stdout, stderr }: Capture): string {
  const ended = (text: string): string => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  const errors =
    stderr && `// Standard error:\n${ended(stderr).replace(/.*\n/g, (line) => `// ${line}`.replace(/ +\n/, "\n"))}`;
  return ended(stdout) + errors + (status === 0 ? "" : `// Exit status: ${status}\n`);
}

export function judge({ path, runs, files }: GoldenTest, captures: readonly Capture[], update: boolean): Verdict {
  const broken = captures.find(({ status }) => status > 1);
  if (broken)
    return { path, outcome: "failed", summary: `exit status ${broken.status}`, details: decode(broken.stderr) };

  const inline = files.some((file) => expectationsIn(file).length > 0);
  const unmet = inline
    ? unmetExpectations(
        files,
        captures.flatMap(({ diagnostics }) => diagnostics),
      )
    : [];
  if (unmet.length > 0) {
    const details = unmet.map((diagnostic) => renderDiagnostic(diagnostic)).join("");
    return { path, outcome: "failed", summary: "the diagnostics are not those expected", details };
  }

  const parts = captures.map((capture, position) => {
    const heading = runs.length > 1 ? `// acclower ${encode(runs[position].join(" "))}\n` : "";
    return heading + (inline ? capture.stdout : transcript(capture));
  });
  const silent = inline && captures.every(({ stdout }) => stdout.replaceAll(SPLIT_MARKER, "").trim() === "");
  return silent ? judgeOrphan(path, update) : compare(path, parts.join(`${SPLIT_MARKER}\n`), update);
}

function compare(path: string, actual: string, update: boolean): Verdict {
  const golden = path + GOLDEN;
  const unix = (text: string): string => text.replaceAll("\r\n", "\n");
  const expected = existsSync(golden) ? unix(readFile(golden, limits.moduleBytes)) : undefined;
  if (expected === unix(actual)) return { path, outcome: "passed" };
  if (update) {
    writeFile(golden, actual);
    return { path, outcome: "updated", summary: `${expected === undefined ? "wrote" : "changed"} ${golden}` };
  }
  if (expected === undefined)
    return { path, outcome: "failed", summary: `${golden} is missing; record it with --update` };
  const options = { headerOptions: FILE_HEADERS_ONLY, maxEditLength: 2000 };
  const diff = createTwoFilesPatch(
    golden,
    "actual",
    decode(expected),
    decode(unix(actual)),
    undefined,
    undefined,
    options,
  );
  return { path, outcome: "failed", summary: `differs from ${golden}${diff ? "" : " in thousands of lines"}`, diff };
}

/** Judges a test that should have no golden file. */
export function judgeOrphan(path: string, update: boolean): Verdict {
  const golden = path + GOLDEN;
  if (!existsSync(golden)) return { path, outcome: "passed" };
  if (!update) return { path, outcome: "failed", summary: `${golden} is orphaned; remove it with --update` };
  rmSync(golden);
  return { path, outcome: "updated", summary: `removed ${golden}` };
}
