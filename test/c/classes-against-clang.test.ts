// Classes must be laid out, passed and called as Clang has them, so that the two compilers' objects link.
import fc from "fast-check";
import { expect } from "vitest";
import { folderWith } from "../support/cli.ts";
import { targetTest } from "../support/targets.ts";
import { compilersFor, linkAndRun } from "./differential.ts";

const seed = Number(process.env.SEED ?? 1);

/** Picks are reduced modulo the number of earlier classes. */
const shape = fc.record({
  bases: fc.array(fc.nat(), { maxLength: 2 }),
  members: fc.array(fc.oneof(fc.constantFrom("char", "short", "int", "float", "double"), fc.nat()), { maxLength: 2 }),
  virtuals: fc.oneof(fc.constant([]), fc.uniqueArray(fc.nat(2), { maxLength: 2 })),
  special: fc.constantFrom(
    ...["", "", "", "constructor", "copy", "destructor", "virtual destructor", "defaulted", "private"],
  ),
});

interface Class {
  name: string;
  bases: Class[];
  /** Itself and all its bases. */
  family: Class[];
  /** The paths of its own numbers. */
  leaves: string[];
  virtuals: number[];
}

function generate(count: number) {
  const classes: Class[] = [];
  let [header, library] = ["", ""];
  for (const [number, { members, virtuals, special, ...picked }] of fc
    .sample(shape, { seed, numRuns: count, unbiased: true })
    .entries()) {
    const name = `C${number}`;
    const small = classes.filter(({ family }) => family.length < 4);
    const bases: Class[] = [];
    for (const pick of small.length > 0 ? picked.bases : []) {
      const base = small[pick % small.length];
      if (!bases.some(({ family }) => family.some((each) => base.family.includes(each)))) bases.push(base);
    }
    const types = members.map((each) =>
      typeof each === "string" ? each : (small[each % small.length]?.name ?? "long"),
    );
    const specials: Record<string, [declaration: string, definition: string]> = {
      constructor: [`${name}();`, `${name}::${name}() {}`],
      copy: [`${name}() = default; ${name}(const ${name} &);`, `${name}::${name}(const ${name} &) = default;`],
      destructor: [`~${name}();`, `${name}::~${name}() { destroyed++; }`],
      "virtual destructor": [`virtual ~${name}();`, `${name}::~${name}() { destroyed++; }`],
      defaulted: [`${name}() = default; ~${name}() = default;`, ""],
      private: ["private: char hidden;", ""],
    };
    const [declaration, definition] = Object.hasOwn(specials, special) ? specials[special] : ["", ""];
    header += `struct ${name} ${bases.length > 0 ? ":" : ""} ${bases.map((base) => base.name).join(", ")} {
      ${types.map((type, at) => `${type} m${number}_${at};`).join(" ")}
      ${virtuals.map((each) => `virtual long v${each}(char *);`).join(" ")} ${declaration} };
      ${name} *make${number}(); ${name} pass${number}(int, ${name}, double);\n`;
    const leaves = types.flatMap((type, at) => (type.startsWith("C") ? [] : [`m${number}_${at}`]));
    const self: Class = { name, bases, family: [], leaves, virtuals };
    self.family = [self, ...bases.flatMap((base) => base.family)];
    classes.push(self);
    library += `${definition}
      ${virtuals.map((each) => `long ${name}::v${each}(char *p) { return ${1000 * number} + ((char *)this - p); }`).join(" ")}
      ${name} *make${number}() { return new ${name}(); }
      ${name} pass${number}(int i, ${name} c, double d) { ${allLeaves(self)
        .map((leaf) => `c.${leaf} += i + d;`)
        .join(" ")} return c; }\n`;
  }
  return { classes, header: `extern "C" int printf(const char *, ...);\nextern int destroyed;\n${header}`, library };
}

const allLeaves = ({ family }: Class) => family.flatMap(({ leaves }) => leaves);

function exercise(self: Class, number: number) {
  const { name, family } = self;
  const show = (value: string) => `printf(" %ld", (long)(${value}));`;
  const throughBases = family.flatMap((base) => [
    show(`(char *)static_cast<${base.name} *>(p) - (char *)p`),
    ...base.virtuals.map((each) => show(`static_cast<${base.name} *>(p)->v${each}((char *)p)`)),
    base.virtuals.length > 0 ? show(`dynamic_cast<${name} *>(static_cast<${base.name} *>(p)) == p`) : "",
  ]);
  const leaves = allLeaves(self);
  return `{ ${name} *p = make${number}(); printf("${name}:"); ${show("sizeof *p")} ${show(`alignof(${name})`)}
    ${throughBases.join(" ")} ${leaves.map((leaf, at) => `p->${leaf} = ${at}; ${show(`(char *)&p->${leaf} - (char *)p`)}`).join(" ")}
    { ${name} r = pass${number}(3, *p, 4); ${leaves.map((leaf) => show(`r.${leaf}`)).join(" ")} }
    delete p; ${show("destroyed")} printf("\\n"); }`;
}

targetTest("layouts, virtual calls, casts and arguments, between our objects and Clang's", (target) => {
  const { classes, header, library } = generate(70);
  const folder = folderWith({
    "library.cpp": `${header}int destroyed;\n${library}`,
    "main.cpp": `${header}int main() {\n${classes.map(exercise).join("\n")}\n}\n`,
  });
  const compilers = compilersFor(target);
  const [ours, theirs] = [compilers.ours, compilers.clang].map((compile) => [
    compile(folder, "main.cpp"),
    compile(folder, "library.cpp"),
  ]);
  const lines = (objects: string[]) => linkAndRun(target, folder, objects).trimEnd().split("\n");
  const expected = lines(theirs);
  expect(expected).toHaveLength(classes.length);
  expect(lines([ours[0], theirs[1]]), header).toEqual(expected);
  expect(lines([theirs[0], ours[1]]), header).toEqual(expected);
});
