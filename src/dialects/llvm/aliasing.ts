/** The attributes of type-based alias analysis. An access's `tbaa` is an array of tags. */
import { defineAttribute, type Attribute, type AttributeKind } from "../../ir/entity.ts";
import { quote } from "../../ir/literals.ts";
import type { Parser } from "../../ir/syntax.ts";

/** Reads `before key =`. */
function expectKey(parser: Parser, before: string, key: string): void {
  for (const token of [before, key, "="]) parser.expect(token);
}

function closed<T>(parser: Parser, params: T): T {
  parser.expect(">");
  return params;
}

export const TbaaRootAttr = defineAttribute<string>("llvm.tbaa_root", {
  alias: () => "tbaa_root",
  print: (id) => `<id = ${quote(id)}>`,
  parse(parser) {
    expectKey(parser, "<", "id");
    return closed(parser, parser.string());
  },
});

type Member = readonly [type: Attribute, offset: number];

export const TbaaTypeAttr: AttributeKind<{ id: string; members: readonly Member[] }> = defineAttribute(
  "llvm.tbaa_type_desc",
  {
    alias: ({ id }) => `tbaa_type_${id}`,
    print({ id, members }, printer) {
      const list = members.map(([type, offset]) => `<${printer.attribute(type)}, ${offset}>`);
      return `<id = ${quote(id)}, members = {${list.join(", ")}}>`;
    },
    parse(parser) {
      expectKey(parser, "<", "id");
      const id = parser.string();
      expectKey(parser, ",", "members");
      const members = parser.delimited("{", "}", (): Member => {
        const type = parser.between("<", ",", () => parser.attribute());
        return closed(parser, [type, Number(parser.integer())]);
      });
      return closed(parser, { id, members });
    },
  },
);

export const TbaaTagAttr = defineAttribute<{ base: Attribute; access: Attribute; offset: number }>("llvm.tbaa_tag", {
  alias: ({ access }) => `tbaa_${access.as(TbaaTypeAttr)?.id ?? "tag"}`,
  print: ({ base, access, offset }, printer) =>
    `<base_type = ${printer.attribute(base)}, access_type = ${printer.attribute(access)}, offset = ${offset}>`,
  parse(parser) {
    expectKey(parser, "<", "base_type");
    const base = parser.attribute();
    expectKey(parser, ",", "access_type");
    const access = parser.attribute();
    expectKey(parser, ",", "offset");
    return closed(parser, { base, access, offset: Number(parser.integer()) });
  },
});
