// The mistakes that people make in directives, made mechanically.

const C_DIRECTIVE = /^[ \t]*#[ \t]*pragma[ \t]+acc\b(?:.*\\\r?\n)*.*/gm;
const FORTRAN_DIRECTIVE = /^(?:[ \t]*!|[c*])\$acc\b(?:.*&[ \t]*\r?\n.*\$acc|.*\r?\n.\$acc[^\s0])*.*/gim;

/** A directive on one line, without its sentinel. */
function unfolded(text, isFortran) {
  if (!isFortran) return text.replace(/\\\r?\n/g, " ").replace(/^.*?\bacc\b|\/\/.*|\/\*.*?\*\//g, "");
  return text.replace(/&?[ \t]*\r?\n.*?\$acc(?:[ \t]*&|[^\s0])?|^.*?\$acc/gi, " ").replace(/!.*/, "");
}

/** The parts of a text between the commas that are in no brackets. */
function listIn(text) {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    depth += "([".includes(character) - ")]".includes(character);
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}

/** A directive's words and clauses, as `{ name, operands }`. */
function wordsOf(line) {
  const word = /(\w+)(?:\s*\(((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*)\))?/g;
  return [...line.matchAll(word)].map(([, name, list]) => ({
    name: name.toLowerCase(),
    operands: list && listIn(list),
  }));
}

const spelled = (words) =>
  words.map(({ name, operands }) => (operands ? `${name}(${operands.join(", ")})` : name)).join(" ");

/** The last name of an operand, outside its subscripts. */
function variableOf(operand) {
  let bare = operand;
  while (/[([]/.test(bare) && bare !== (bare = bare.replace(/\([^()]*\)|\[[^[\]]*\]/g, "")));
  return bare.match(/\w+/g)?.at(-1);
}

function shortened(operand) {
  if (operand.endsWith("]")) return operand.replace(/^([^:]*):([^\]]+)\]/, "$1:($2) / 2]");
  return operand.replace(/:([^:,()]+)\)$/, ":($1) - 1)");
}

const weaker = { copy: "copyin", pcopy: "copyin", copyin: "create", pcopyin: "create", copyout: "create" };

/** Each way to break one directive: its kind, the variables that a report may name, and the words that are left. */
function* changesTo(words, following) {
  const directive = words.filter(({ operands }) => !operands).map(({ name }) => name);
  const replacing = (word, ...others) =>
    words.flatMap((each) => (each === word ? others.filter(({ operands }) => operands.length > 0) : each));
  if (words[0].name === "end" || words[0].name === "routine") return;
  if (words[0].name === "wait") return yield { kind: "wait", words: [] };
  if (words[0].name === "atomic") return yield { kind: "atomic", variables: following.match(/[a-z_]\w*/gi), words: [] };
  for (const word of words) {
    const { name, operands = [] } = word;
    if (name === "wait") yield { kind: "wait", words: words.filter((each) => each !== word) };
    for (const operand of /^(?:p?copy|p?create|private|self|host|device$)/.test(name) ? operands : []) {
      const rest = { name, operands: operands.filter((each) => each !== operand) };
      const variables = [variableOf(operand)];
      if (name === "private") yield { kind: "private", variables, words: replacing(word, rest) };
      if (words[0].name === "update") {
        const left = replacing(word, rest);
        yield {
          kind: "update",
          variables,
          words: left.some((each) => /^(?:self|host|device)$/.test(each.name)) ? left : [],
        };
      }
      const other = directive.includes("exit") && name === "copyout" ? "delete" : weaker[name];
      if (other) yield { kind: "copy", variables, words: replacing(word, rest, { name: other, operands: [operand] }) };
      if (shortened(operand) !== operand && name !== "private")
        yield { kind: "section", variables, words: replacing(word, rest, { name, operands: [shortened(operand)] }) };
    }
  }
}

/** The text's lines keep their numbers. Fortran must be compiled with no limit on their length. */
export function* brokenVersions(text, isFortran) {
  for (const { 0: directive, index } of text.matchAll(isFortran ? FORTRAN_DIRECTIVE : C_DIRECTIVE)) {
    const words = wordsOf(unfolded(directive, isFortran));
    const [before, after] = [text.slice(0, index), text.slice(index + directive.length)];
    for (const change of words.length > 0 ? changesTo(words, /\S.*/.exec(after)?.[0] ?? "") : []) {
      const line = change.words.length > 0 ? `${isFortran ? "!$" : "#pragma "}acc ${spelled(change.words)}` : "";
      const rest = change.kind === "atomic" ? after.replace(/^((?:.*\n){2,4}?).*\$acc\s+end\s+atomic/i, "$1") : after;
      const source = before + line + directive.replace(/[^\n]/g, "") + rest;
      yield { kind: change.kind, variables: change.variables, line: before.split("\n").length, source };
    }
  }
}
