// Works out which children each kind of node can have, from the `grammar.json` that tree-sitter generates.
// Its `node-types.json` would not do: that omits the order of children, and lists tokens that our trees leave out.
//
// A child is a named node, or a token that has a field, as in `grammars/shim`. A shape summarizes a set of sequences of
// children. Each rule's shape is built from those of its parts. Hidden rules may be recursive, so every shape starts as
// the empty set and is recomputed until none changes. That ends, since the summaries are finite and only grow.

/** How many leading children are told apart by position. */
const POSITIONS = 3;
/** Stands for every length above `POSITIONS`. The last slot of such a sequence holds all of its remaining children. */
export const LONG = POSITIONS + 1;

/**
 * A shape is undefined if no sequence matches. Otherwise it has:
 * - `lengths`: for each length, the kinds that each position can hold. An anonymous token's kind is in quotes.
 * - `fields`: the kinds that each field can hold.
 * - `required`: the fields that every sequence has.
 */
const EMPTY = { lengths: new Map([[0, []]]), fields: new Map(), required: new Set() };

const union = (a = [], b = []) => new Set([...a, ...b]);

function addSequence(lengths, slots) {
  const cut = slots.slice(0, POSITIONS);
  if (slots.length > POSITIONS) cut.push(slots.slice(POSITIONS).reduce((all, slot) => union(all, slot)));
  const others = lengths.get(cut.length) ?? [];
  const merged = cut.map((slot, position) => union(slot, others[position]));
  lengths.set(cut.length, merged);
}

function mergeFields(a, b) {
  const names = [...union(a.fields.keys(), b.fields.keys())];
  return new Map(names.map((name) => [name, union(a.fields.get(name), b.fields.get(name))]));
}

function either(a, b) {
  if (!a || !b) return a ?? b;
  const lengths = new Map(a.lengths);
  for (const slots of b.lengths.values()) addSequence(lengths, slots);
  const required = new Set([...a.required].filter((name) => b.required.has(name)));
  return { lengths, fields: mergeFields(a, b), required };
}

function followedBy(a, b) {
  if (!a || !b) return undefined;
  const lengths = new Map();
  for (const first of a.lengths.values()) {
    for (const second of b.lengths.values()) addSequence(lengths, [...first, ...second]);
  }
  return { lengths, fields: mergeFields(a, b), required: union(a.required, b.required) };
}

function oneOrMore(shape) {
  let result = shape;
  for (let count = 1; count < LONG; count++) result = either(shape, followedBy(result, shape));
  return result;
}

function child(kind, field) {
  const kinds = new Set([kind]);
  const fields = new Map(field ? [[field, kinds]] : []);
  return { lengths: new Map([[1, [kinds]]]), fields, required: new Set(fields.keys()) };
}

/** Returns a text that two shapes share only if they are equal. */
function fingerprint(shape) {
  return JSON.stringify(shape, (_, part) => (part instanceof Map || part instanceof Set ? [...part].sort() : part));
}

/** Returns the text of a token that is one literal string. Any other token is hidden unless it has a name. */
function literalOf(rule) {
  if (rule.type === "STRING") return rule.value;
  return /TOKEN|PREC/.test(rule.type) ? literalOf(rule.content) : undefined;
}

/**
 * Returns `nodes`, the shape of each kind of named node that the grammar's first rule can reach, and `groups`, the kinds
 * of each hidden rule that only chooses one child, such as `_expression`.
 */
export function nodeShapes({ rules, inline = [], supertypes = [], extras = [] }) {
  const isHidden = (name) => name.startsWith("_") || inline.includes(name) || supertypes.includes(name);
  /** The rules that each kind of node is made by. An alias adds one. */
  const definitions = new Map();
  /** The shape of each hidden rule, for each field that it appears under. */
  const hidden = new Map();
  let changed = false;

  function define(kind, rule = { type: "BLANK" }) {
    const known = definitions.get(kind) ?? new Set();
    const text = JSON.stringify(rule);
    changed ||= !known.has(text);
    definitions.set(kind, known.add(text));
  }

  /** `rule` gives the node's own children. Those of an anonymous node that is left out take its place. */
  function node({ value, named }, rule, field) {
    if (named) define(value, rule);
    if (named || field) return child(named ? value : JSON.stringify(value), field);
    return rule ? shapeOf(rule) : EMPTY;
  }

  function symbol(name, field, alias) {
    const rule = rules[name];
    if (alias && inline.includes(name)) return shapeOf(rule, field, alias);
    if (alias || !isHidden(name)) return node(alias ?? { value: name, named: true }, rule, field);
    if (!rule) return EMPTY;
    const key = `${name} ${field ?? ""}`;
    if (!hidden.has(key)) {
      hidden.set(key, { name, field, shape: undefined });
      changed = true;
    }
    return hidden.get(key).shape;
  }

  function token(rule, field, alias) {
    const value = literalOf(rule);
    if (!alias && value === undefined) return EMPTY;
    return node(alias ?? { value, named: false }, undefined, field);
  }

  /** The innermost field and alias apply to each symbol and token within them. */
  function shapeOf(rule, field, alias) {
    const inner = (part) => shapeOf(part, field, alias);
    switch (rule.type) {
      case "BLANK":
        return EMPTY;
      case "SEQ":
        return rule.members.map(inner).reduce(followedBy, EMPTY);
      case "CHOICE":
        return rule.members.map(inner).reduce(either, undefined);
      case "REPEAT":
        return either(EMPTY, oneOrMore(inner(rule.content)));
      case "REPEAT1":
        return oneOrMore(inner(rule.content));
      case "FIELD":
        return shapeOf(rule.content, rule.name, alias);
      case "ALIAS":
        return shapeOf(rule.content, field, rule);
      case "SYMBOL":
        return symbol(rule.name, field, alias);
      case "STRING":
      case "PATTERN":
      case "TOKEN":
      case "IMMEDIATE_TOKEN":
        return token(rule, field, alias);
      case "PREC":
      case "PREC_LEFT":
      case "PREC_RIGHT":
      case "PREC_DYNAMIC":
      case "RESERVED":
        return inner(rule.content);
      default:
        throw new Error(`the grammar has a rule of the unknown type ${rule.type}`);
    }
  }

  const [start] = Object.keys(rules);
  const nodes = new Map();
  define(start, rules[start]);
  while (changed) {
    changed = false;
    for (const [kind, texts] of definitions) {
      nodes.set(kind, [...texts].map((text) => shapeOf(JSON.parse(text))).reduce(either));
    }
    for (const entry of hidden.values()) {
      const shape = shapeOf(rules[entry.name], entry.field);
      changed ||= fingerprint(shape) !== fingerprint(entry.shape);
      entry.shape = shape;
    }
    for (const extra of extras) {
      if (shapeOf(extra)?.lengths.has(1)) throw new Error("a visible extra may stand anywhere, so no order is known");
    }
  }

  const groups = new Map();
  for (const { name, field, shape } of hidden.values()) {
    const only = shape?.lengths.size === 1 ? shape.lengths.get(1) : undefined;
    const addsField = shape && [...shape.fields.keys()].some((each) => each !== field);
    if (only?.[0].size > 1 && !addsField) groups.set(name, only[0]);
  }
  return { nodes, groups };
}
