/** `-E`: shows the text that the parser gets, with line markers if it is for a build system. */
import { openInput, type Input } from "../driver/inputs.ts";
import { RunFiles } from "../driver/run-files.ts";
import { diskEnvironment } from "../node/environment.ts";
import { writeFile } from "../node/files.ts";
import { listMacros, preprocess, type PreprocessContext } from "../preprocess/index.ts";
import { withLineMarkers } from "../preprocess/line-markers.ts";
import { Diagnostics } from "../source/diagnostic.ts";
import { resolveDiagnostic } from "../source/resolved.ts";
import type { SourceFile } from "../source/text.ts";
import { outputPath, type Destination } from "./destination.ts";
import { printBytes, printDiagnostics } from "./output.ts";

interface Extras {
  readonly marksLines?: boolean;
  readonly listsMacros?: boolean;
  /** Whether a header that cannot be found is no error, and counts as read under the name that the source gives it. */
  readonly listsMissing?: boolean;
  /** This is called with the files that were read, for each input that has no error. */
  readonly onRead?: (input: Input, files: readonly string[]) => void;
}

/**
 * Reads Fortran's `include` lines, which the preprocessor does not handle. Their errors are left for the compiler to
 * report.
 */
async function readIncludeLines(file: SourceFile, context: PreprocessContext): Promise<void> {
  const { readSource } = await import("../fortran/source/index.ts");
  readSource(file, { ...context, diagnostics: new Diagnostics() });
}

/** Preprocesses each input. Without a destination, the text is discarded. */
export async function preprocessOnly(
  inputs: readonly Input[],
  destination: Destination | undefined,
  { marksLines, listsMacros, listsMissing, onRead }: Extras = {},
): Promise<void> {
  const disk = diskEnvironment();
  const files = new RunFiles(disk.files);
  const environment = { ...disk, files };
  for (const input of inputs) {
    const diagnostics = new Diagnostics();
    files.startInput(new Map());
    const options = { ...input.options, tolerateMissingIncludes: listsMissing };
    const [file, context] = [openInput(input, environment), { environment, options, diagnostics }];
    const source = listsMacros ? undefined : preprocess(file, context);
    const marked = source && (marksLines ? withLineMarkers(source, input.path, files.touched) : source.text);
    const text = marked ?? listMacros(file, context);
    const shown = diagnostics.all.filter(({ rule }) => !listsMissing || rule !== "missing-include");
    printDiagnostics(shown.map(resolveDiagnostic));
    if (onRead && input.options.language === "fortran") await readIncludeLines(file, context);
    const path = destination && outputPath(input.path, destination, files.touched);
    const missing = source?.missingIncludes.map(({ name }) => name) ?? [];
    if (diagnostics.errorCount === 0) onRead?.(input, [...new Set([...files.touched, ...missing])]);
    if (!destination) continue;
    if (path === undefined) printBytes(text);
    else if (diagnostics.errorCount === 0) writeFile(path, text);
  }
}
