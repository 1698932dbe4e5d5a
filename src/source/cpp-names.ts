/** Reads the qualified name out of a C++ link name. Parameters and template arguments are passed over. */
import { OPERATORS, UNARY_OPERATORS } from "./itanium.ts";

/**
 * Demangles the qualified name in a link name. It returns undefined if the name is not mangled, or has a form that we
 * do not read.
 */
export function qualifiedNameIn(linkName: string): string | undefined {
  if (!linkName.startsWith("_Z")) return undefined;
  const reader = new Reader(linkName, "_Z".length);
  const special = reader.take(/T[VISC]|GV|Thn?\d+_|Tvn?\d+_n?\d+_/y) ?? "";
  const described = DESCRIPTIONS[special.slice(0, 2)] ?? "";
  const name = reader.name().join("::");
  return reader.failed || name === "" ? undefined : described + name;
}

export function isVirtualTable(linkName: string): boolean {
  return linkName.startsWith("_ZTV") || linkName.startsWith("_ZTC");
}

/** What the compiler adds for a class, a virtual function or a variable. */
const DESCRIPTIONS: Readonly<Record<string, string>> = {
  TV: "vtable for ",
  TC: "construction vtable for ",
  Th: "thunk for ",
  Tv: "thunk for ",
  TI: "typeinfo for ",
  TS: "typeinfo name for ",
  GV: "guard variable for ",
};

const STANDARD_CLASSES: Readonly<Record<string, string>> = {
  Sa: "allocator",
  Sb: "basic_string",
  Ss: "string",
  Si: "istream",
  So: "ostream",
  Sd: "iostream",
};

function operatorOf(code: string): string | undefined {
  const binary = OPERATORS.split(/;\s+/).map((entry) => entry.split(" "));
  return [...binary, ...Object.entries(UNARY_OPERATORS)].find((entry) => entry[1] === code)?.[0];
}

class Reader {
  failed = false;

  constructor(
    private readonly text: string,
    private position: number,
  ) {}

  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text)?.[0];
    this.position += found?.length ?? 0;
    return found;
  }

  /** Its parts, outermost first. */
  name(): string[] {
    const parts: string[] = [];
    if (this.take(/Z/y)) {
      parts.push(...this.name());
      this.untilEnd(() => this.skipType());
      parts.push(...this.name());
      this.take(/_\d|__\d+_/y);
    } else if (this.take(/N[rVK]*[RO]?/y)) {
      this.untilEnd(() => this.addPart(parts));
    } else {
      if (this.take(/St/y)) parts.push("std");
      this.addPart(parts);
    }
    return parts;
  }

  private untilEnd(read: () => void): void {
    while (!this.failed && !this.take(/E/y)) read();
  }

  private addPart(parts: string[]): void {
    const abbreviation = this.take(/S[a-z]/y);
    if (abbreviation) parts.push("std");
    const part = abbreviation ? STANDARD_CLASSES[abbreviation] : this.unqualifiedName(parts.at(-1) ?? "");
    if (part !== undefined && !part.startsWith("_GLOBAL__N")) parts.push(part);
    while (this.take(/B(?=\d)/y)) this.identifier();
    this.skipArguments();
  }

  /** Reads one part of a name. It returns undefined for a part that refers to an earlier one. */
  private unqualifiedName(enclosing: string): string | undefined {
    this.take(/L(?=\d)/y);
    const identifier = this.identifier();
    if (identifier !== undefined) return identifier.startsWith("$_") ? "(unnamed)" : identifier;
    if (this.take(/[ST][\dA-Z]*_/y)) return undefined;
    if (this.take(/C\d/y)) return enclosing;
    if (this.take(/D\d/y)) return `~${enclosing}`;
    if (this.take(/Ut\d*_/y)) return "(unnamed)";
    if (this.take(/li/y)) return `operator""${this.identifier() ?? ""}`;
    if (this.take(/Ul/y)) {
      this.untilEnd(() => this.skipType());
      this.take(/\d*_M?/y);
      return "(lambda)";
    }
    if (this.take(/cv/y)) {
      this.skipType();
      return "(conversion)";
    }
    const operator = operatorOf(this.take(/[a-z][a-zA-Z]/y) ?? "");
    if (operator !== undefined) return `operator${/^\w/.test(operator) ? " " : ""}${operator}`;
    this.failed = true;
    return undefined;
  }

  private identifier(): string | undefined {
    const length = this.take(/\d+/y);
    if (length === undefined) return undefined;
    const start = this.position;
    this.position += Number(length);
    this.failed ||= this.position > this.text.length;
    return this.text.slice(start, this.position);
  }

  private skipArguments(): void {
    if (this.take(/I/y)) this.untilEnd(() => this.skipType());
  }

  /** A type or a template argument. What only modifies the next type counts as a type of its own. */
  private skipType(): void {
    if (this.take(/(?:[rVKPROCM]|Dp|A\d*_|sp|ad)+/y)) return this.skipType();
    if (this.take(/[JFX]|L(?=_Z)/y)) {
      if (this.take(/_Z/y)) this.name();
      this.untilEnd(() => this.skipType());
    } else if (this.take(/L/y)) {
      this.skipType();
      this.failed ||= !this.take(/n?[\da-f]*E/y);
    } else if (this.take(/[uU](?=\d)/y)) {
      this.identifier();
    } else if (!this.take(/DF\d+_|D[a-z]|[a-z]/y)) {
      this.name();
    }
  }
}
