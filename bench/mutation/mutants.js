// Random changes to the tokens and lines of a text.
import fc from "fast-check";
import { languageOf } from "../support.js";

const noise = [
  ..."( ) { } [ ] < > , ; : :: * & # ## ... = . % \" ' \\ 0 -1 2147483648 99999999999999999999 1e999 \xff".split(" "),
  ...["\n", "\t", "&\n", "\\\n", "/*", "\n#if ", "\n#else\n", "\n#endif\n", "\n#define ", "\n#include ", "_Pragma"],
];

const kinds = [/^\d/, /^%\w/, /^@\w/, /^\^\w/, /^"./, /^[if]\d/, /^!?\w+\./, /^\w/, /^[-+*/<>=]/];
const kindOf = (part) => kinds.findIndex((pattern) => pattern.test(part));

function swapForLike(parts, at, other) {
  const kind = kindOf(parts[at]);
  const alike = parts.filter((part) => kindOf(part) === kind);
  parts[at] = alike[other % alike.length];
}

/** Each changes a list of tokens or lines at `at`, perhaps with the one at `other`. */
const edits = [
  (parts, at) => parts.splice(at, 1),
  (parts, at, other) => parts.splice(at, 1 + (other % 7)),
  (parts, at, other) => parts.splice(at, 0, parts[other]),
  (parts, at, other) => ([parts[at], parts[other]] = [parts[other], parts[at]]),
  (parts, at, other) => (parts[at] = noise[other % noise.length]),
];

const lines = /[^\n]*\n|[^]+/g;
const sourceTokens = /(?:\w+|[^])[ \t]*/g;
const mlirTokens = /(?:"[^"\n]*"|[%^@#!]?[\w.]+|[^])[ \t]*/g;

/** Like for like gets past the parser most often, so half of the changes are that. */
function change(text, tokens, [how, which, where, other]) {
  const parts = text.match(how % 4 === 0 ? lines : tokens) ?? [""];
  const forLike = how % 4 > 1;
  const words = forLike ? parts.flatMap((part, at) => (kindOf(part) < 0 ? [] : at)) : [];
  if (words.length > 0) swapForLike(parts, words[where % words.length], other);
  else edits[which % edits.length](parts, where % parts.length, other % parts.length);
  return parts.join("");
}

const number = fc.noBias(fc.nat());

/** A long original takes longer to try, so it is chosen less often. Three mutants in four are of source code. */
export function mutantsOf(originals) {
  const among = (some) =>
    fc.oneof(
      ...some.map((each) => ({ arbitrary: fc.constant(each), weight: Math.ceil(1e6 / (4000 + each.text.length)) })),
    );
  const groups = [
    { some: originals.filter(({ name }) => languageOf(name)), weight: 3 },
    { some: originals.filter(({ name }) => !languageOf(name)), weight: 1 },
  ].filter(({ some }) => some.length > 0);
  const original = fc.noBias(fc.oneof(...groups.map(({ some, weight }) => ({ arbitrary: among(some), weight }))));
  const changes = fc.array(fc.tuple(number, number, number, number), { minLength: 1, maxLength: 2 });
  return fc.tuple(original, changes).map(([{ name, text }, list]) => {
    const tokens = languageOf(name) ? sourceTokens : mlirTokens;
    return { name, text: list.reduce((changed, each) => change(changed, tokens, each), text) };
  });
}
