/** The attributes that hold hints for a loop, such as `#llvm.loop_annotation<unroll = <full = true>>`. No pass reads them. */
import { defineAttribute, type Attribute, type AttributeKind } from "../../ir/entity.ts";
import type { Parser } from "../../ir/syntax.ts";

/** The value of most keys is one attribute, and that of `parallelAccesses` is a list. */
type Hints = readonly (readonly [key: string, values: readonly Attribute[]])[];

const transformations = ["vectorize", "interleave", "unroll", "licm", "distribute", "pipeline", "peeled", "unswitch"];

/** Parses a key's value. A nested group of hints is written without the name of its attribute. */
function parseValue(parser: Parser, key: string): Attribute {
  if (!parser.at("<")) return parser.attribute();
  const kind = key.startsWith("followup") ? loopHints.annotation : loopHints[key];
  return kind ? kind.get(parseHints(parser)) : parser.fail(`'${key}' is not a group of loop hints`);
}

function parseHints(parser: Parser): Hints {
  return parser.delimited("<", ">", () => {
    const key = parser.keyword();
    parser.expect("=");
    const values = [parseValue(parser, key)];
    while (parser.match(/,(?=\s*#)/y)) values.push(parser.attribute());
    return [key, values] as const;
  });
}

function defineHints(name: string): AttributeKind<Hints> {
  return defineAttribute<Hints>(`llvm.loop_${name}`, {
    summary: "Hints for LLVM's loop optimizations.",
    alias: () => `loop_${name}`,
    print(hints, printer) {
      const entries = hints.map(
        ([key, values]) => `${key} = ${values.map((each) => printer.attribute(each)).join(", ")}`,
      );
      return `<${entries.join(", ")}>`;
    },
    parse: parseHints,
  });
}

/** The attributes for groups of hints, by their keys in an annotation. */
export const loopHints: Readonly<Partial<Record<string, AttributeKind<Hints>>>> = {
  ...Object.fromEntries(transformations.map((name) => [name, defineHints(name)])),
  unrollAndJam: defineHints("unroll_and_jam"),
  annotation: defineHints("annotation"),
};
