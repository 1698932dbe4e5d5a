/** Finds the modules that a file uses: in the file itself, in module files, or among our own. */
import { join } from "node:path";
import type { FrontEndContext } from "../../openacc/front-end.ts";
import { Diagnostics, type Diagnostic } from "../../source/diagnostic.ts";
import { append, Interned } from "../../source/maps.ts";
import { searchedFolders } from "../../source/options.ts";
import { SourceFile, type Span } from "../../source/text.ts";
import { refuseCudaFortran } from "../cuda.ts";
import { entryPoints } from "../semantics/expressions/read.ts";
import { defaultTypes, Names, type Analysis } from "../semantics/scope.ts";
import { moduleKey, specifyUnit } from "../semantics/units.ts";
import { FileMemory } from "../source/memory.ts";
import { parseFile, type ParsedFile } from "../syntax/index.ts";
import { isUnit } from "../syntax/units.ts";
import { checksum, isIntact, statedChecksum, usageMarksIn } from "./checksum.ts";
import { parseGfortranFile, type GfortranFile } from "./gfortran/file.ts";
import { gfortranScope } from "./gfortran/index.ts";
import { MARKS } from "./write.ts";

const GZIP_MAGIC = "\x1f\x8b";
const FLANG_MAGIC = /^(\xef\xbb\xbf)?!mod\$ v1 /;

/** The syntax of module files, which many source files share. */
const parsedFiles = new FileMemory<ParsedFile>();
const intactFiles = new FileMemory<boolean>();
const gfortranFiles = new FileMemory<GfortranFile | undefined>();

function parseModuleFile(file: SourceFile, given: FrontEndContext): ParsedFile {
  const { language, openmp } = given.options;
  const includeFolders = searchedFolders(given.options);
  const context = { ...given, options: { language, includeFolders, openmp, macros: [] } };
  return parsedFiles.recall(file, context) ?? parsedFiles.record(file, context, (watched) => parseFile(file, watched));
}

/** A module file, and the statement that brought it in. */
interface Use {
  readonly path: string;
  readonly at: Span;
}

/** Passes on only errors; a module's warnings were given when it was compiled. */
class ErrorsOnly extends Diagnostics {
  constructor(private readonly to: Diagnostics | undefined) {
    super();
  }

  override report(diagnostic: Diagnostic): void {
    super.report(diagnostic);
    if (diagnostic.severity === "error") this.to?.report(diagnostic);
  }
}

export class ModuleLoader implements Analysis {
  readonly entryPoints = entryPoints;
  readonly externals = new Set<string>();
  readonly implicitCalls: Analysis["implicitCalls"] = [];
  readonly unfitCalls: Analysis["unfitCalls"] = [];
  readonly deferred = [];
  resolving = 0;
  nesting = 0;
  constantWanted = false;
  /** For each module of the source file itself, the function that analyses it. */
  readonly local = new Map<string, () => Names>();
  /** The checksums of the module files that have been read, by module name. */
  readonly checksums = new Map<string, string>();

  /** For each module name, the version of that module that each loaded module file was compiled with. */
  private readonly expected = new Map<string, { readonly sum: string; readonly by: Use }[]>();
  private readonly loaded = new Map<string, Names | undefined>();
  private readonly loading: string[] = [];
  /** The scope that holds the symbols of each of gfortran's modules. */
  private readonly homes = new Interned((name: string) => this.emptyModule(name));

  constructor(readonly context: FrontEndContext) {}

  loadModule(name: string, nature: string | undefined, at: Span, from: Names): Names | undefined {
    const isOurs = nature === "intrinsic";
    const key = isOurs ? `intrinsic ${name}` : name;
    if (this.loaded.has(key)) return this.loaded.get(key);
    if (this.loading.includes(key)) {
      const cycle = [...this.loading.slice(this.loading.indexOf(key)), name].join("' uses '");
      return void from.fault(at, `modules cannot use each other: '${cycle}'`, "missing-module");
    }
    return this.whileLoading(key, () =>
      isOurs ? this.ours(name, at, from) : (this.local.get(name)?.() ?? this.search(name, nature, at, from)),
    );
  }

  /** Runs the work that gives a module's scope, and remembers it. */
  whileLoading(key: string, work: () => Names | undefined): Names | undefined {
    this.loading.push(key);
    const scope = work();
    this.loading.pop();
    this.loaded.set(key, scope);
    return scope;
  }

  private ourPath(name: string): string {
    return join(this.context.environment.runtimeFolder, "fortran", `${name}.f90`);
  }

  private ours(name: string, at: Span, from: Names): Names | undefined {
    const text = this.context.environment.files.read(this.ourPath(name));
    return text === undefined
      ? this.missing(at, from, `there is no intrinsic module '${name}'`)
      : this.open(name, this.ourPath(name), text, at, from);
  }

