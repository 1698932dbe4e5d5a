/** The layout of gfortran's module files: gzip around nested lists of numbers, words and quoted strings. */
import zlib from "node:zlib";

/** A word, a number or a string is held as its text. Its position says which it is. */
export type Item = string | List;
export type List = readonly Item[];

export const list = (item: Item | undefined): List => (typeof item === "object" ? item : []);
export const word = (item: Item | undefined): string => (typeof item === "string" ? item : "");

/** A symbol: a module's own, one that it uses, or a dummy argument. */
export interface Entry {
  readonly name: string;
  /** The module that declares it. */
  readonly module: string;
  /** Its `bind(c)` name, if any. */
  readonly label: string;
  /** What it is, its intent, and so on: five words, two numbers, and a word for each attribute that it has. */
  readonly attributes: List;
  readonly components: List;
  readonly type: List;
  /** The number of the next member of its common block. */
  readonly nextInCommon: string;
  readonly dummies: List;
  /** The value of a named constant. */
  readonly value?: List;
  readonly dimensions: List;
  /** The number of a function's result. */
  readonly result: string;
  /** Whether a type has bindings or final subroutines. */
  readonly hasBindings: boolean;
}

export interface GfortranFile {
  /** The numbers of the specific procedures, and of any type, that each generic name or operator stands for. */
  readonly generics: ReadonlyMap<string, List>;
  /** Each common block is a list of its name, the number of its first member, two flags and its `bind(c)` name. */
  readonly commons: readonly List[];
  /** The number of the symbol that each public name stands for. */
  readonly names: ReadonlyMap<string, string>;
  readonly entries: ReadonlyMap<string, Entry>;
  readonly equivalenced: ReadonlySet<Entry | undefined>;
}

/** GCC 8 to 14 write version 15, and GCC 15 and 16 write version 16, which has the same layout. */
const HEADING = /^GFORTRAN module version '1[56]'/;
const TOKEN = /[()]|'((?:[^']|'')*)'|[^\s()]+/g;
/** The operators, in the order of the file's first list. The relations come twice, as `==` and as `.eq.`. */
const OPERATORS = "+ - + - * / ** // .and. .or. .eqv. .neqv. == /= > >= < <= == /= > >= < <= .not. =".split(" ");

function unquoted(text: string): string {
  return text.replace(/''|\\(?:\\|U([\da-f]{8}))/g, (escape, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : escape[0],
  );
}

function parseLists(text: string): List[] {
  const outer: Item[][] = [];
  let current: Item[] = [];
  for (const [token, quoted] of text.matchAll(TOKEN)) {
    const parent = token === ")" ? outer.pop() : undefined;
    if (parent) {
      parent.push(current);
      current = parent;
    } else if (token === "(") {
      outer.push(current);
      current = [];
    } else {
      current.push(quoted === undefined ? token : unquoted(quoted));
    }
  }
  return (outer[0] ?? current).map(list);
}

function entryOf([name, module, label, , body]: List): Entry {
  const [attributes, components, ...more] = list(body);
  // Only a type says whether its components are private, and only a constant has a value.
  const [type, , nextInCommon, dummies, ...rest] = more.slice(list(components).length > 0 ? 1 : 0);
  const value = list(attributes)[0] === "PARAMETER" ? list(rest.shift()) : undefined;
  const [dimensions, result, bound] = rest;
  return {
    name: word(name).toLowerCase(),
    module: word(module),
    label: word(label),
    attributes: list(attributes),
    components: list(components),
    type: list(type),
    nextInCommon: word(nextInCommon),
    dummies: list(dummies),
    value,
    dimensions: list(dimensions),
    result: word(result),
    hasBindings: list(bound).some((part) => part.length > 0),
  };
}

function inflated(bytes: string): string {
  try {
    return zlib.gunzipSync(Buffer.from(bytes, "latin1")).toString("latin1");
  } catch {
    return "";
  }
}

/** Parses a module file. It returns undefined if the file is damaged, or of another version. */
export function parseGfortranFile(bytes: string): GfortranFile | undefined {
  const text = inflated(bytes);
  const sections = HEADING.test(text) ? parseLists(text.slice(text.indexOf("\n"))) : [];
  if (sections.length !== 8) return undefined;
  const [operators, definedOperators, named, commons, equivalences, , symbols, tree] = sections;

  const generics = new Map<string, List>();
  const add = (name: string, specifics: List): void => {
    if (specifics.length > 0) generics.set(name, [...(generics.get(name) ?? []), ...specifics]);
  };
  OPERATORS.forEach((name, at) => add(name === "=" ? "assignment(=)" : `operator(${name})`, list(operators[at])));
  for (const [name, , ...specifics] of definedOperators.map(list)) add(`operator(.${word(name)}.)`, specifics);
  for (const [name, , ...specifics] of named.map(list)) add(word(name), specifics);

  const entries = new Map<string, Entry>();
  for (let at = 0; at < symbols.length; at += 6) entries.set(word(symbols[at]), entryOf(symbols.slice(at + 1, at + 6)));
  const names = new Map<string, string>();
  for (let at = 0; at < tree.length; at += 3) names.set(word(tree[at]), word(tree[at + 2]));
  // Each set lists a module's name and a variable reference by turns.
  const equivalenced = new Set(equivalences.flatMap(list).map((member) => entries.get(word(list(member)[3]))));
  return { generics, commons: commons.map(list), names, entries, equivalenced };
}
