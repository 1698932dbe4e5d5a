/**
 * Scopes, and how names are found in them. Reading a declaration only records it. It is resolved, which creates its
 * symbol, when its name is first looked up. So declarations may come in any order, and the unused parts of a module
 * file cost nothing.
 */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { Directive } from "../../openacc/model.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import type { UnfitCallNote } from "../../source/notes.ts";
import type { SourceOptions } from "../../source/options.ts";
import type { RuleName } from "../../source/rules.ts";
import type { Span } from "../../source/text.ts";
import { characterType, DOUBLE, INTEGER, INTEGER8, LOGICAL, REAL, SCALAR, UNKNOWN } from "../model/index.ts";
import type {
  DerivedType,
  Expr,
  FortranSymbol,
  Generic,
  IntrinsicType,
  Named,
  Procedure,
  Scope,
  StorageBlock,
  Type,
  UnknownExpr,
  Variable,
} from "../model/index.ts";
import type * as ast from "../syntax/nodes.ts";
import type { ImplicitCall } from "./restrictions.ts";

/**
 * The two functions through which the analysis of expressions recurses. They are passed, not imported, since they depend
 * on nearly every module that needs them. `expressions/read.ts` supplies them.
 */
export interface EntryPoints {
  expression(node: ast.AnyNode, scope: Names): Expr;
  intrinsic(name: string, args: readonly Expr[], span: Span, scope: Names): Expr;
}

/** What all the scopes of one source file, and of the modules that it uses, share. */
export interface Analysis {
  readonly context: FrontEndContext;
  readonly entryPoints: EntryPoints;
  /**
   * Returns a module's scope, or undefined after reporting that it is missing. A submodule's name is
   * `module-submodule`.
   */
  loadModule(name: string, nature: string | undefined, at: Span, from: Names): Names | undefined;
  /** The names of the external subprograms in the source file. */
  readonly externals: Set<string>;
  readonly implicitCalls: ImplicitCall[];
  readonly unfitCalls: UnfitCallNote[];
  /** Work that must wait until no declaration is being resolved, since it could depend on one. */
  readonly deferred: (() => void)[];
  /** The number of declarations that are being resolved. */
  resolving: number;
  /** The depth of the expression that is being read. */
  nesting: number;
  /** Whether the expression being read must be constant, so that it is folded however large it is. */
  constantWanted: boolean;
}

/** A name that `use` brings in by `only` or by renaming. */
export interface Import {
  /** Returns the module's scope, or undefined if the module is missing. */
  module(): Names | undefined;
  readonly name: string;
  readonly span: Span;
}

/** When this many declarations wait on each other, earlier ones go first, so that a chain of them cannot fill the stack. */
const LONG_CHAIN = 32;

export type DefaultTypes = Readonly<Record<IntrinsicType["category"] | "double", IntrinsicType>>;

export function defaultTypes({
  defaultReal8,
  defaultDouble8,
  defaultInteger8,
}: Pick<SourceOptions, "defaultReal8" | "defaultDouble8" | "defaultInteger8">): DefaultTypes {
  const real = defaultReal8 ? DOUBLE : REAL;
  return {
    integer: defaultInteger8 ? INTEGER8 : INTEGER,
    logical: defaultInteger8 ? { ...LOGICAL, kind: 8 } : LOGICAL,
    real,
    double: defaultReal8 && !defaultDouble8 ? { category: "real", kind: 16 } : DOUBLE,
    complex: { category: "complex", kind: real.kind },
    character: characterType(1),
  };
}

export class Names implements Scope {
  readonly symbols = new Map<string, FortranSymbol>();
  readonly variables: Variable[] = [];
  readonly types: DerivedType[] = [];
  readonly storageBlocks: StorageBlock[] = [];
  readonly directives: Directive<Expr>[] = [];
  readonly interfaces: Procedure[] = [];
  readonly captured = new Set<Variable>();
  readonly borrowed = new Set<Variable>();
  ordinal = 0;
  readonly parent: Names | undefined;
  readonly unit: Names;
  readonly analysis: Analysis;
  /** The subprogram or interface body whose scope this is, and its entries. */
  readonly procedures: Procedure[] = [];
  /** The dummy arguments that only their use shows to be procedures. */
  readonly calledDummies: string[] = [];

