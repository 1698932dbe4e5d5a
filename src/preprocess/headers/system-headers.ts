/**
 * Reads each system header that the user includes once, and from then on takes it from the cache.
 *
 * What a header does depends on the dialect, the search path, the system headers before it, the files that it reads or
 * looks for, and those of the user's macros that it consults. The first three are its key. An entry lists the last
 * two: it is replaced if a file differs, and leads on to another key if a macro does.
 */
import type { Cache } from "../../source/environment.ts";
import { hashOf } from "../../source/hash.ts";

import { SourceFile } from "../../source/text.ts";
import type { MacroLog } from "../macro-table.ts";
import { Output } from "../output.ts";
import type { Preprocessor } from "../preprocessor.ts";
import type { Found } from "../search.ts";
import { Source, type Range } from "../source.ts";
import { contentOf, IncludedHeader, type HeaderContent } from "./unit.ts";

interface Entry {
  /** Stands for the entry in the keys of later headers. */
  readonly id: string;
  /** Each path that was tried, with its stamp if there was a file. */
  readonly probes: readonly (readonly [path: string, stamp: string | null])[];
  /** The names consulted, each between line ends. */
  readonly consulted: string;
  /** The user's definitions of those names. */
  readonly definitions: string;
  readonly guard: string | undefined;
  readonly content: HeaderContent;
  /** Not stored. */
  read?: Map<string, SourceFile>;
}

/** The long strings follow a line of JSON, so that reading them takes no more than a slice. */
function serialize({ consulted, content: { text, origins, macros, index, ...content }, ...rest }: Entry): string {
  const strings = [consulted, text, origins, macros.text, index.text];
  const head = [{ ...rest, content }, macros.starts, index.starts, strings.map(({ length }) => length)];
  return `${JSON.stringify(head)}\n${strings.join("")}`;
}

function deserialize(stored: string): Entry {
  let at = stored.indexOf("\n") + 1;
  const [entry, macroStarts, indexStarts, lengths] = JSON.parse(stored.slice(0, at)) as [Entry, ...number[][]];
  const [consulted, text, origins, macros, index] = lengths.map((length) => stored.slice(at, (at += length)));
  const tables = { macros: { text: macros, starts: macroStarts }, index: { text: index, starts: indexStarts } };
  return { ...entry, consulted, content: { ...entry.content, text, origins, ...tables } };
}

/** Saves parsing an entry again for each file that one process compiles. */
const parsedEntries = new WeakMap<Cache, Map<string, Entry>>();

export class SystemHeaders {
  readonly included: IncludedHeader[] = [];
  /** Undefined once a header has done something that cannot be repeated from the cache. */
  private chain: string | undefined;
  /** The files read so far for the header being recorded. */
  private sources: Source[] | undefined;
  private readonly parsed: Map<string, Entry>;

  constructor(private readonly preprocessor: Preprocessor) {
    const { dialect, search, context } = preprocessor;
    this.chain = JSON.stringify([dialect, search.folders, search.firstAngledFolder, context.options.renamedFolders]);
    this.parsed = parsedEntries.get(context.environment.cache) ?? new Map<string, Entry>();
    parsedEntries.set(context.environment.cache, this.parsed);
  }

  forbidCaching(): void {
    if (this.sources) this.chain = undefined;
  }

  noteRead(source: Source): void {
    this.sources?.push(source);
  }

  /** `read` preprocesses the header. */
  include(found: Found, at: Range, read: () => void): void {
    const { preprocessor } = this;
    const entry = this.entryFor(found, read);
    if (this.chain !== undefined) this.chain = entry.id;
    if (entry.guard !== undefined) preprocessor.guards.set(found.path, entry.guard);
    preprocessor.output.endLine();
    const header = new IncludedHeader(
      entry.content,
      preprocessor.output.text.length,
      at,
      (path, from) => new Source(path, () => this.fileOf(entry, path), preprocessor.dialect.splices, true, from),
    );
    preprocessor.macros.push(header.macros);
    this.included.push(header);
  }

  /** A file that an entry was made from. It is read only to find a line in it. */
  private fileOf(entry: Entry, path: string): SourceFile {
    const read = (entry.read ??= new Map<string, SourceFile>());
    if (!read.has(path))
      read.set(path, new SourceFile(path, this.preprocessor.context.environment.files.read(path) ?? ""));
    return read.get(path)!;
  }

  private entryFor(found: Found, read: () => void): Entry {
    const { files, cache } = this.preprocessor.context.environment;
    let key = `header ${this.chain} ${found.folder} ${found.path}`;
    while (this.chain !== undefined) {
      const stored = this.parsed.has(key) ? undefined : cache.get(key);
      if (stored !== undefined) this.parsed.set(key, deserialize(stored));
      const entry = this.parsed.get(key);
      if (!entry?.probes.every((probe) => (files.stamp(probe[0]) ?? null) === probe[1])) break;
      const definitions = this.definitionsOf(entry.consulted);
      if (definitions === entry.definitions) return entry;
      key += `\n${definitions}`;
    }
    const entry = this.record(found, key, read);
    if (this.chain !== undefined) {
      this.parsed.set(key, entry);
      cache.set(key, serialize(entry));
    }
    return entry;
  }

  private definitionsOf(consulted: string): string {
    const { userChanges } = this.preprocessor.macros;
    const names = userChanges.size > 100 ? new Set(consulted.split("\n")) : undefined;
    const relevant = [...userChanges.keys()].filter((name) => names?.has(name) ?? consulted.includes(`\n${name}\n`));
    return JSON.stringify(relevant.sort().map((name) => [name, userChanges.get(name)?.text]));
  }

  private record(found: Found, key: string, read: () => void): Entry {
    const { preprocessor } = this;
    const { macros, search, guards, dialect, context, output: userOutput } = preprocessor;
    const probes = new Map<string, string | null>();
    const log: MacroLog = (macros.log = { consulted: new Set(), changed: new Map() });
    const sources = (this.sources = []);
    const output = (preprocessor.output = new Output(true));
    const reported = context.diagnostics.all.length;
    search.onProbe = (path, stamp) => {
      probes.set(path, stamp ?? null);
      if (stamp !== undefined && context.environment.isSettled?.(stamp) === false) this.forbidCaching();
    };
    try {
      search.onProbe(found.path, found.stamp);
      read();
      if (context.diagnostics.all.length > reported) this.forbidCaching();
    } finally {
      macros.log = this.sources = search.onProbe = undefined;
      preprocessor.output = userOutput;
    }
    const consulted = `\n${[...log.consulted].join("\n")}\n`;
    const definitions = this.definitionsOf(consulted);
    return {
      id: hashOf(JSON.stringify([key, definitions, [...probes]])),
      probes: [...probes],
      consulted,
      definitions,
      guard: guards.get(found.path),
      content: contentOf(output, log, sources, dialect),
    };
  }
}
