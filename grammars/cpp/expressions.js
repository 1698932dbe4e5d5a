/** C++'s expressions. */
const { PREC } = require("tree-sitter-c/grammar");
const { ASSIGNMENTS, commaSep, parenthesized, words } = require("../c/helpers.js");
const c = require("../c/rules.js");
const { angled } = require("./marks.js");

/** Each operator's other spelling. */
const SPELLINGS = {
  "||": "or",
  "&&": "and",
  "|": "bitor",
  "^": "xor",
  "&": "bitand",
  "!=": "not_eq",
  "!": "not",
  "~": "compl",
  "&=": "and_eq",
  "|=": "or_eq",
  "^=": "xor_eq",
};
const operators = (text) =>
  field(
    "operator",
    choice(
      ...text
        .split(" ")
        .flatMap((symbol) => (symbol in SPELLINGS ? [symbol, alias(SPELLINGS[symbol], symbol)] : [symbol])),
    ),
  );

const LEVELS = [
  ...[
    [PREC.LOGICAL_OR, "||"],
    [PREC.LOGICAL_AND, "&&"],
    [PREC.INCLUSIVE_OR, "|"],
    [PREC.EXCLUSIVE_OR, "^"],
  ],
  ...[
    [PREC.BITWISE_AND, "&"],
    [PREC.EQUAL, "== !="],
    [PREC.RELATIONAL, "< <= > >="],
    [PREC.RELATIONAL + 1, "<=>"],
    [PREC.SHIFT, "<< >>"],
  ],
  ...[
    [PREC.ADD, "+ -"],
    [PREC.MULTIPLY, "* / %"],
    [PREC.CAST, ".* ->*"],
  ],
];

const SUFFIX = /(_\w*|sv?)?/;

