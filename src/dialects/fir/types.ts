/** The FIR dialect's types. */
import {
  defineType,
  withoutParameters,
  wrappingType,
  type Type,
  type TypeKind,
  type TypeSpec,
} from "../../ir/entity.ts";
import type { EntityPrinter, Parser } from "../../ir/syntax.ts";
import { DYNAMIC, printShape } from "../../ir/types.ts";

/** The syntax `<4>`: a kind or a rank. */
const numbered: TypeSpec<number> = {
  print: (number) => `<${number}>`,
  parse: (parser) => parser.between("<", ">", () => Number(parser.integer())),
};

/** What an address points to or a descriptor describes. */
export interface Wrapped {
  readonly element: Type;
  readonly volatile?: true;
}

const wrapped: TypeSpec<Wrapped> = {
  print: ({ element, volatile }, printer) => `<${printer.type(element)}${volatile ? ", volatile" : ""}>`,
  parse: (parser) =>
    parser.between("<", ">", () => {
      const element = parser.type();
      if (!parser.accept(",")) return { element };
      parser.expect("volatile");
      return { element, volatile: true };
    }),
};

const address: TypeSpec<Wrapped> = { ...wrapped, pointee: ({ element }) => element };

export const ReferenceType = defineType("fir.ref", { ...address, summary: "The address of a variable." });
export const PointerType = defineType("fir.ptr", { ...address, summary: "The address of a pointer's target." });
export const HeapType = defineType("fir.heap", { ...address, summary: "The address of allocated memory." });
export const LLVMPointerType = defineType("fir.llvm_ptr", { ...address, summary: "The address of an address." });

export const BoxType = defineType("fir.box", { ...wrapped, mappable: true, summary: "A descriptor." });
export const ClassType = defineType("fir.class", {
  ...wrapped,
  mappable: true,
  summary: "The descriptor of a polymorphic entity.",
});
export const BoxCharType = defineType("fir.boxchar", { ...numbered, summary: "A string's address and length." });
export const BoxProcType = defineType("fir.boxproc", {
  ...wrappingType,
  summary: "A procedure, with its host's frame.",
});

export const LogicalType = defineType("fir.logical", numbered);
export const ShapeType = defineType("fir.shape", { ...numbered, summary: "Extents." });
export const ShapeShiftType = defineType("fir.shapeshift", { ...numbered, summary: "Lower bounds and extents." });
export const ShiftType = defineType("fir.shift", { ...numbered, summary: "Lower bounds." });
export const SliceType = defineType("fir.slice", { ...numbered, summary: "The triplets of a section." });
export const TypeDescType = defineType("fir.tdesc", { ...wrappingType, summary: "A derived type's description." });
export const FieldType = defineType("fir.field", withoutParameters);
export const LenType = defineType("fir.len", withoutParameters);
export const DummyScopeType = defineType("fir.dscope", withoutParameters);

/** The length is `DYNAMIC` if it is known only when the program runs. */
export const CharacterType = defineType<{ kind: number; length: number }>("fir.char", {
  print: ({ kind, length }) => (length === 1 ? `<${kind}>` : `<${kind},${length === DYNAMIC ? "?" : length}>`),
  parse: (parser) =>
    parser.between("<", ">", () => {
      const kind = Number(parser.integer());
      if (!parser.accept(",")) return { kind, length: 1 };
      return { kind, length: parser.accept("?") ? DYNAMIC : Number(parser.integer()) };
    }),
});

export const SequenceType = defineType<{ shape: readonly number[] | undefined; element: Type }>("fir.array", {
  summary: "An array in column-major order. One of assumed rank has no shape.",
  print: ({ shape, element }, printer) => `<${shape ? printShape(shape) : "*:"}${printer.type(element)}>`,
  parse: (parser) =>
    parser.between("<", ">", () => ({
      shape: parser.match(/\*\s*:/y) ? undefined : parser.shape(),
      element: parser.type(),
    })),
});

export interface Member {
  readonly name: string;
  readonly type: Type;
}

/**
 * The parameters of a record. Its creator keeps the type and may fill in `members` later, since they can refer to it.
 */
export interface RecordLayout {
  readonly name: string;
  members: readonly Member[];
  lengthParameters?: readonly Member[];
  packed?: boolean;
}

function printMembers(open: string, members: readonly Member[], close: string, printer: EntityPrinter): string {
  if (members.length === 0) return "";
  return open + members.map(({ name, type }) => `${name}:${printer.type(type)}`).join(",") + close;
}

function parseMembers(open: string, close: string, parser: Parser): Member[] {
  return parser.delimited(open, close, () => {
    const name = parser.keyword();
    parser.expect(":");
    return { name, type: parser.type() };
  });
}

export const RecordType: TypeKind<RecordLayout> = defineType<RecordLayout>("fir.type", {
  summary: "A derived type.",
  alias: ({ name, members }) => (members.length > 0 ? name : undefined),
  printReference: ({ name }) => `<${name}>`,
  print({ name, members, lengthParameters = [], packed }, printer) {
    const lengths = printMembers("(", lengthParameters, ")", printer);
    return `<${name}${lengths}${printMembers(packed ? "<{" : "{", members, packed ? "}>" : "}", printer)}>`;
  },
  parse: (parser) =>
    parser.between("<", ">", () => {
      const name = parser.keyword();
      const readBody = (layout: RecordLayout): void => {
        if (parser.at("(")) layout.lengthParameters = parseMembers("(", ")", parser);
        layout.packed = parser.accept("<");
        if (parser.at("{")) layout.members = parseMembers("{", "}", parser);
        if (layout.packed) parser.expect(">");
      };
      return parser.namedType(RecordType, name, { name, members: [] }, parser.at(">") ? undefined : readBody);
    }),
});
