/**
 * Preprocesses each system header that the user includes once, and afterwards takes it from the cache.
 *
 * A header's output depends on the dialect, the search path, the system headers before it, the files that it reads or
 * looks for, and the user's macros that it consults. The first three form the cache key. An entry records the last two,
 * and is used only if both are unchanged. If a file differs, the entry is replaced. If a macro differs, its definition
 * is added to the key, and the search continues. A header that does something unrepeatable, such as expanding
 * `__COUNTER__`, ends caching for the file.
 */
import type { Cache } from "../../source/environment.ts";
import { hashOf } from "../../source/hash.ts";

import { remembered } from "../../source/maps.ts";
import { SourceFile } from "../../source/text.ts";
import type { MacroLog } from "../macro-table.ts";
import { Output } from "../output.ts";
import type { Preprocessor } from "../preprocessor.ts";
import type { Found } from "../search.ts";
import { Source, type Range } from "../source.ts";
import { contentOf, IncludedHeader, type HeaderContent } from "./unit.ts";

interface Entry {
  /** The entry's identity, which becomes part of the keys of later headers. */
  readonly id: string;
  /** Each path that was tried, with its stamp if there was a file. */
  readonly probes: readonly (readonly [path: string, stamp: string | null])[];
  /** The macro names that the header consulted, each between newlines. */
  readonly consulted: string;
  /** The user's definitions of those names. */
  readonly definitions: string;
  readonly guard: string | undefined;
  readonly content: HeaderContent;
  /** The files that have been read for diagnostics. This is not stored in the cache. */
  read?: Map<string, SourceFile>;
}

/** Serializes an entry as a line of JSON followed by its long strings, so that reading those takes only a slice. */
function serialize({ consulted, content: { text, origins, macros, index, ...content }, ...rest }: Entry): string {
  const strings = [consulted, text, origins, macros.text, index.text];
  const head = [{ ...rest, content }, macros.starts, index.starts, strings.map(({ length }) => length)];
  return `${JSON.stringify(head)}\n${strings.join("")}`;
}

function deserialize(stored: string): Entry {
  let at = stored.indexOf("\n") + 1;
  const [entry, macroStarts, indexStarts, lengths]: [Entry, ...number[][]] = JSON.parse(stored.slice(0, at));
  const [consulted, text, origins, macros, index] = lengths.map((length) => {
    at += length;
    return stored.slice(at - length, at);
  });
  const tables = { macros: { text: macros, starts: macroStarts }, index: { text: index, starts: indexStarts } };
  return { ...entry, consulted, content: { ...entry.content, text, origins, ...tables } };
}

/** Saves parsing an entry again for each file that one process compiles. */
const parsedEntries = new WeakMap<Cache, Map<string, Entry>>();

export class SystemHeaders {
  readonly included: IncludedHeader[] = [];
  /**
   * The key of the headers included so far. It is undefined once a header has done something that the cache cannot
   * repeat.
   */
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

  /** Includes a header from the cache, or else calls `read` to preprocess it. */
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

  /** Returns a file that an entry was made from. It is read only to find a line in it. */
  private fileOf(entry: Entry, path: string): SourceFile {
    const { files } = this.preprocessor.context.environment;
    entry.read ??= new Map();
    return remembered(entry.read, path, () => new SourceFile(path, files.read(path) ?? ""));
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
    const log: MacroLog = { consulted: new Set(), changed: new Map() };
    const sources: Source[] = [];
    const output = new Output(true);
    macros.log = log;
    this.sources = sources;
    preprocessor.output = output;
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
      macros.log = undefined;
      this.sources = undefined;
      search.onProbe = undefined;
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
