/** The attributes of type-based alias analysis. An access's `tbaa` is an array of tags. */
import { defineAttribute, type Attribute, type AttributeKind } from "../../ir/entity.ts";
import { quote } from "../../ir/literals.ts";
import { closed, keyed } from "../syntax.ts";

export const TbaaRootAttr = defineAttribute<string>("llvm.tbaa_root", {
  alias: () => "tbaa_root",
  print: (id) => `<id = ${quote(id)}>`,
  parse: (parser) =>
    closed(
      parser,
      keyed(parser, "<", "id", () => parser.string()),
    ),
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
      const member = (): Member =>
        closed(parser, [parser.between("<", ",", () => parser.attribute()), Number(parser.integer())]);
      const id = keyed(parser, "<", "id", () => parser.string());
      return closed(parser, { id, members: keyed(parser, ",", "members", () => parser.delimited("{", "}", member)) });
    },
  },
);

export const TbaaTagAttr = defineAttribute<{ base: Attribute; access: Attribute; offset: number }>("llvm.tbaa_tag", {
  alias: ({ access }) => `tbaa_${access.as(TbaaTypeAttr)?.id ?? "tag"}`,
  print: ({ base, access, offset }, printer) =>
    `<base_type = ${printer.attribute(base)}, access_type = ${printer.attribute(access)}, offset = ${offset}>`,
  parse: (parser) =>
    closed(parser, {
      base: keyed(parser, "<", "base_type", () => parser.attribute()),
      access: keyed(parser, ",", "access_type", () => parser.attribute()),
      offset: keyed(parser, ",", "offset", () => Number(parser.integer())),
    }),
});
