/** What the C and C++ grammars both build their rules with. */
const ASSIGNMENTS = ["=", "*=", "/=", "%=", "+=", "-=", "<<=", ">>=", "&=", "^=", "|="];

const commaSep1 = (rule) => seq(rule, repeat(seq(",", rule)));
const commaSep = (rule) => optional(commaSep1(rule));
const parenthesized = (...rules) => seq("(", ...rules, ")");

/** One token for several keywords, which keeps the parse table narrow. */
const words = (text) => token(choice(...text.split(" ")));

/** Of two patterns that match the same text the earlier rule wins, and `words` must win over `identifier`. */
function withIdentifierLast(language) {
  const { identifier, ...others } = language.grammar.rules;
  language.grammar.rules = { ...others, identifier };
  return language;
}

module.exports = { ASSIGNMENTS, commaSep, commaSep1, parenthesized, words, withIdentifierLast };
