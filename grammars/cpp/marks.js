/**
 * The parser is shown control bytes in place of the brackets of templates, and of the first letter of a builtin trait, so that
 * `<` and `>` are always operators. src/c/syntax/brackets.ts puts them there.
 */
const angled = (...rules) => seq(alias(/\x04/, "<"), ...rules, alias(/\x07/, ">"));

module.exports = { angled };
