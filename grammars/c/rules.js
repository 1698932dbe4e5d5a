/** The rules that replace or add to tree-sitter-c's. The C++ grammar starts from these too. */
const { PREC } = require("tree-sitter-c/grammar");
const { ASSIGNMENTS, commaSep, commaSep1, parenthesized, words } = require("./helpers.js");

const NAME_REST = /([\w$]|\\[uU])*/;

module.exports = {
  translation_unit: ($) =>
    choice(
      repeat($._top_level_item),
      seq(/\x10/, choice($._any_expression, $.initializer_list)),
      seq(/\x11/, $._block_item),
      seq(/\x12/, $.type_descriptor),
      seq(/\x13/, $._top_level_item),
    ),

  _top_level_item: ($) =>
    choice(
      $.function_definition,
      alias($._old_style_function_definition, $.function_definition),
      $.declaration,
      $.static_assertion,
      $.asm_statement,
      $.pragma,
      ";",
    ),

  _block_item: ($) => choice($.declaration, $.function_definition, $.static_assertion, $._bare_statement, $._marker),

  // Names and literals

  identifier: () => token(seq(/[A-Za-z_$]|\\[uU]/, NAME_REST)),
  _hinted_type: () => token(seq(/\x01/, NAME_REST)),
  _hinted_value: () => token(seq(/\x02/, NAME_REST)),
  _value_name: ($) => choice($.identifier, alias($._hinted_value, $.identifier)),
  _type_name: ($) => choice($.identifier, alias($._hinted_type, $.identifier)),
  _field_identifier: ($) => $.identifier,
  _statement_identifier: ($) => $.identifier,
  _extension: () => "__extension__",

  number_literal: () => /\.?\d([\w.]|[eEpP][+-]|'\w)*/,
  char_literal: () => /(u8|[uUL])?'([^'\\\n]|\\.)*'/,
  string_literal: () => /(u8|[uUL])?"([^"\\\n]|\\.)*"/,
  concatenated_string: ($) => seq($.string_literal, repeat1($.string_literal)),
  _string: ($) => choice($.string_literal, $.concatenated_string),
  pragma: () => /#[^\n]*/,

  // Declarations

  declaration: ($) => seq(choice($._declaration_specifiers, $._modifiers), commaSep($.init_declarator), ";"),

  init_declarator: ($) =>
    seq(
      field("declarator", $._declarator),
      repeat(choice($.attribute_specifier, $.asm_label)),
      optional(seq("=", field("value", $._initializer))),
    ),

  function_definition: ($) =>
    seq($._declaration_specifiers, field("declarator", $._declarator), field("body", $.compound_statement)),

  _old_style_function_definition: ($) => {
    const declarator = field("declarator", choice($.function_declarator, $._old_style_pointer));
    const parameters = field("parameter", alias($._old_style_parameter, $.declaration));
    return seq(
      choice(
        seq($._declaration_specifiers, declarator, repeat1(parameters)),
        seq(optional($._modifiers), declarator, repeat(parameters)),
      ),
      field("body", $.compound_statement),
    );
  },

  _old_style_pointer: ($) => alias($._old_style_pointer_declarator, $.pointer_declarator),
  _old_style_pointer_declarator: ($) =>
    seq($._pointer, field("declarator", choice($.function_declarator, $._old_style_pointer))),

  _old_style_parameter: ($) => {
    const modifier = choice($.storage_class_specifier, $.type_qualifier);
    return seq(choice(seq(repeat(modifier), $._type_specifiers), repeat1(modifier)), commaSep1($.init_declarator), ";");
  },

  static_assertion: ($) =>
    seq(
      "_Static_assert",
      parenthesized(field("condition", $.expression), optional(seq(",", field("message", $._string)))),
      ";",
    ),

  asm_label: ($) => seq($._asm, parenthesized($._string)),
  _asm: () => words("asm __asm __asm__"),

  // Specifiers. A name is one only until a type has been given.

  _declaration_specifiers: ($) => seq(optional($._modifiers), $._type_specifiers),
  _modifiers: ($) => prec.right(repeat1($._modifier)),

  _type_specifiers: ($) =>
    prec.right(
      choice(
        seq(field("type", $._type_name), repeat($._modifier)),
        seq($._type_keyword, repeat(choice($._modifier, $._type_keyword))),
      ),
    ),

  _modifier: ($) => choice($.storage_class_specifier, $._qualifier, $.alignas_specifier, $.complex_specifier),
  _qualifier: ($) => choice($.type_qualifier, alias("_Atomic", $.type_qualifier), $.attribute_specifier),

  _type_keyword: ($) =>
    choice($.primitive_type, $.record_specifier, $.enum_specifier, $.typeof_specifier, $.atomic_specifier),

  storage_class_specifier: () =>
    words(
      "typedef extern static auto register inline __inline __inline__ _Noreturn _Thread_local __thread __constexpr",
    ),
  type_qualifier: () =>
    words("const __const __const__ volatile __volatile __volatile__ restrict __restrict __restrict__"),
  primitive_type: () =>
    words("void char short int long float double signed __signed __signed__ unsigned _Bool __int128 __auto_type"),
  complex_specifier: () => words("_Complex __complex __complex__"),

  _type_or_expression: ($) => parenthesized(field("operand", choice($.type_descriptor, $._any_expression))),
  alignas_specifier: ($) => seq("_Alignas", $._type_or_expression),
  typeof_specifier: ($) => seq(words("typeof __typeof __typeof__ __typeof_unqual__"), $._type_or_expression),
  atomic_specifier: ($) => prec(1, seq("_Atomic", parenthesized($.type_descriptor))),

  attribute_specifier: ($) => {
    const attributes = seq(optional($.attribute), repeat(seq(",", optional($.attribute))));
    return choice(
      seq(words("__attribute__ __attribute"), parenthesized(parenthesized(attributes))),
      seq("[[", attributes, "]", "]"),
    );
  },

  attribute: ($) =>
    seq(optional(seq($.identifier, "::")), field("name", $.identifier), optional(field("arguments", $.argument_list))),

  record_specifier: ($) =>
    prec.right(
      seq(
        field("keyword", choice("struct", "union")),
        repeat($.attribute_specifier),
        choice(field("name", $.identifier), seq(optional(field("name", $.identifier)), field("body", $.member_list))),
      ),
    ),

  member_list: ($) => seq("{", repeat($._member), "}"),
  _member: ($) => choice(alias($.field_declaration, $.declaration), $.static_assertion, $.pragma, ";"),

  field_declaration: ($) =>
    seq($._declaration_specifiers, commaSep(alias($._field_declarator, $.init_declarator)), ";"),

  _field_declarator: ($) => {
    const declarator = field("declarator", $._declarator);
    const width = seq(":", field("width", $.expression));
    return seq(choice(declarator, seq(optional(declarator), width)), repeat($.attribute_specifier));
  },

  enum_specifier: ($) =>
    prec.right(
      seq(
        "enum",
        repeat($.attribute_specifier),
        choice(
          field("name", $.identifier),
          seq(optional(field("name", $.identifier)), optional($._enum_base), field("body", $.enumerator_list)),
        ),
      ),
    ),
  _enum_base: ($) => seq(":", field("underlying", alias($._declaration_specifiers, $.type_descriptor))),

  enumerator_list: ($) => seq("{", commaSep($.enumerator), optional(","), "}"),
  enumerator: ($) =>
    seq(field("name", $.identifier), repeat($.attribute_specifier), optional(seq("=", field("value", $.expression)))),

  // Declarators. An abstract one has the same kinds of node, without the name.

  _declarator: ($) =>
    choice($._value_name, $.pointer_declarator, $.array_declarator, $.function_declarator, $.parenthesized_declarator),

  _abstract_declarator: ($) =>
    choice(
      alias($.abstract_pointer_declarator, $.pointer_declarator),
      alias($.abstract_array_declarator, $.array_declarator),
      alias($.abstract_function_declarator, $.function_declarator),
      alias($.abstract_parenthesized_declarator, $.parenthesized_declarator),
    ),

  _pointer: ($) => prec.right(seq(field("operator", "*"), repeat($._qualifier))),
  _bounds: ($) =>
    seq(
      "[",
      repeat(choice($.type_qualifier, $.storage_class_specifier)),
      optional(field("size", choice($.expression, "*"))),
      "]",
    ),
  _parameters: ($) => field("parameters", $.parameter_list),

  pointer_declarator: ($) => prec.dynamic(1, prec.right(seq($._pointer, field("declarator", $._declarator)))),
  array_declarator: ($) => prec(1, seq(field("declarator", $._declarator), $._bounds)),
  function_declarator: ($) => prec(1, seq(field("declarator", $._declarator), $._parameters)),
  parenthesized_declarator: ($) =>
    prec.dynamic(PREC.PAREN_DECLARATOR, parenthesized(field("declarator", $._declarator))),

  abstract_pointer_declarator: ($) =>
    prec.right(seq($._pointer, optional(field("declarator", $._abstract_declarator)))),
  abstract_array_declarator: ($) => prec(1, seq(optional(field("declarator", $._abstract_declarator)), $._bounds)),
  abstract_function_declarator: ($) =>
    prec(1, seq(optional(field("declarator", $._abstract_declarator)), $._parameters)),
  abstract_parenthesized_declarator: ($) => parenthesized(field("declarator", $._abstract_declarator)),

  parameter_list: ($) => parenthesized(commaSep(choice($.parameter_declaration, $.variadic_parameter))),

  parameter_declaration: ($) =>
    seq(
      $._declaration_specifiers,
      optional(seq(field("declarator", choice($._declarator, $._abstract_declarator)), repeat($.attribute_specifier))),
    ),

  type_descriptor: ($) =>
    prec.dynamic(-2, seq($._declaration_specifiers, optional(field("declarator", $._abstract_declarator)))),

  // Initializers

  _initializer: ($) => choice($.expression, $.initializer_list),
  initializer_list: ($) => seq("{", commaSep(choice($._initializer, $.initializer_pair)), optional(","), "}"),

  initializer_pair: ($) =>
    seq(
      choice(seq(repeat1(field("designator", $._designator)), "="), seq(field("designator", $._field_identifier), ":")),
      field("value", $._initializer),
    ),

  _designator: ($) => choice($.field_designator, $.subscript_designator, $.subscript_range_designator),

  // Statements. In a block, a label or directive is an item of its own, so that a run of them does not nest.

  _bare_statement: ($) =>
    choice(
      ...[$.compound_statement, $.expression_statement, $.if_statement, $.switch_statement],
      ...[$.do_statement, $.while_statement, $.for_statement, $.asm_statement],
      ...[$.return_statement, $.break_statement, $.continue_statement, $.goto_statement],
    ),

  statement: ($) => choice($._bare_statement, $.marked_statement),
  marked_statement: ($) => prec.right(seq(repeat1($._marker), optional($._bare_statement))),
  _marker: ($) => choice($.label, $.case_label, $.pragma, $.label_declaration),
  label: ($) => seq($._statement_identifier, ":"),
  label_declaration: ($) => seq("__label__", commaSep1($._statement_identifier), ";"),

  case_label: ($) =>
    seq(
      choice("default", seq("case", field("value", $.expression), optional(seq("...", field("end", $.expression))))),
      ":",
    ),

  _condition: ($) => parenthesized(field("condition", $._any_expression)),
  if_statement: ($) =>
    prec.right(
      seq(
        "if",
        $._condition,
        field("consequence", $.statement),
        optional(seq("else", field("alternative", $.statement))),
      ),
    ),
  switch_statement: ($) => seq("switch", $._condition, field("body", $.statement)),
  while_statement: ($) => seq("while", $._condition, field("body", $.statement)),
  do_statement: ($) => seq("do", field("body", $.statement), "while", $._condition, ";"),

  _for_statement_body: ($) =>
    seq(
      field("initializer", choice($.declaration, $.expression_statement)),
      optional(field("condition", $._any_expression)),
      ";",
      optional(field("update", $._any_expression)),
    ),

  goto_statement: ($) =>
    seq("goto", choice(field("label", $._statement_identifier), seq("*", field("target", $.expression))), ";"),

  asm_statement: ($) => {
    const list = (name, item, rest = blank()) => optional(seq(":", commaSep(field(name, item)), rest));
    const lists = list(
      "output",
      $.asm_operand,
      list("input", $.asm_operand, list("clobber", $._string, list("label", $.identifier))),
    );
    const qualifier = choice($.type_qualifier, $.storage_class_specifier, "goto");
    return seq($._asm, repeat(qualifier), parenthesized(field("template", $._string), lists), ";");
  },

  asm_operand: ($) =>
    seq(
      optional(seq("[", field("name", $.identifier), "]")),
      field("constraint", $._string),
      parenthesized(field("value", $._any_expression)),
    ),

  // Expressions

  _any_expression: ($) => choice($.expression, $.comma_expression),

  expression: ($) =>
    choice(
      ...[$._value_name, $.number_literal, $.char_literal, $.string_literal, $.concatenated_string],
      ...[$.parenthesized_expression, $.statement_expression, $.compound_literal_expression],
      ...[$.subscript_expression, $.section_expression, $.call_expression, $.field_expression],
      ...[$.unary_expression, $.update_expression, $.cast_expression, $.sizeof_expression, $.label_address],
      ...[$.binary_expression, $.conditional_expression, $.assignment_expression],
      ...[$.generic_expression, $.va_arg_expression, $.offsetof_expression, $.trait_expression],
    ),

  comma_expression: ($) => seq($.expression, repeat1(seq(",", $.expression))),
  parenthesized_expression: ($) => parenthesized($._any_expression),
  statement_expression: ($) => parenthesized($.compound_statement),
  argument_list: ($) => parenthesized(commaSep($.expression)),
  label_address: ($) => prec(PREC.UNARY, seq("&&", $._statement_identifier)),

  subscript_expression: ($) => prec(PREC.SUBSCRIPT, seq($.expression, "[", $._any_expression, "]")),

  section_expression: ($) =>
    prec(
      PREC.SUBSCRIPT,
      seq($.expression, "[", optional(field("lower", $.expression)), ":", optional(field("length", $.expression)), "]"),
    ),

  unary_expression: ($) =>
    prec.right(
      PREC.UNARY,
      seq(
        field("operator", choice("!", "~", "-", "+", "*", "&", "__real__", "__real", "__imag__", "__imag")),
        field("argument", $.expression),
      ),
    ),

  assignment_expression: ($) =>
    prec.right(
      PREC.ASSIGNMENT,
      seq(field("left", $.expression), field("operator", choice(...ASSIGNMENTS)), field("right", $.expression)),
    ),

  sizeof_expression: ($) =>
    prec(
      PREC.SIZEOF,
      seq(
        field("operator", choice("sizeof", "_Alignof", "__alignof__", "__alignof")),
        choice(field("operand", $.expression), parenthesized(field("operand", $.type_descriptor))),
      ),
    ),

  generic_expression: ($) => seq("_Generic", parenthesized($.expression, ",", commaSep1($.generic_association))),
  generic_association: ($) =>
    seq(choice(field("type", $.type_descriptor), "default"), ":", field("value", $.expression)),

  va_arg_expression: ($) => seq("__builtin_va_arg", parenthesized($.expression, ",", $.type_descriptor)),

  offsetof_expression: ($) =>
    seq("__builtin_offsetof", parenthesized($.type_descriptor, ",", $._field_identifier, repeat($._designator))),

  trait_expression: ($) => seq($.trait_name, parenthesized(commaSep1(choice($.type_descriptor, $.expression)))),
  trait_name: () => words("__builtin_types_compatible_p __builtin_bit_cast __builtin_convertvector"),
};