  private search(name: string, nature: string | undefined, at: Span, from: Names): Names | undefined {
    const { options, environment } = this.context;
    const { files } = environment;
    const folders = [...new Set([options.moduleFolder ?? ".", ".", ...searchedFolders(options)])];
    const needsHeader =
      name === "mpi" && !searchedFolders(options).some((folder) => files.stamp(join(folder, "mpif.h")) !== undefined);
    const isOurs = !needsHeader && files.stamp(this.ourPath(name)) !== undefined;
    // gfortran's own `openacc` calls its runtime, and its `mpi` refuses calls that `mpif.h` allows.
    const readsGfortrans = isOurs ? name === "mpi" && options.gfortranModules : options.gfortranModules !== false;
    let foreign: string | undefined;
    for (const path of folders.map((folder) => join(folder, `${name}.mod`))) {
      const text = files.read(path);
      if (text === undefined) continue;
      if (FLANG_MAGIC.test(text)) return this.openChecked(name, path, text, at, from);
      const isGfortrans = text.startsWith(GZIP_MAGIC);
      if (isGfortrans && readsGfortrans) return this.openGfortrans(name, path, text, at, from);
      foreign ??= `'${path}' was written by ${isGfortrans ? "gfortran, and -fno-gfortran-modules was given" : "another compiler, whose module files we cannot read"}`;
    }
    if (nature === undefined && isOurs) return this.loadModule(name, "intrinsic", at, from);
    if (name === "cudafor" && !options.tolerateMissingIncludes) refuseCudaFortran(at, "this module", this.context);
    const advice = needsHeader
      ? "name the folder of 'mpif.h' with -I"
      : "give its source file too, or the folder of its module file with -I";
    const what =
      foreign ?? `cannot find the module '${name}' among the inputs, or '${name}.mod' in ${folders.join(", ")}`;
    return this.missing(
      at,
      from,
      `${what}; ${foreign && !needsHeader ? "compile the module's source with acclower or Flang" : advice}`,
    );
  }

  private emptyModule(name: string): Names {
    return Object.assign(new Names("module", name, { analysis: this, diagnostics: this.context.diagnostics }), {
      lazy: true,
    });
  }

  private openGfortrans(name: string, path: string, text: string, at: Span, from: Names): Names | undefined {
    const source = new SourceFile(path, text);
    const { context, homes } = this;
    const file =
      gfortranFiles.recall(source, context) ?? gfortranFiles.record(source, context, () => parseGfortranFile(text));
    if (!file) return this.missing(at, from, `'${path}' is damaged, or was not written by gfortran 8 to 16`);
    this.noteVersion(name, checksum(text));
    return gfortranScope(file, this.emptyModule(name), (module) => homes.of(module), at);
  }

  private missing(at: Span, from: Names, message: string): undefined {
    from.diagnostics[this.context.options.tolerateMissingIncludes ? "warning" : "error"]("missing-module", at, message);
    return undefined;
  }

  private noteVersion(name: string, sum: string): void {
    this.checksums.set(name, sum);
    for (const each of this.expected.get(name) ?? []) if (each.sum !== sum) this.outdated(each.by, name);
  }

  /**
   * Reports an outdated module file. The checker does not, since it may be given a module's new source before anything
   * has been compiled with it.
   */
  private outdated(user: Use, name: string): void {
    if (this.context.options.tolerateMissingIncludes) return;
    const message = `'${user.path}' was made with another version of the module '${name}'; compile its source again`;
    this.context.diagnostics.error("missing-module", user.at, message);
  }

  private openChecked(name: string, path: string, text: string, at: Span, from: Names): Names | undefined {
    const source = new SourceFile(path, text);
    const { context, checksums } = this;
    if (!(intactFiles.recall(source, context) ?? intactFiles.record(source, context, () => isIntact(text))))
      return this.missing(at, from, `'${path}' is damaged; compile the module's source again`);
    this.noteVersion(name, statedChecksum(text) ?? "");
    for (const [used, sum] of usageMarksIn(text)) {
      if (!checksums.has(used)) append(this.expected, used, { sum, by: { path, at } });
      else if (checksums.get(used) !== sum) this.outdated({ path, at }, used);
    }
    return this.open(name, path, text, at, from);
  }

  private open(name: string, path: string, text: string, at: Span, from: Names): Names | undefined {
    const { context } = this;
    const diagnostics = new ErrorsOnly(context.options.tolerateMissingIncludes ? undefined : context.diagnostics);
    const parsed = parseModuleFile(new SourceFile(path, text), { ...context, diagnostics });
    const syntax = parsed.members.filter(isUnit).find((unit) => moduleKey(unit) === name);
    if (!syntax) return this.missing(at, from, `'${path}' does not hold the module '${name}'`);
    const file = new Names("file", "", { analysis: this, diagnostics });
    Object.assign(file, { lazy: true, gaps: parsed.gaps, incomplete: text.includes(MARKS.incomplete) });
    file.defaults = defaultTypes({
      defaultReal8: text.includes(MARKS.real8),
      defaultDouble8: true,
      defaultInteger8: text.includes(MARKS.integer8),
    });
    return specifyUnit(syntax, file).scope;
  }
}
