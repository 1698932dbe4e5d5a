/**
 * Fortran 2018, as `src/fortran/source` leaves it: one statement on each line, in lower case, without comments.
 *
 * The tree is a flat list of labels, construct names and statements; `src/fortran/syntax` nests them. No keyword is
 * reserved and blanks may be missing, so a hint byte comes before each statement that starts with a name. Elsewhere only
 * keywords can start a statement, which lets the lexer split `doubleprecisionx`.
 *
 * Whatever looks like an argument list is parsed as one, and the semantics say which arguments make sense where.
 */

const hint = { assignment: "\x01", action: "\x02", constructName: "\x03", subprogram: "\x04", module: "\x05" };
/** Put before a directive's operand. */
const OPERAND = "\x06";

const NAME = /[A-Za-z_][A-Za-z0-9_$]*/;
const KIND = /_[A-Za-z0-9_$]+/;
const EXPONENT = /[edq][+-]?\d+/;
const QUOTED = choice(/'([^'\n]|'')*'/, /"([^"\n]|"")*"/);

const anyOf = (rules) => (rules.length === 1 ? rules[0] : choice(...rules));
const list = (item) => seq(item, repeat(seq(",", item)));
/** Keywords, with or without blanks between them. */
const words = (text) => new RegExp(text.replace("(", "\\(").replaceAll(" ", " *"));
const keyword = ($, ...texts) => field("keyword", alias(token(anyOf(texts.map(words))), $.keyword));
const maybe = (name, rule) => optional(field(name, rule));
const each = (name, rule) => list(field(name, rule));

const binaryOperators = [
  [prec.right, 10, ["**"]],
  [prec.left, 8, ["*", "/"]],
  [prec.left, 7, ["+", "-"]],
  [prec.left, 6, ["//"]],
  [prec.left, 5, ["==", "/=", "<>", "<", "<=", ">", ">=", ".eq.", ".ne.", ".lt.", ".le.", ".gt.", ".ge."]],
  [prec.left, 3, [".and."]],
  [prec.left, 2, [".or."]],
  [prec.left, 1, [".eqv.", ".neqv.", ".xor."]],
];

// prettier-ignore
const attributeKeywords = [
  "allocatable", "asynchronous", "codimension", "contiguous", "dimension", "external", "intrinsic", "optional", "pointer",
  "private", "protected", "public", "save", "target", "value", "volatile", "automatic", "static",
];

// prettier-ignore
const endKeywords = [
  "associate", "block", "block data", "critical", "do", "enum", "forall", "function", "if", "interface", "module",
  "procedure", "program", "select", "submodule", "subroutine", "team", "type", "where",
];

const imageControl = ["sync all", "sync images", "sync memory", "sync team", "event post", "event wait", "form team"];

const units = {
  program: ($) => seq("program", field("name", $.name)),
  module: ($) => seq("module", field("name", $.name)),
  submodule: ($) =>
    seq(
      "submodule",
      "(",
      field("ancestor", $.name),
      optional(seq(":", field("parent", $.name))),
      ")",
      field("name", $.name),
    ),
  block_data: ($) => seq(words("block data"), maybe("name", $.name)),
  subprogram: ($) =>
    seq(
      repeat(choice(field("prefix", $.prefix), field("type", $.type_spec))),
      keyword($, "function", "subroutine"),
      $._procedure_heading,
    ),
  prefix: () => choice("elemental", "impure", "module", "non_recursive", "pure", "recursive"),
  entry: ($) => seq("entry", $._procedure_heading),
  _procedure_heading: ($) =>
    seq(field("name", $.name), maybe("dummies", $.arguments), repeat(field("suffix", $.attribute))),
  contains: () => "contains",
  end: ($) =>
    seq("end", optional(seq(keyword($, ...endKeywords), optional($.arguments), maybe("name", $._generic_name)))),
};

