/** The whole effect of one `#include` of a system header, as plain data for the cache. */
import { append } from "../../source/maps.ts";
import { lastAtOrBefore } from "../../source/text.ts";
import type { Dialect } from "../dialect.ts";
import { Macro } from "../macro.ts";
import type { MacroLayer, MacroLog } from "../macro-table.ts";
import { OriginMap, type Output } from "../output.ts";
import { builtInMacro } from "../predefined.ts";
import type { Range, Source } from "../source.ts";
import { firstWritten, type Origin } from "../token.ts";
import { splitDeclarations, splitEvenly } from "./declarations.ts";
import { lookUp, nameTable, type NameTable } from "./name-table.ts";

export interface HeaderContent {
  /** Each file that was read, and the index and range of the `#include` that led to it. The first is the header. */
  readonly files: readonly (readonly [path: string, includer: number, start: number, end: number])[];
  /**
   * Maps each macro's name to its file's index, its offset there and its text, separated by spaces. An undefined macro
   * maps to nothing.
   */
  readonly macros: NameTable;
  readonly text: string;
  /** Where each declaration ends. */
  readonly ends: readonly number[];
  /**
   * Maps a name to the comma-separated numbers of the declarations that its use needs. Those under "" are always
   * needed.
   */
  readonly index: NameTable;
  /** A line for each declaration: its number, and JSON of the offset, file, start and end of each of its stretches. */
  readonly origins: string;
}

/** `sources` are the files that were read, in order. */
export function contentOf(
  output: Output,
  { changed }: MacroLog,
  sources: readonly Source[],
  dialect: Dialect,
): HeaderContent {
  const numbers = new Map(sources.map((source, number) => [source, number]));
  const numberOf = (source: Source | undefined): number => (source && numbers.get(source)) ?? -1;

  const declarations = dialect.cpp ? splitEvenly(output.text) : splitDeclarations(output.text, dialect);
  const index = new Map<string, number[]>();
  declarations.forEach(({ names }, number) => {
    for (const name of names.length > 0 ? new Set(names) : [""]) append(index, name, number);
  });
  const rows = output.stretches.map((stretch) => {
    const { source, start, end } = firstWritten(stretch);
    return [stretch.offset, Math.max(0, numberOf(source)), start, end];
  });
  const offsets = rows.map(([offset]) => offset);
  const origins = declarations.map(({ end }, number) => {
    const first = lastAtOrBefore(offsets, declarations[number - 1]?.end ?? 0);
    return `\n${number} ${JSON.stringify(rows.slice(first, lastAtOrBefore(offsets, end) + 1))}`;
  });
  return {
    files: sources.map(({ path, includedAt }) => [
      path,
      numberOf(includedAt?.source),
      includedAt?.start ?? 0,
      includedAt?.end ?? 0,
    ]),
    macros: nameTable(
      [...changed].map(([name, macro]) => [
        name,
        macro ? `${numberOf(macro.source)} ${macro.start} ${macro.text.replaceAll("\0", " ")}` : "",
      ]),
    ),
    text: output.text,
    ends: declarations.map(({ end }) => end),
    index: nameTable([...index].map(([name, numbers]) => [name, numbers.join()])),
    origins: `${origins.join("")}\n`,
  };
}

/** A header's content at one `#include`. */
export class IncludedHeader {
  private readonly sources: Source[] = [];
  private readonly maps = new Map<number, OriginMap>();

  /** `offset` is where its declarations belong in the user's text. */
  constructor(
    readonly content: HeaderContent,
    readonly offset: number,
    private readonly includedAt: Range,
    private readonly open: (path: string, includedAt: Range) => Source,
  ) {}

  private source(number: number): Source {
    const [path, includer, start, end] = this.content.files[number];
    this.sources[number] ??= this.open(
      path,
      includer < 0 ? this.includedAt : { source: this.source(includer), start, end },
    );
    return this.sources[number];
  }

  readonly macros: MacroLayer = (name) => {
    const stored = lookUp(this.content.macros, name);
    if (!stored) return stored === undefined ? undefined : null;
    const [file, start] = stored.split(" ", 2);
    const text = stored.slice(file.length + start.length + 2);
    return file === "-1" ? builtInMacro(name, text) : new Macro(text, this.source(Number(file)), Number(start));
  };

  /** Returns the origin of the byte at an offset of the text, in the declaration with this number. */
  originAt(number: number, offset: number): Origin {
    let map = this.maps.get(number);
    if (!map) {
      const { origins } = this.content;
      const from = origins.indexOf(" ", origins.indexOf(`\n${number} `));
      const rows: number[][] = JSON.parse(origins.slice(from, origins.indexOf("\n", from)));
      map = new OriginMap(
        rows.map(([offset, file, start, end]) => ({
          offset,
          source: this.source(file),
          start,
          end,
          expansion: undefined,
        })),
      );
      this.maps.set(number, map);
    }
    return map.at(offset);
  }
}
