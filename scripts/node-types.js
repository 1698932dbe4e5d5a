// Writes the TypeScript types of a grammar's nodes. src/syntax/typed.ts explains them, and build-parsers.js calls this.
import { dirname, join, relative } from "node:path";
import { format, resolveConfig } from "prettier";
import { LONG, nodeShapes } from "./node-shapes.js";
import { root } from "./parser-sources.js";

/** The names that the generated file uses for itself. */
const RESERVED = ["AnyNode", "Grammar", "Node", "Nodes", "Role", "SyntaxNode", "Token", "TypedNode"];

const isToken = (kind) => kind.startsWith('"');
const sorted = (map) => [...map].sort(([a], [b]) => (a < b ? -1 : 1));

/** Gives each rule a type's name of its own: `if_statement` is `IfStatement`, and `_expression` is `Expression`. */
function typeNames(rules) {
  const names = new Map();
  const taken = new Set(RESERVED);
  for (const rule of rules) {
    let name = rule.replace(/(?:^_*|_+)(.)/g, (_, letter) => letter.toUpperCase());
    if (taken.has(name)) name = `Any${name}`;
    if (taken.has(name)) throw new Error(`two rules would have the type ${name}`);
    taken.add(name);
    names.set(rule, name);
  }
  return names;
}

/** Returns the declarations of the types, given the contents of a `grammar.json`. */
export function nodeDeclarations(grammar) {
  const { nodes, groups } = nodeShapes(grammar);
  const names = typeNames([...nodes.keys(), ...groups.keys()]);
  const largestFirst = sorted(groups).sort(([, a], [, b]) => b.size - a.size);

  /** Spells a set of kinds as a union, with the names of the groups that it contains and that are below `limit`. */
  function unionOf(kinds, limit = Infinity) {
    const rest = new Set(kinds);
    const members = [];
    for (const [group, contents] of largestFirst) {
      if (contents.size >= limit || ![...contents].every((kind) => rest.has(kind))) continue;
      members.push(names.get(group));
      for (const kind of contents) rest.delete(kind);
    }
    const others = [...rest].sort();
    members.push(...others.filter((kind) => !isToken(kind)).map((kind) => names.get(kind)));
    if (others.some(isToken)) members.push(`Token<${others.filter(isToken).join(" | ")}>`);
    return members.join(" | ");
  }

  function childrenOf({ lengths }) {
    const sequences = sorted(lengths).map(([, slots]) => slots);
    const tuple = (slots) => `[${slots.map((slot) => unionOf(slot)).join(", ")}]`;
    if (!lengths.has(LONG)) return sequences.map(tuple).join(" | ");
    const fixed = Math.min(...lengths.keys(), LONG - 1);
    const head = Array.from({ length: fixed }, (_, at) => unionOf(sequences.flatMap((slots) => [...slots[at]])));
    const rest = `(${unionOf(sequences.flatMap((slots) => slots.slice(fixed).flatMap((slot) => [...slot])))})[]`;
    return fixed === 0 ? rest : `[${head.join(", ")}, ...${rest}]`;
  }

  function nodeOf(kind, shape) {
    const fields = sorted(shape.fields).map(([field, kinds]) => {
      return `${field}: ${unionOf(kinds)}${shape.required.has(field) ? "" : " | undefined"}`;
    });
    const parameters = [JSON.stringify(kind), childrenOf(shape)];
    if (fields.length > 0) parameters.push(`{ ${fields.join("; ")} }`);
    return `Node<${parameters.join(", ")}>`;
  }

  const roles = new Set([...nodes.values()].flatMap((shape) => [...shape.fields.keys()]));
  const quoted = [...roles].sort().map((role) => JSON.stringify(role));
  const tokens = [...nodes.values()]
    .flatMap((shape) => [...shape.fields.values()].flatMap((kinds) => [...kinds]))
    .filter(isToken);
  const anyToken = tokens.length > 0 ? ` | ${unionOf(tokens, 0)}` : "";
  const byKind = sorted(nodes).map(([kind]) => `${kind}: ${names.get(kind)};`);
  return [
    `export type Role = ${quoted.join(" | ") || "never"};`,
    `export interface Nodes {\n${byKind.join("\n")}\n}`,
    `export type AnyNode = Nodes[keyof Nodes]${anyToken};`,
    ...sorted(groups).map(([group, kinds]) => `export type ${names.get(group)} = ${unionOf(kinds, kinds.size)};`),
    ...sorted(nodes).map(([kind, shape]) => `export interface ${names.get(kind)} extends ${nodeOf(kind, shape)} {}`),
  ];
}

/** Returns the text of the file at `path`. It records the hash of the grammar's sources, which a test compares. */
export async function nodeTypesFile(grammar, path, hash) {
  const syntax = relative(dirname(path), join(root, "src/syntax"));
  const text = `/** The nodes of the grammar \`${grammar.name}\`. \`npm run build:parsers\` generated this from the sources ${hash}. */
    /* eslint @typescript-eslint/no-empty-object-type: off -- Aliases this recursive would be too deep for TypeScript. */
     import type { SyntaxNode } from "${syntax}/tree.ts";
    import type { TypedNode } from "${syntax}/typed.ts";

    interface Grammar { readonly nodes: Nodes; readonly role: Role }

    type Node<Kind extends string, Children extends SyntaxNode[], Fields extends object = object> =
      TypedNode<Grammar, Kind, Children, Fields>;

    export type Token<Kind extends string> = Node<Kind, []>;

    ${nodeDeclarations(grammar).join("\n")}`;
  return format(text, { ...(await resolveConfig(path)), filepath: path });
}
