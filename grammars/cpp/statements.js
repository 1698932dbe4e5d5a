/** C++'s statements. */
const { parenthesized } = require("../c/helpers.js");
const c = require("../c/rules.js");

module.exports = {
  _block_item: ($) =>
    choice($.declaration, $._common_declaration, $.namespace_alias_definition, $._bare_statement, $._marker),
  _bare_statement: ($) => choice(c._bare_statement($), $.for_range_loop, $.try_statement),
  _marker: ($) => choice(c._marker($), alias(/\x17\[[^\]]*\]\]/, $.statement_attribute)),
  statement: ($) => choice(c.statement($), $.declaration, $.static_assertion),
  _init_statement: ($) => field("initializer", choice($.declaration, $.expression_statement)),

  _condition: ($) => parenthesized(optional($._init_statement), $._test),
  _test: ($) => field("condition", choice($._any_expression, alias($._condition_declaration, $.declaration))),
  _condition_declaration: ($) => seq($._declaration_specifiers, alias($._condition_declarator, $.init_declarator)),
  _condition_declarator: ($) =>
    seq(
      field("declarator", $._declarator),
      optional($._declarator_attributes),
      choice(seq("=", field("value", $._initializer)), field("arguments", $.initializer_list)),
    ),

  if_statement: ($) =>
    prec.right(
      seq(
        "if",
        optional(field("constexpr", "constexpr")),
        $._condition,
        field("consequence", $.statement),
        optional(seq("else", field("alternative", $.statement))),
      ),
    ),

  _for_statement_body: ($) =>
    seq($._init_statement, optional($._test), ";", optional(field("update", $._any_expression))),

  _for_range_loop_body: ($) =>
    seq(
      optional($._init_statement),
      field("element", alias($._range_declaration, $.declaration)),
      ":",
      field("range", $._initializer),
    ),
  _range_declaration: ($) => seq($._declaration_specifiers, alias($._range_declarator, $.init_declarator)),
  _range_declarator: ($) => field("declarator", choice($._declarator, $.binding_list)),
};