  /** For each name that is declared here but not yet resolved, the function that resolves it and calls `define`. */
  readonly pending = new Map<string, () => void>();
  /** Generic names are kept apart, since a type or a specific procedure may have the same name. */
  readonly generics = new Map<string, () => Generic>();
  readonly imports = new Map<string, Import[]>();
  /** The modules used without `only`. */
  readonly used = new Set<Names>();
  /** The names that `use` renames, each in the form `module name`. */
  readonly renamed = new Set<string>();
  /** Whether each name of a module is public. The empty name holds the default. */
  readonly access = new Map<string, boolean>();
  /** The host's names that an interface body imports. If it is undefined, all are visible. */
  hostNames: Set<string> | undefined;
  /** The implicit type for each first letter. With `implicit none`, each letter maps to undefined. */
  readonly implicit = new Map<string, (() => Type) | undefined>();
  /** The variables, and common blocks between slashes, that OpenMP's `threadprivate` or `declare target` names here. */
  readonly neverCopied = new Set<string>();
  /** An OpenMP construct sets this. It returns the private copy of an outer variable, if the variable needs one. */
  privatize: ((outer: Variable) => Variable | undefined) | undefined;
  /** Whether it may have names that we do not know, because of a missing file or a statement that did not parse. */
  incomplete = false;
  /** Whether a `save` statement with no list applies. */
  savesAll = false;
  /**
   * The names in its executable statements, until those have been read. Its internal procedures share any that are
   * implicitly declared.
   */
  unreadNames: (() => ReadonlySet<string>) | undefined;
  /** Whether it is in a module file, where only the names that are looked up are resolved. */
  lazy: boolean;
  /** The default kinds. A module keeps those that it was compiled with. */
  defaults: DefaultTypes;
  /** The offsets in its file's text at which an include is missing; -1 if one is missing anywhere. */
  gaps: readonly number[];

  private readonly found = new Map<string, FortranSymbol | undefined>();

  /** The outermost scope of a file has no host, and is given what it would inherit from one. */
  constructor(
    readonly kind: Scope["kind"],
    readonly name: string,
    outer: Names | Pick<Names, "analysis" | "diagnostics">,
    readonly diagnostics: Diagnostics = outer.diagnostics,
  ) {
    const parent = outer instanceof Names ? outer : undefined;
    this.parent = parent;
    this.analysis = outer.analysis;
    this.unit = parent && (kind === "block" || kind === "construct") ? parent.unit : this;
    this.lazy = parent?.lazy ?? false;
    this.defaults = parent?.defaults ?? defaultTypes(this.analysis.context.options);
    this.gaps = parent?.gaps ?? [];
  }

  /** The parent of a scope that must have one: that of a construct, a subprogram or an interface body. */
  get host(): Names {
    return known(this.parent, "the host of a scope");
  }

  find(name: string): FortranSymbol | undefined {
    const local = this.findLocal(name);
    if (local) return local;
    const outer = this.hostFor(name)?.find(name);
    return (outer?.kind === "variable" && this.privatize?.(outer)) || outer;
  }

  /** The host, if the name can come from there. */
  hostFor(name: string): Names | undefined {
    return this.hostNames?.has(name) === false ? undefined : this.parent;
  }

  /** Finds a name that is declared or use-associated here, without looking in the host. */
  findLocal(name: string): FortranSymbol | undefined {
    const cached = this.found.get(name);
    if (cached || this.found.has(name)) return cached;
    const generic = this.generics.get(name);
    const own = this.own(name);
    const symbol =
      own && !generic && own.kind !== "type" ? own : this.merge(name, [generic?.(), own, ...this.imported(name)]);
    this.found.set(name, symbol);
    return symbol;
  }

  /** Finds a name that is declared here, unless it is generic. */
  own(name: string): FortranSymbol | undefined {
    if (this.pending.size === 0) return this.symbols.get(name);
    if (this.analysis.resolving === LONG_CHAIN && this.pending.has(name)) this.resolveUpTo(name);
    const resolve = this.pending.get(name);
    if (resolve) {
      this.pending.delete(name);
      this.resolving(resolve);
    }
    return this.symbols.get(name);
  }

  /** Resolves the pending declarations in order, and stops before that of `last` if it is given. */
  resolveUpTo(last?: string): void {
    for (const [name, resolve] of this.pending) {
      if (name === last) return;
      this.pending.delete(name);
      this.resolving(resolve);
    }
  }

  /** Notes that the name is declared here. */
  declare(name: string, resolve: () => void): void {
    this.pending.set(name, resolve);
    this.found.delete(name);
  }

  define<S extends FortranSymbol>(symbol: S, name = symbol.name): S {
    this.symbols.set(name, symbol);
    this.found.delete(name);
    return symbol;
  }

  /** Clears the cache of lookups. Call it after changing the used modules or the generic names. */
  forgetLookups(): void {
    this.found.clear();
  }

  /** Runs work that resolves a declaration, apart from whatever expression asked for the name. */
  resolving(work: () => void): void {
    const { analysis } = this;
    const { constantWanted, nesting, deferred } = analysis;
    analysis.nesting = 0;
    analysis.constantWanted = false;
    analysis.resolving++;
    work();
    if (analysis.resolving === 1) {
      for (let index = 0; index < deferred.length; index++) deferred[index]();
      deferred.length = 0;
    }
    analysis.resolving--;
    analysis.constantWanted = constantWanted;
    analysis.nesting = nesting;
  }

  /** Finds a public name of this module. */
  exported(name: string): FortranSymbol | undefined {
    return (this.access.get(name) ?? this.access.get("") ?? true) ? this.findLocal(name) : undefined;
  }

