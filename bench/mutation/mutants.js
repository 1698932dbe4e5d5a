// Random changes to the tokens and lines of a text.
import fc from "fast-check";
import { languageOf } from "../support.js";

const noise = [
  ..."( ) { } [ ] < > , ; : :: * & # ## ... = . % \" ' \\ 0 -1 2147483648 99999999999999999999 1e999 \xff".split(" "),
  ...["\n", "\t", "&\n", "\\\n", "/*", "\n#if ", "\n#else\n", "\n#endif\n", "\n#define ", "\n#include ", "_Pragma"],
];

/** Words and phrases of which one may stand for another, whether or not the text has it already. */
const families = [
  "int|char|long|unsigned|short|float|double|_Bool|bool|long double|double _Complex|__int128|void|auto|size_t|char *|int &|const int|volatile float",
  "static|extern|const|volatile|inline|constexpr|virtual|typedef|_Thread_local",
  "struct|union|class",
  "break|continue|return|exit|cycle|stop",
  "integer|real|logical|complex|character|character(4)|character(*)|double precision|integer(1)|integer(8)|class(*)",
  "allocatable|pointer|target|optional|value|save|contiguous|volatile|parameter|dimension(2)|dimension(:)|dimension(..)",
  "in|out|inout",
  "sum|product|maxval|minloc|size|shape|lbound|any|count|abs|transpose|len|merge|min|mod|int|real|reshape|pack|transfer",
  "parallel|kernels|serial|data|loop|parallel loop|kernels loop|declare|enter data|exit data|host_data",
  "copy|copyin|copyout|create|present|no_create|deviceptr|attach|private|firstprivate|delete|device_resident|link|self|use_device",
  "gang|worker|vector|seq|auto|independent|gang(dim:2)|gang vector|tile(*)|collapse(2)|async|wait|device_type(nvidia) seq",
  "read|write|update|capture",
  "+|-|*|/|%|&|^|<|>",
  "0|1|2|-1|1.5|0.0|'a'|\"ab\"|2147483647",
  "i1|i8|i32|i64|index|f32|f64",
].map((family) => family.split("|"));

const familiesByWord = new Map(
  families.flat().map((word) => [word, families.filter((family) => family.includes(word))]),
);
const familiesOf = (part) => familiesByWord.get(part.trim()) ?? [];

const kinds = [/^\d/, /^%\w/, /^@\w/, /^\^\w/, /^"./, /^[if]\d/, /^!?\w+\./, /^\w/, /^[-+*/<>=]/];
/** Stand-alone keywords are left to the families and to the rough edits. */
const keyword =
  /^(?:if|else|for|do|end\w*|then|call|subroutine|function|module|program|use|contains|implicit|none|type|intent|pragma|acc|include|template|typename|operator)\b/;
const kindOf = (part) =>
  keyword.test(part) || (/^[a-z]/.test(part) && familiesOf(part).length > 0)
    ? -1
    : kinds.findIndex((pattern) => pattern.test(part));

/** A near one is more often in scope. */
function swapForLike(parts, at, other) {
  const kind = kindOf(parts[at]);
  const reach = [20, 80, Infinity][other % 3];
  const alike = parts.slice(Math.max(0, at - reach), at + reach).filter((part) => kindOf(part) === kind);
  parts[at] = alike[(other >> 2) % alike.length];
}

function swapInFamily(parts, at, other) {
  const members = familiesOf(parts[at]).flat();
  parts[at] = `${members[other % members.length]} `;
}

function emptyNextBrackets(parts, at) {
  const open = parts.findIndex((part, index) => index >= at && /[({[]\s*$/.test(part));
  let depth = 1;
  const close = parts.findIndex(
    (part, index) => index > open && (depth += /[({[]\s*$/.test(part) - /^\s*[)}\]]/.test(part)) === 0,
  );
  if (open >= 0 && close > open) parts.splice(open + 1, close - open - 1);
}

/** Each changes a list of tokens or lines at `at`, perhaps with the one at `other`. */
const edits = [
  emptyNextBrackets,
  (parts, at) => parts.splice(at, 1),
  (parts, at, other) => parts.splice(at, 1 + (other % 7)),
  (parts, at, other) => parts.splice(at, 0, parts[other]),
  (parts, at, other) => ([parts[at], parts[other]] = [parts[other], parts[at]]),
  (parts, at, other) => (parts[at] = noise[other % noise.length]),
];

const lines = /[^\n]*\n|[^]+/g;
const sourceTokens = /(?:\w+|[^])[ \t]*/g;
const mlirTokens = /(?:"[^"\n]*"|[%^@#!]?[\w.]+|[^])[ \t]*/g;

/** These get past the parser most often, so they are most of the changes. Each has a test of the tokens that it suits. */
const gentleEdits = [
  [swapForLike, (part) => kindOf(part) >= 0],
  [swapInFamily, (part) => familiesOf(part).length > 0],
];

function change(text, tokens, [how, which, where, other]) {
  const parts = text.match(how % 6 === 0 ? lines : tokens) ?? [""];
  const [edit, suits] = gentleEdits[which % gentleEdits.length];
  const places = how % 6 > 1 ? parts.flatMap((part, at) => (suits(part) ? at : [])) : [];
  if (places.length > 0) edit(parts, places[where % places.length], other);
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
  const one = fc.tuple(number, number, number, number);
  const changes = fc.noBias(
    fc.oneof({ arbitrary: fc.tuple(one), weight: 3 }, { arbitrary: fc.tuple(one, one), weight: 1 }),
  );
  return fc.tuple(original, changes).map(([{ name, text }, list]) => {
    const tokens = languageOf(name) ? sourceTokens : mlirTokens;
    return { name, text: list.reduce((changed, each) => change(changed, tokens, each), text) };
  });
}
