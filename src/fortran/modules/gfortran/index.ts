/**
 * Makes symbols of the entries in gfortran's module files, each when it is first looked up. What gfortran lays out or
 * passes otherwise than we do is refused where it is used.
 */
import type { Span } from "../../../source/text.ts";
import { ANY_RANK, characterType, elementCount, isCAddress, UNKNOWN } from "../../model/index.ts";
import type {
  DataEntity,
  DerivedType,
  FortranSymbol,
  Generic,
  Procedure,
  Signature,
  Type,
  Variable,
} from "../../model/index.ts";
import { broadcast, integer, isFolded } from "../../semantics/constants/index.ts";
import { addComponent } from "../../semantics/declarations/derived-types.ts";
import { commonBlock } from "../../semantics/declarations/storage.ts";
import { extentOf, isUnsupportedKind } from "../../semantics/declarations/type-specs.ts";
import { Names, newVariable, once } from "../../semantics/scope.ts";
import { list, word, type Entry, type GfortranFile, type List } from "./file.ts";
import { constantOf, Incompatible, integerOf } from "./values.ts";

const INTRINSIC_MODULE = /^(?:__)?(iso_c_binding|iso_fortran_env|ieee_(?:arithmetic|exceptions|features))$/;
const INTENTS: Readonly<Record<string, Variable["intent"]>> = { IN: "in", OUT: "out", INOUT: "inout" };
const CATEGORIES = { INTEGER: "integer", REAL: "real", COMPLEX: "complex", LOGICAL: "logical" } as const;
const FORMS: Readonly<Record<string, DataEntity["form"]>> = {
  EXPLICIT: "explicit",
  ASSUMED_SIZE: "assumed-size",
  ASSUMED_SHAPE: "assumed-shape",
  ASSUMED_RANK: "assumed-rank",
};
/** The bit of `!gcc$ attributes no_arg_check`. */
const NO_ARG_CHECK = 32;

function refuseIf(condition: unknown, what: string): void {
  if (condition) throw new Incompatible(what);
}

/** Runs `work`, and returns the message of any `Incompatible` that it throws. */
function incompatibilityOf(work: () => void): string | undefined {
  try {
    return void work();
  } catch (error) {
    if (error instanceof Incompatible) return error.message;
    throw error;
  }
}

class Reader {
  constructor(
    private readonly file: GfortranFile,
    /** A file repeats what it uses of other modules. Each symbol is made once, in the scope of its own. */
    private readonly homeOf: (module: string) => Names,
    private readonly span: Span,
  ) {}

  /** Returns the symbol with this number, or undefined if the entry is internal to gfortran. */
  symbol(number: string): FortranSymbol | undefined {
    const entry = this.file.entries.get(number);
    if (!entry || entry.attributes[0] === "MODULE") return undefined;
    const { name } = entry;
    const { span } = this;
    const scope = this.homeOf(entry.module);
    const intrinsic = INTRINSIC_MODULE.exec(entry.module)?.[1];
    if (intrinsic) return scope.analysis.loadModule(intrinsic, "intrinsic", span, scope)?.exported(name);
    if (!scope.symbols.has(name)) {
      const cause = incompatibilityOf(() => scope.define(this.create(entry, scope)));
      if (cause) scope.define({ kind: "unknown", name, span, scope, cause: `gfortran's '${name}', with ${cause},` });
    }
    return scope.symbols.get(name);
  }

  generic(name: string, numbers: List, scope: Names): Generic {
    const symbols = numbers.map((number) => this.symbol(word(number)));
    const specifics = symbols.filter((symbol) => symbol?.kind === "procedure");
    const derived = symbols.find((symbol) => symbol?.kind === "type");
    const incomplete = symbols.some((symbol) => symbol?.kind === "unknown");
    return { kind: "generic", name, span: this.span, scope, specifics, derived, incomplete };
  }

  private create(entry: Entry, scope: Names): FortranSymbol {
    const [flavour] = entry.attributes;
    if (flavour === "DERIVED") return this.derivedType(entry, scope);
    if (flavour === "PROCEDURE") return this.procedure(entry, scope);
    refuseIf(flavour !== "PARAMETER" && flavour !== "VARIABLE", `the nature of a ${word(flavour).toLowerCase()}`);
    if (entry.attributes.includes("IN_COMMON")) return this.commonMember(entry, scope);
    const variable = this.global(entry, scope);
    if (!entry.value)
      return Object.assign(variable, { bindName: entry.label || `__${entry.module}_MOD_${entry.name}` });
    const value = constantOf(entry.value, variable, this.span);
    return Object.assign(variable, {
      role: "constant",
      initial: isFolded(value) ? broadcast(value, variable.shape) : value,
    });
  }

