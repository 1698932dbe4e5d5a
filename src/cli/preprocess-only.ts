/** `-E`: shows the text that the parser gets, with line markers if it is for a build system. */
import { openInput, type Input } from "../driver/inputs.ts";
import { RunFiles } from "../driver/run-files.ts";
import { diskEnvironment } from "../node/environment.ts";
import { writeFile } from "../node/files.ts";
import { preprocess } from "../preprocess/index.ts";
import { withLineMarkers } from "../preprocess/line-markers.ts";
import { Diagnostics } from "../source/diagnostic.ts";
import { resolveDiagnostic } from "../source/resolved.ts";
import { outputPath, type Destination } from "./destination.ts";
import { printBytes, printDiagnostics } from "./output.ts";

interface Extras {
  readonly marksLines?: boolean;
  /** Is given the files that were read, for each input that has no error. */
  readonly onRead?: (input: Input, files: readonly string[]) => void;
}

export function preprocessOnly(
  inputs: readonly Input[],
  destination: Destination,
  { marksLines, onRead }: Extras = {},
): void {
  const disk = diskEnvironment();
  const files = new RunFiles(disk.files);
  const environment = { ...disk, files };
  for (const input of inputs) {
    const diagnostics = new Diagnostics();
    files.startInput(new Map());
    const source = preprocess(openInput(input, environment), { environment, options: input.options, diagnostics });
    const text = marksLines ? withLineMarkers(source, input.path, files.touched) : source.text;
    printDiagnostics(diagnostics.all.map(resolveDiagnostic));
    const path = outputPath(input.path, destination, files.touched);
    if (diagnostics.errorCount === 0) onRead?.(input, [...files.touched]);
    if (path === undefined) printBytes(text);
    else if (diagnostics.errorCount === 0) writeFile(path, text);
  }
}
