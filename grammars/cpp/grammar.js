/**
 * Preprocessed C++20: tree-sitter-cpp, with our C rules laid over it and then C++'s additions to those. Both languages
 * so have the same nodes for what they share.
 *
 * A name is one kind of node, whether it is a type or a value. Where that leaves two readings, semantics corrects the
 * parser's choice through an entry point, or with a hint in place of a `(`. Angle brackets have bytes of their own; see marks.js.
 */
const base = require("tree-sitter-cpp/grammar");
const { withIdentifierLast } = require("../c/helpers.js");
const c = require("../c/rules.js");
const declarations = require("./declarations.js");
const expressions = require("./expressions.js");
const statements = require("./statements.js");

const cpp = grammar(base, {
  name: "cpp",
  externals: () => [],
  extras: ($) => [/\s/, $._extension],
  supertypes: ($) => [$.expression, $.statement],
  precedences: () => [],
  inline: ($) => [$._field_identifier, $._statement_identifier, $._any_expression, $._initializer, $._name],

  conflicts: ($) => [
    [$._type_name, $._special_name],
    [$._declarator, $.function_declarator],
    [$._direct_declarator, $._defined_declarator],
    [$.declaration, $._qualifier],
    [$._type_keyword, $._simple_type],
    [$._value_name, $._type_name],
    [$.record_specifier, $.type_parameter],
  ],

  rules: { ...c, ...declarations, ...expressions, ...statements },
});

module.exports = withIdentifierLast(cpp);