  private type([category, kind, , , , , length]: List): Type {
    switch (category) {
      case "INTEGER":
      case "REAL":
      case "COMPLEX":
      case "LOGICAL":
        return { category: CATEGORIES[category], kind: Number(kind) };
      case "CHARACTER":
        return characterType(integerOf(list(length)[0]) ?? "*", Number(kind));
      case "ASSUMED":
        return { category: "any", polymorphic: false };
    }
    refuseIf(category !== "DERIVED", "a polymorphic type");
    const derived = this.symbol(word(kind));
    if (derived?.kind !== "type") throw new Incompatible(`the type '${derived?.name}'`);
    return { category: "derived", derived, polymorphic: false };
  }

  /**
   * Fills in an entity's type and bounds. A bound that is not constant is left out, since only the procedure itself
   * needs it.
   */
  private describe<E extends DataEntity>(entity: E, type: List, dimensions: List, attributes: List): E {
    refuseIf(
      attributes.some((each) => /POINTER|ALLOCATABLE/.test(word(each))),
      "a pointer or an allocatable",
    );
    refuseIf(
      attributes.some((each) => /CRAY|CODIMENSION|THREADPRIVATE/.test(word(each))),
      "storage of a special kind",
    );
    entity.type = this.type(type);
    const [rank, , form, ...limits] = dimensions;
    if (rank === undefined) return entity;
    const bound = (at: number): number | undefined => integerOf(limits[at]);
    entity.form = FORMS[word(form)] ?? "explicit";
    entity.bounds = Array.from({ length: Math.max(Number(rank), 0) }, (_, dim) => {
      const [lower, upper] = [bound(2 * dim), bound(2 * dim + 1)];
      const known = lower !== undefined && upper !== undefined;
      return known ? { lower: integer(lower, this.span), upper: integer(upper, this.span) } : {};
    });
    entity.shape = entity.form === "assumed-rank" ? ANY_RANK : entity.bounds.map(extentOf);
    return entity;
  }

  private variable({ name, type, dimensions, attributes }: Entry, scope: Names, role: Variable["role"]): Variable {
    const variable = this.describe(newVariable(name, this.span, scope, UNKNOWN, role), type, dimensions, attributes);
    for (const flag of ["optional", "value", "target", "protected", "volatile", "asynchronous"] as const)
      variable[flag] = attributes.includes(flag.toUpperCase());
    return variable;
  }

  private global(entry: Entry, scope: Names): Variable {
    refuseIf(this.file.equivalenced.has(entry), "an equivalence");
    const variable = Object.assign(this.variable(entry, scope, "local"), { saved: true });
    refuseIf(elementCount(variable.shape) === undefined, "bounds that are not constant");
    return variable;
  }

  private commonMember(entry: Entry, scope: Names): Variable {
    for (const [name, first, , , label] of this.file.commons) {
      const entries: Entry[] = [];
      for (let each = this.file.entries.get(word(first)); each; each = this.file.entries.get(each.nextInCommon))
        entries.push(each);
      if (!entries.includes(entry)) continue;
      const members = entries.map((each) => this.global(each, scope));
      commonBlock(name === "__BLNK__" ? "" : word(name), this.span, members, scope).bindName = word(label) || undefined;
      return members.map((member) => scope.define(member))[entries.indexOf(entry)];
    }
    throw new Incompatible("a common block that the file does not list");
  }

  private derivedType({ name, attributes, components, hasBindings }: Entry, scope: Names): DerivedType {
    refuseIf(hasBindings || attributes[6] !== "0", "bindings or a parent type");
    const derived: DerivedType = {
      kind: "type",
      name,
      span: this.span,
      scope,
      components: [],
      bindings: [],
      generics: new Map(),
      finals: [],
      sequence: attributes.includes("SEQUENCE"),
      bindC: attributes.includes("IS_BIND_C"),
      abstract: false,
      incomplete: false,
    };
    for (const [, own, type, dimensions, , , flags, access, initial] of components.map(list)) {
      const component = addComponent(derived, word(own), this.span, UNKNOWN, access === "PRIVATE");
      this.describe(component, list(type), list(dimensions), list(flags));
      component.initial = constantOf(initial, component, this.span);
    }
    return derived;
  }

  private dummy(entry: Entry, scope: Names, bindC: boolean): Variable {
    const { name, attributes } = entry;
    if (attributes[0] === "PROCEDURE") {
      const { signature, cause } = this.signature(this.interfaceOf(entry), scope);
      refuseIf(
        cause ||
          attributes.includes("PROC_POINTER") ||
          signature.dummies.some(({ gfortran }) => gfortran) ||
          signature.result?.type.category === "character",
        "such a dummy procedure",
      );
      return Object.assign(newVariable(name, this.span, scope, { category: "procedure" }, "dummy"), {
        optional: attributes.includes("OPTIONAL"),
      });
    }
    const dummy = this.variable(entry, scope, "dummy");
    dummy.intent = INTENTS[word(attributes[1])];
    if (Number(attributes[5]) & NO_ARG_CHECK) dummy.ignores = "tkr";
    if (dummy.form === "assumed-shape" || dummy.form === "assumed-rank") {
      dummy.gfortran = true;
      dummy.contiguous = attributes.includes("CONTIGUOUS");
    }
    const { category } = dummy.type;
    refuseIf(bindC && (dummy.gfortran || (category === "character" && dummy.type.length === "*")), "a C descriptor");
    const inRegister = bindC || isCAddress(dummy.type) || (category !== "character" && category !== "derived");
    refuseIf(dummy.value && (dummy.optional || !inRegister), "such a 'value' argument");
    return dummy;
  }