module.exports = {
  char_literal: () => /(u8|[uUL])?'([^'\\\n]|\\.)*'(_\w*)?/,
  string_literal: () =>
    token(
      seq(
        /(u8|[uUL])?/,
        choice(
          /"([^"\\\n]|\\.)*"/,
          /R"\(([^)]|\)+[^)"])*\)+"/,
          /R"\w+\(([^)]|\)(\w*\))*(\w*[^)"\w]|"))*\)(\w*\))*\w+"/,
        ),
        SUFFIX,
      ),
    ),

  expression: ($) =>
    choice(
      c.expression($),
      ...[$.this, $.keyword_literal, $.ellipsis, $.construct_expression, $.named_cast, $.lambda_expression],
      ...[$.new_expression, $.delete_expression, $.throw_expression, $.pack_size, $.keyword_operation],
      $.requires_expression,
    ),

  keyword_literal: () => words("true false nullptr __null"),

  /** A fold is read as an ordinary operation with this as an operand. */
  ellipsis: () => prec(-1, "..."),
  pack_expansion: ($) => seq($._initializer, "..."),
  pack_size: ($) => seq(/sizeof\s*\.\.\./, parenthesized($.identifier)),
  _argument: ($) => choice($._initializer, $.pack_expansion),
  argument_list: ($) => parenthesized(commaSep($._argument)),
  initializer_list: ($) => seq("{", commaSep(choice($._argument, $.initializer_pair)), optional(","), "}"),
  initializer_pair: ($) =>
    seq(
      field("designator", $.field_designator),
      choice(seq("=", field("value", $._initializer)), field("value", $.initializer_list)),
    ),

  call_expression: ($) =>
    prec(
      PREC.CALL,
      seq(field("function", choice($.expression, $.conversion_name)), field("arguments", $.argument_list)),
    ),

  construct_expression: ($) =>
    choice(
      prec.dynamic(
        -3,
        seq(field("type", $._simple_type), field("arguments", choice($.argument_list, $.initializer_list))),
      ),
      seq(field("type", $._name), field("arguments", $.initializer_list)),
    ),
  _simple_type: ($) => choice($.primitive_type, $.decltype, $.typename_specifier, $.type_trait),

  named_cast: ($) =>
    seq(
      words("static_cast dynamic_cast const_cast reinterpret_cast"),
      angled($.type_descriptor),
      parenthesized($._any_expression),
    ),

  cast_expression: ($) =>
    prec.left(PREC.CAST, seq(choice("(", /\x01/), field("type", $.type_descriptor), ")", field("value", $.expression))),
  compound_literal_expression: ($) =>
    seq(parenthesized(field("type", $.type_descriptor)), field("value", $.initializer_list)),

  field_expression: ($) =>
    prec(
      PREC.FIELD,
      seq(
        field("argument", $.expression),
        field("operator", choice(".", "->")),
        optional("template"),
        field("field", $._member_name),
      ),
    ),
  _member_name: ($) => choice($._name, $.operator_name, $.destructor_name, $.conversion_name),

  subscript_expression: ($) =>
    prec(PREC.SUBSCRIPT, seq($.expression, "[", choice($._any_expression, $.initializer_list), "]")),

  unary_expression: ($) =>
    prec.right(
      PREC.UNARY,
      seq(operators("! ~ - + * & __real__ __real __imag__ __imag"), field("argument", $.expression)),
    ),

  binary_expression: ($) =>
    choice(
      ...LEVELS.map(([level, symbols]) =>
        prec.left(level, seq(field("left", $.expression), operators(symbols), field("right", $.expression))),
      ),
    ),

  conditional_expression: ($) =>
    prec.right(PREC.ASSIGNMENT, seq($.expression, "?", optional($._any_expression), ":", $.expression)),

  assignment_expression: ($) =>
    prec.right(
      PREC.ASSIGNMENT,
      seq(field("left", $.expression), operators(ASSIGNMENTS.join(" ")), field("right", $._initializer)),
    ),

  sizeof_expression: ($) =>
    prec(
      PREC.SIZEOF,
      seq(
        field("operator", choice("sizeof", "alignof", "_Alignof", "__alignof__", "__alignof")),
        choice(field("operand", $.expression), parenthesized(field("operand", $.type_descriptor))),
      ),
    ),

  keyword_operation: ($) => seq(field("operator", choice("noexcept", "typeid")), $._type_or_expression),
  throw_expression: ($) => prec.right(PREC.ASSIGNMENT, seq("throw", optional($.expression))),

  new_expression: ($) =>
    prec.right(
      PREC.CALL + 3,
      seq(
        optional(field("global", "::")),
        "new",
        optional(field("placement", $._declared_arguments)),
        choice(
          seq(field("type", alias($._bare_type, $.type_descriptor)), optional($._new_bounds)),
          parenthesized(field("type", $.type_descriptor)),
        ),
        optional(field("arguments", choice($.argument_list, $.initializer_list))),
      ),
    ),

  _new_bounds: ($) =>
    prec.right(
      PREC.CALL + 3,
      seq("[", choice(seq(field("length", $.expression), "]"), field("length", "]")), optional($._new_bounds)),
    ),

  delete_expression: ($) =>
    prec.right(
      PREC.UNARY,
      seq(optional(field("global", "::")), "delete", optional(/\[\s*\]/), field("argument", $.expression)),
    ),

  lambda_expression: ($) =>
    seq(
      "[",
      commaSep(choice($.lambda_default_capture, $.capture)),
      "]",
      optional(seq(field("template", $.template_parameter_list), optional($.requires_clause))),
      repeat($.attribute_specifier),
      optional(field("declarator", alias($._lambda_declarator, $.function_declarator))),
      field("body", $._body),
    ),

  _lambda_declarator: ($) =>
    seq(
      field("parameters", $.parameter_list),
      repeat(choice($.storage_class_specifier, $.noexcept, $.attribute_specifier)),
      optional($.trailing_return_type),
      optional($.requires_clause),
    ),

  capture: ($) =>
    choice(
      seq(optional(field("operator", "*")), field("name", $.this)),
      seq(
        optional(field("operator", "&")),
        optional(field("pack", "...")),
        field("name", $.identifier),
        optional(
          choice(
            field("pack", "..."),
            seq("=", field("value", $._initializer)),
            field("arguments", choice($.argument_list, $.initializer_list)),
          ),
        ),
      ),
    ),

  trait_expression: ($) => seq($.trait_name, parenthesized(commaSep($._template_argument))),
  trait_name: () => /\x0e\w*/,

  requires_expression: ($) =>
    seq("requires", optional(field("parameters", $.parameter_list)), "{", repeat($._requirement), "}"),
  _requirement: ($) =>
    seq(choice($.simple_requirement, $.type_requirement, $.compound_requirement, $.nested_requirement), ";"),
  simple_requirement: ($) => $._any_expression,
  type_requirement: ($) => seq("typename", $._name),
  compound_requirement: ($) =>
    seq(
      "{",
      field("value", $._any_expression),
      "}",
      optional(field("noexcept", "noexcept")),
      optional(seq("->", field("constraint", $._name))),
    ),
  nested_requirement: ($) => seq(alias(/\x16equires/, "requires"), $.expression),
};