  /** Whether a name that is not found might be declared in what we could not read. */
  mayHide(name: string): boolean {
    return this.incomplete || (this.hostFor(name)?.mayHide(name) ?? false);
  }

  hasGap(start: number, end: number): boolean {
    return this.gaps.some((offset) => offset < 0 || (offset >= start - 1 && offset <= end));
  }

  /** The type that a name's first letter implies. It is undefined under `implicit none`. */
  implicitType(name: string): Type | undefined {
    const letter = name[0];
    if (this.implicit.has(letter)) return this.implicit.get(letter)?.();
    if (this.parent && this.kind !== "interface" && this.kind !== "submodule") return this.parent.implicitType(name);
    if (this.analysis.context.options.implicitNone && !this.lazy) return undefined;
    return letter >= "i" && letter <= "n" ? this.defaults.integer : this.defaults.real;
  }

  /** Reports an error, and returns an unknown expression to stand for what was wrong. */
  fault(span: Span, message: string, rule: RuleName = "type"): UnknownExpr {
    this.diagnostics.error(rule, span, message);
    return unknown(span);
  }

  unsupported(span: Span, what: string): UnknownExpr {
    this.diagnostics.unsupported(span, what);
    return unknown(span);
  }

  /** The symbols that the `use` statements supply for a name. */
  imported(name: string): (FortranSymbol | undefined)[] {
    const symbols: (FortranSymbol | undefined)[] = [];
    for (const { module, name: remote, span } of this.imports.get(name) ?? []) {
      symbols.push(module()?.exported(remote) ?? { kind: "unknown", name: remote, scope: this, span });
    }
    for (const module of this.used) {
      if (this.renamed.size === 0 || !this.renamed.has(`${module.name} ${name}`)) symbols.push(module.exported(name));
    }
    return symbols;
  }

  /** Combines the meanings of one name. Generic interfaces merge, and may share their name with a type. */
  private merge(name: string, candidates: readonly (FortranSymbol | undefined)[]): FortranSymbol | undefined {
    const distinct = [...new Set(candidates)].filter((symbol) => symbol !== undefined);
    if (distinct.length <= 1) return distinct[0];
    const generics = distinct.filter((symbol) => symbol.kind === "generic");
    const [first] = distinct;
    if (generics.length === 0) {
      const rival = distinct.find((symbol) => !isSameEntity(symbol, first));
      return rival && first.scope !== this
        ? { kind: "unknown", name, scope: this, span: first.span, rivals: [first, rival] }
        : first;
    }
    return {
      ...generics[0],
      specifics: [...new Set(generics.flatMap(({ specifics }) => specifics))],
      derived: distinct.find((symbol) => symbol.kind === "type") ?? generics.find(({ derived }) => derived)?.derived,
      incomplete: distinct.some(
        (symbol) => symbol.kind === "unknown" || (symbol.kind === "generic" && symbol.incomplete),
      ),
    };
  }
}

/** Narrows the scope of a symbol. The semantics create every scope of the model, as a `Names`. */
export function namesOf({ scope }: Named): Names {
  if (scope instanceof Names) return scope;
  throw new Error("a scope was not created by the semantics");
}

function isSameEntity(a: FortranSymbol, b: FortranSymbol): boolean {
  if (a === b || a.kind === "unknown" || b.kind === "unknown") return true;
  const external =
    a.kind === "procedure" && b.kind === "procedure" && a.linkage === "external" && b.linkage === "external";
  return a.name === b.name && (external || (a.kind === "intrinsic" && b.kind === "intrinsic"));
}

export function unknown(span: Span, operands: readonly Expr[] = [], name?: string): UnknownExpr {
  return { kind: "unknown", type: UNKNOWN, shape: SCALAR, span, name, operands };
}

export function isUnknown(expr: Expr | undefined): boolean {
  return expr?.type.category === "unknown";
}

/** Creates a scalar variable with no attributes. */
export function newVariable(name: string, span: Span, scope: Scope, type: Type, role: Variable["role"]): Variable {
  return {
    kind: "variable",
    name,
    span,
    scope,
    type,
    role,
    form: "scalar",
    bounds: [],
    shape: SCALAR,
    allocatable: false,
    pointer: false,
    contiguous: false,
    saved: false,
    optional: false,
    value: false,
    target: false,
    volatile: false,
    asynchronous: false,
    protected: false,
    referenced: false,
    intent: undefined,
    initial: undefined,
  };
}

/** Declares in `inner` a variable like one from outside, with the same name. */
export function localCopy(outer: Variable, span: Span, inner: Names): Variable {
  const { name, type, form, bounds, shape, pointer, allocatable, contiguous, target } = outer;
  const likeness = { form, bounds, shape, pointer, allocatable, contiguous, target };
  return inner.define({ ...newVariable(name, span, inner, type, "construct"), ...likeness });
}

/** Returns a function that does the work on its first call, and then remembers the result. */
export function once<T>(work: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: work() };
    return result.value;
  };
}
