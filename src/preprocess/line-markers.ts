/** Preprocessed text as a compiler's `-E` writes it, with lines such as `# 12 "file"` that say where the rest came from. */
import { encode, type SourceText } from "../source/text.ts";

function marker(line: number, path: string): string {
  return `# ${line} "${encode(path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`;
}

/**
 * Adds line markers to a text. Each of `headers` is named even if it contributed nothing, since CMake learns a Fortran
 * file's dependencies from the markers.
 */
export function withLineMarkers(source: SourceText, main: string, headers: Iterable<string>): string {
  const parts = [...new Set([main, ...headers])].map((path) => marker(1, path));
  if (parts.length > 1) parts.push(marker(1, main));
  let path = main;
  let number = 1;
  let offset = 0;
  for (const line of source.text.split(/(?<=\n)/)) {
    const indent = line.search(/\S/);
    if (indent >= 0) {
      const { file, start } = source.resolve(offset + indent, offset + indent);
      const origin = file.position(start).line;
      if (file.path !== path || origin !== number) parts.push(marker(origin, file.path));
      path = file.path;
      number = origin;
    }
    parts.push(line);
    offset += line.length;
    number++;
  }
  return parts.join("");
}