  /** The entry that has the dummy arguments of `procedure(interface)`. */
  private interfaceOf(entry: Entry): Entry {
    return this.file.entries.get(word(entry.type[2])) ?? entry;
  }

  private result(entry: Entry, scope: Names, bindC: boolean): Variable {
    const result = this.variable(this.file.entries.get(entry.result) ?? entry, scope, "result");
    const { type, shape } = result;
    const hidden = shape.length > 0 || (type.category === "derived" && !bindC);
    refuseIf(
      hidden || (type.category === "character" && type.length === "*") || isUnsupportedKind(type),
      "such a result",
    );
    return result;
  }

  /**
   * Reads an interface. An incompatible argument gets an unknown type, so that a generic name can still choose its
   * other procedures.
   */
  private signature(entry: Entry, home: Names): { signature: Signature; cause?: string } {
    const has = (attribute: string): boolean => entry.attributes.includes(attribute);
    const scope = new Names("interface", entry.name, home);
    const bindC = has("IS_BIND_C");
    let cause: string | undefined;
    const read = (each: Entry, role: "dummy" | "result"): Variable => {
      let variable = newVariable(each.name, this.span, scope, UNKNOWN, role);
      variable.optional = each.attributes.includes("OPTIONAL");
      variable.ignores = "r";
      const fault = incompatibilityOf(() => {
        variable = this[role](each, scope, bindC);
      });
      cause ??= fault;
      return variable;
    };
    const dummies = entry.dummies.flatMap((number) => this.file.entries.get(word(number)) ?? []);
    const signature: Signature = {
      scope,
      dummies: dummies.map((each) => read(each, "dummy")),
      result: has("FUNCTION") ? read(entry, "result") : undefined,
      alternateReturns: dummies.length < entry.dummies.length,
      elemental: has("ELEMENTAL"),
      pure: has("PURE"),
      recursive: has("RECURSIVE"),
      bindC,
    };
    return { signature, cause: signature.alternateReturns ? "alternate returns" : cause };
  }

  private procedure(entry: Entry, scope: Names): Procedure {
    const { name, module, label, attributes } = entry;
    const has = (attribute: string): boolean => attributes.includes(attribute);
    refuseIf(has("PROC_POINTER"), "a pointer or an allocatable");
    const described = this.interfaceOf(entry);
    const { signature, cause } = this.signature(described, scope);
    const isImplicit = described.attributes[3] === "UNKNOWN";
    const isTyped = entry.type[0] !== "UNKNOWN";
    refuseIf(has("ABSTRACT") && (cause || signature.dummies.some(({ gfortran }) => gfortran)), cause ?? "a descriptor");
    const inModule = has("MODULE_PROCEDURE") || (attributes[3] === "DECL" && !has("EXTERNAL"));
    const linkage = inModule ? "module" : "external";
    return {
      kind: "procedure",
      name,
      span: this.span,
      scope,
      linkage: has("ABSTRACT") ? "abstract" : linkage,
      type: isImplicit
        ? { category: "procedure", result: isTyped ? this.type(entry.type) : undefined }
        : { category: "procedure", signature },
      bindName: label || (inModule ? `__${module}_MOD_${name}` : undefined),
      routines: [],
      cause: cause && `gfortran's '${name}', with ${cause},`,
    };
  }
}

/**
 * Fills the scope that `use` of the file's module sees. `homeOf` returns the one scope that holds the symbols of each
 * module.
 */
export function gfortranScope(file: GfortranFile, scope: Names, homeOf: (module: string) => Names, span: Span): Names {
  const reader = new Reader(file, homeOf, span);
  const names = new Map([...file.names].filter(([name]) => !file.generics.has(name)));
  for (const [name, numbers] of file.generics) {
    const [first, more] = numbers.map(word);
    // Each type has a generic name for its constructor.
    if (!more && file.entries.get(first)?.attributes[0] === "DERIVED") names.set(name, first);
    else
      scope.generics.set(
        name,
        once(() => reader.generic(name, numbers, scope)),
      );
  }
  for (const [name, number] of names) {
    scope.declare(name, () => {
      const symbol = reader.symbol(number);
      if (symbol) scope.define(symbol, name);
    });
  }
  return scope;
}