const specifications = {
  use: ($) =>
    seq(
      "use",
      optional(seq(optional(seq(",", field("nature", $.name))), "::")),
      field("name", $.name),
      optional(seq(",", choice(seq(field("only", $.only), optional($._use_items)), $._use_items))),
    ),
  only: () => words("only :"),
  _use_items: ($) => each("item", choice($._generic_name, $.rename)),
  rename: ($) => seq($._generic_name, "=>", $._generic_name),
  import: ($) =>
    seq(
      "import",
      optional(seq(",", field("extent", $.name))),
      optional(choice("::", ":")),
      optional(each("item", $.name)),
    ),

  implicit_none: ($) => seq(words("implicit none"), optional($.arguments)),
  implicit: ($) => seq("implicit", list($.implicit_rule)),
  // With no kind, the letters are read as the type's arguments.
  implicit_rule: ($) => seq(field("type", $.type_spec), maybe("letters", $.arguments)),

  type_spec: ($) =>
    prec.right(
      choice(
        seq(
          keyword(
            $,
            "integer",
            "real",
            "complex",
            "logical",
            "character",
            "double precision",
            "double complex",
            "byte",
          ),
          optional(choice(field("arguments", $.arguments), $._length)),
        ),
        seq(choice(keyword($, "class"), field("keyword", "type")), field("arguments", $.arguments)),
      ),
    ),
  _length: ($) => seq("*", field("length", choice($.digits, $.arguments))),

  // `character*8, a` has attributes and no entities.
  declaration: ($) => seq(field("type", $.type_spec), $._declared),
  _declared: ($) => choice(seq(repeat($._attribute), "::", $._entities), repeat1($._attribute), $._entities),
  _attribute: ($) => seq(",", field("attribute", $.attribute)),
  _entities: ($) => each("entity", $.entity),
  attribute: ($) => seq(field("name", $.name), maybe("arguments", $.arguments), maybe("cobounds", $.cosubscripts)),
  entity: ($) =>
    seq(
      field("name", $.name),
      maybe("arguments", $.arguments),
      maybe("cobounds", $.cosubscripts),
      optional(seq($._length, maybe("arguments", $.arguments))),
      optional(
        choice(
          seq("=", field("initial", $._expression)),
          seq("=>", field("target", $._expression)),
          field("values", $.data_values),
        ),
      ),
    ),

  attribute_statement: ($) =>
    seq(
      choice(keyword($, ...attributeKeywords), seq(keyword($, "intent", "bind"), field("arguments", $.arguments))),
      optional("::"),
      optional(each("entity", choice($.entity, $.group_name, $.generic_spec, $.parenthesized))),
    ),
  parameter: ($) => seq("parameter", choice($.arguments, each("bare", $.named))),
  equivalence: ($) => seq("equivalence", list($.arguments)),
  group: ($) =>
    seq(
      keyword($, "common", "namelist"),
      optional($.group_name),
      $.attribute,
      repeat(seq(choice(",", seq(optional(","), $.group_name)), $.attribute)),
    ),
  group_name: ($) => seq("/", optional($.name), "/"),

  data: ($) => seq("data", $.data_set, repeat(seq(optional(","), $.data_set))),
  data_set: ($) => seq(each("object", choice($._designator, $.parenthesized)), field("values", $.data_values)),
  data_values: ($) => seq("/", list(choice($._data_value, $.repeated)), "/"),
  repeated: ($) => seq($._primary, "*", $._data_value),
  _data_value: ($) => choice($._primary, alias($.signed_value, $.unary)),
  signed_value: ($) => seq(field("operator", choice("+", "-")), $._primary),

  derived_type: ($) =>
    seq("type", optional(seq(repeat($._attribute), "::")), field("name", $.name), maybe("parameters", $.arguments)),
  sequence: () => "sequence",
  procedure: ($) => seq("procedure", maybe("interface", $.arguments), $._declared),
  module_procedure: ($) => seq(words("module procedure"), optional("::"), $._entities),
  generic: ($) =>
    seq("generic", optional($._attribute), "::", field("name", $._generic_name), "=>", each("specific", $.name)),
  final: ($) => seq("final", optional("::"), list($.name)),
  interface: ($) => seq(keyword($, "interface", "abstract interface"), maybe("name", $._generic_name)),
  _generic_name: ($) => choice($.name, $.generic_spec),
  generic_spec: () => /(operator|assignment|read|write) *\([^()\n]*\)/,
  enum: ($) => seq("enum", ",", $.attribute),
  enumerator: ($) => seq("enumerator", optional("::"), $._entities),
  format: () => /format *\([^\n]*/,
  directive: () => /![^\n]*/,
};

const constructs = {
  if_then: ($) => seq("if", "(", $._expression, ")", "then"),
  else_if: ($) => seq(words("else if ("), $._expression, ")", "then", maybe("name", $.name)),
  else: ($) => seq("else", maybe("name", $.name)),
  do: ($) => seq($._do, optional(seq(optional(","), field("variable", $.name), "=", each("limit", $._expression)))),
  do_while: ($) => seq($._do, optional(","), words("while ("), field("condition", $._expression), ")"),
  do_concurrent: ($) =>
    seq(
      $._do,
      optional(","),
      "concurrent",
      field("header", $.typed_arguments),
      repeat(field("locality", choice($.attribute, $.reduce))),
    ),
  _do: ($) => seq("do", maybe("label", $.digits)),
  reduce: ($) =>
    seq(words("reduce ("), field("operator", alias(/[^:\n ]+/, $.keyword)), ":", each("item", $.name), ")"),
  select: ($) => seq(keyword($, "select case", "select type", "select rank"), field("arguments", $.arguments)),
  case: ($) =>
    seq(
      choice(
        seq(keyword($, "case", "rank", "class is"), field("arguments", $.arguments)),
        keyword($, "case default", "rank default", "class default"),
      ),
      maybe("name", $.name),
    ),
  type_is: ($) => seq(words("type is ("), field("type", $._expression), ")", maybe("name", $.name)),
  associate: ($) => seq("associate", $.arguments),
  block: () => "block",
  where: ($) => seq("where", "(", $._expression, ")"),
  else_where: ($) =>
    seq(words("else where"), optional(seq("(", field("mask", $._expression), ")")), maybe("name", $.name)),
  forall: ($) => seq("forall", $.typed_arguments),
  image_construct: ($) =>
    choice(seq(keyword($, "critical"), optional($.arguments)), seq(keyword($, "change team"), /\([^\n]*/)),
};

const actions = {
  assignment: ($) => seq($._designator, "=", $._expression),
  pointer_assignment: ($) => seq($._designator, "=>", $._expression),
  _assignment: ($) => choice($.assignment, $.pointer_assignment),
  // The `action` hint stands for the closing parenthesis before an assignment.
  if_statement: ($) => seq("if", "(", $._expression, choice(seq(hint.action, $._assignment), seq(")", $._action))),
  arithmetic_if: ($) => seq("if", "(", $._expression, ")", list($.digits)),
  where_statement: ($) => seq("where", "(", $._expression, hint.action, $._assignment),
  forall_statement: ($) => seq("forall", alias($.forall_header, $.typed_arguments), $._assignment),
  forall_header: ($) => seq("(", $._typed_list, hint.action),
  call: ($) => seq("call", $._designator),
  continue: () => "continue",
  jump: ($) => seq(keyword($, "cycle", "exit"), maybe("name", $.name)),
  goto: ($) => seq(words("go to"), $.digits),
  computed_goto: ($) => seq(words("go to"), $._labels, optional(","), field("selector", $._expression)),
  assigned_goto: ($) => seq(words("go to"), field("selector", $.name), optional(seq(optional(","), $._labels))),
  _labels: ($) => seq("(", each("label", $.digits), ")"),
  assign: ($) => seq("assign", $.digits, "to", $.name),
  return: ($) => seq("return", optional($._expression)),
  stop: ($) =>
    seq(
      keyword($, "stop", "error stop", "pause"),
      maybe("code", $._expression),
      optional(seq(",", field("quiet", $.named))),
    ),
  allocation: ($) => seq(keyword($, "allocate", "deallocate", "nullify"), field("arguments", $.typed_arguments)),
  io: ($) =>
    choice(
      seq(keyword($, "write", "open", "close", "inquire", "wait", "encode", "decode"), $._controls),
      seq(
        field("keyword", "read"),
        choice($._controls, seq(field("format", choice($.star, $.integer, $._designator)), $._items)),
      ),
      seq(field("keyword", "read"), field("format", choice($.star, $.integer, $._designator))),
      seq(keyword($, "print", "accept"), field("format", choice($.star, $._expression)), optional($._items)),
      // A name after `type` starts the definition of a type.
      seq(field("keyword", "type"), field("format", choice($.star, $.integer, $.string)), optional($._items)),
      seq(keyword($, "rewind", "backspace", "end file", "flush"), field("unit", $._expression)),
    ),
  _controls: ($) => seq(field("controls", $.arguments), optional(seq(optional(","), each("item", $._expression)))),
  _items: ($) => seq(",", each("item", $._expression)),
  image_control: ($) => seq(keyword($, ...imageControl, "lock", "unlock", "fail image"), optional($.arguments)),
};

const expressions = {
  _expression: ($) => choice($._primary, $.unary, $.binary),
  _primary: ($) => choice($._designator, $.integer, $.real, $.logical, $.boz, $.parenthesized, $.array),
  _designator: ($) =>
    choice($.name, $.string, $.reference, $.member, $.coindexed, alias(/double +(precision|complex)|in +out/, $.name)),
  reference: ($) => seq($._designator, $.arguments),
  member: ($) => seq($._designator, "%", $.name),
  coindexed: ($) => seq($._designator, $.cosubscripts),

  unary: ($) =>
    choice(
      prec.left(7, seq(field("operator", choice("+", "-")), $._expression)),
      prec(4, seq(field("operator", ".not."), $._expression)),
      prec(11, seq(field("operator", $.defined_operator), $._expression)),
    ),
  // The extension `a ** -b * c` means `(a ** (-b)) * c`.
  signed_operand: ($) => prec(9, seq(field("operator", choice("+", "-")), $._expression)),
  binary: ($) =>
    choice(
      ...binaryOperators.map(([associate, level, operators]) => {
        const right = level > 7 ? choice($._expression, alias($.signed_operand, $.unary)) : $._expression;
        return associate(level, seq($._expression, field("operator", anyOf(operators)), right));
      }),
      prec.left(0, seq($._expression, field("operator", $.defined_operator), $._expression)),
    ),

  arguments: ($) => seq("(", optional(list($._argument)), ")"),
  cosubscripts: ($) => seq("[", list($._argument), "]"),
  typed_arguments: ($) => seq("(", $._typed_list, ")"),
  _typed_list: ($) => seq(optional($._type_prefix), list(choice($._expression, $.named))),
  _type_prefix: ($) => seq(field("type", $._expression), "::"),
  _argument: ($) => choice($._expression, $.named, $.range, $.star, $.any_rank, $.return_label, $.passing),
  named: ($) => seq($.name, choice("=", "=>"), choice($._expression, $.range, $.star)),
  range: ($) =>
    seq(
      maybe("lower", $._expression),
      ":",
      maybe("upper", choice($._expression, $.star)),
      optional(seq(":", field("stride", $._expression))),
    ),
  star: () => "*",
  any_rank: () => "..",
  return_label: ($) => seq(choice("*", "&"), $.digits),
  passing: ($) => seq("%", $.name, "(", $._expression, ")"),
  /** One expression, the two parts of a complex number, or an implied `do`. */
  parenthesized: ($) => seq("(", list(choice($._expression, seq(optional($._type_prefix), $.named))), ")"),
  array: ($) => choice(seq("(/", optional($._array_items), "/)"), seq("[", optional($._array_items), "]")),
  _array_items: ($) => choice(seq($._type_prefix, optional(list($._expression))), list($._expression)),

  integer: () => token(seq(/\d+/, optional(KIND))),
  // A final point is a token of its own, so that `1.eq.2` holds no real number.
  real: ($) =>
    choice(
      token(seq(choice(seq(/\d*\.\d+/, optional(EXPONENT)), seq(/\d+\.?/, EXPONENT)), optional(KIND))),
      token(seq(/\d+\./, KIND)),
      seq(alias($.integer, "digits"), token.immediate(".")),
    ),
  logical: () => token(seq(choice(".true.", ".false."), optional(KIND))),
  /** The prefix `h` marks a Hollerith constant. */
  string: () => token(seq(optional(choice(/[a-z0-9_]+_/, "h")), QUOTED)),
  boz: () => token(choice(seq(/[bozx]/, QUOTED), seq(QUOTED, /[bozx]/))),
  defined_operator: () => /\.[a-z_]+\./,
  digits: () => /\d+/,
  name: () => NAME,
};

// prettier-ignore
const actionKinds = [
  "arithmetic_if", "where_statement", "forall_statement", "call", "continue", "jump", "goto", "computed_goto",
  "assigned_goto", "assign", "return", "stop", "allocation", "io", "image_control",
];

// prettier-ignore
const statementKinds = [
  "program", "submodule", "block_data", "entry", "contains", "end", "use", "import", "implicit_none", "implicit",
  "declaration", "attribute_statement", "parameter", "equivalence", "group", "data", "derived_type", "sequence",
  "procedure", "module_procedure", "generic", "final", "interface", "enum", "enumerator", "format", "directive",
  "if_statement", "if_then", "else_if", "else", "do", "do_while", "do_concurrent", "select", "case", "type_is",
  "associate", "block", "where", "else_where", "forall", "image_construct",
];

module.exports = grammar({
  name: "fortran",
  extras: () => [/ /],
  inline: ($) => [
    $._expression,
    $._primary,
    $._designator,
    $._argument,
    $._statement,
    $._action,
    $._assignment,
    $._line,
  ],
  rules: {
    source: ($) => choice(repeat($._line), seq(OPERAND, $._expression)),
    _line: ($) => seq(optional(alias($.digits, $.label)), optional($.construct_name), optional($._statement), "\n"),
    construct_name: ($) => seq(hint.constructName, $.name, ":"),
    _statement: ($) =>
      choice(
        seq(hint.assignment, $._assignment),
        seq(hint.subprogram, $.subprogram),
        seq(hint.module, $.module),
        $._action,
        ...statementKinds.map((kind) => $[kind]),
      ),
    _action: ($) => choice(...actionKinds.map((kind) => $[kind])),
    ...units,
    ...specifications,
    ...constructs,
    ...actions,
    ...expressions,
  },
});
