/**
 * Preprocessed C17 with GNU's forms. Loops, jumps and most operators are tree-sitter-c's; its declarations, literals
 * and labels are replaced, and its preprocessor and Microsoft rules are left unreachable.
 *
 * Where only scope can tell a type from a value, both readings parse and the commoner one wins. Semantics checks the
 * choice, and if it is wrong parses that piece again with the name's first byte replaced by a hint.
 * src/c/syntax/reader.ts has the same table of control bytes.
 */
const base = require("tree-sitter-c/grammar");
const { withIdentifierLast } = require("./helpers.js");
const rules = require("./rules.js");

const c = grammar(base, {
  name: "c",
  extras: ($) => [/\s/, $._extension],
  supertypes: ($) => [$.expression, $.statement],
  inline: ($) => [$._field_identifier, $._statement_identifier, $._value_name, $._any_expression, $._initializer],

  conflicts: ($) => [
    [$._type_name, $.expression],
    [$._type_name, $._declarator],
  ],

  rules,
});

module.exports = withIdentifierLast(c);
