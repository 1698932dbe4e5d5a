// Installs the project as users do, away from this checkout: by the README, from a tarball, from git, and as a hook.
// With TEST_NPM set to a version, such as 10 or latest, that npm does it in place of the one on the path.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { folderWith, root, runProgram } from "./support/cli.ts";
import { blocksOf } from "./support/docs.ts";
import { hasLlvm, llvmTest } from "./support/llvm.ts";
import { readSarif } from "./support/sarif.ts";
import { testWith } from "./support/tools.ts";

const slow = 400_000;
const home = mkdtempSync(join(tmpdir(), "acclower-package-"));
const [repository, clone, user] = ["acclower.git", "my clone", "user"].map((name) => join(home, name));
const sources = ["heat2d.c", "line_fit.cpp", "tiled_gemm.f90"].map((name) =>
  join(root, "test/programs/applications", name),
);

/** Runs a script with an npm prefix of its own, and without what `npm test` adds to the environment. */
function run(script: string, cwd: string, prefix = join(home, "unused")) {
  const path = process.env.PATH!.split(":").filter((folder) => !/node_modules/.test(folder));
  const env = {
    PATH: [join(prefix, "bin"), join(home, "npm/bin"), dirname(process.execPath), ...path].join(":"),
    XDG_CONFIG_HOME: join(home, "config"),
    PRE_COMMIT_HOME: join(home, "pre-commit"),
    npm_config_prefix: prefix,
    npm_config_global_prefix: prefix,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  return runProgram("bash", ["-eo", "pipefail", "-c", `unset npm_config_local_prefix\n${script}`], {
    cwd,
    env,
    timeout: slow,
  });
}

function succeed(...args: Parameters<typeof run>) {
  const { status, stdout, stderr } = run(...args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

beforeAll(() => {
  const { TEST_NPM } = process.env;
  if (TEST_NPM) succeed(`npm install --global npm@${TEST_NPM}`, home, join(home, "npm"));
  // The address in the docs leads to a repository of the working tree, and no address leads anywhere else.
  const config = `[url "file://${home}/"]\ninsteadOf = https://git.example/\n[protocol "https"]\nallow = never\n`;
  mkdirSync(join(home, "config/git"), { recursive: true });
  writeFileSync(join(home, "config/git/config"), config);
  const filter = (path: string) => !/^(?:\.git|dist|build)$|node_modules$/.test(relative(root, path));
  cpSync(root, repository, { recursive: true, filter });
  const commit = "git -c user.name=test -c user.email=test@git.example -c commit.gpgsign=false commit -qm test";
  succeed(
    `git init -q; git add -A; ${commit}; git -c tag.gpgsign=false tag v0.1.0; git clone -q . '${clone}'`,
    repository,
  );
}, slow);

afterAll(() => rmSync(home, { recursive: true, force: true }), slow);

function expectCompiles(command: string, cwd: string, prefix?: string) {
  const [addon, wasm] = ["addon", "wasm"].map((parser) =>
    succeed(`ACCLOWER_LLVM=/nowhere ACCLOWER_PARSER=${parser} ${command} '${sources.join("' '")}'`, cwd, prefix),
  );
  expect([addon.match(/^module /gm)?.length, wasm === addon]).toEqual([3, true]);
}

function expectBuilds(command: string, cwd: string, prefix?: string) {
  for (const source of sources) expect(succeed(`${command} run -O1 '${source}'`, cwd, prefix)).toMatch(/PASS\s*$/);
}

/** The examples of docs/api.md run and pass the type checker, and a wrong field does not. */
function expectLibrary(cwd: string) {
  const examples = blocksOf("docs/api.md", "js");
  for (const [at, code] of examples.entries()) {
    for (const extension of ["mjs", "mts"]) writeFileSync(join(cwd, `example${at}.${extension}`), code);
    succeed(`node example${at}.mjs`, cwd);
  }
  writeFileSync(
    join(cwd, "wrong.mts"),
    'import { acc, parse } from "acclower";\nparse("").module?.collect(acc.LoopOp)[0].fields.nothing;\n',
  );
  const tsc = `node '${root}/node_modules/typescript/bin/tsc' --strict --noEmit --module nodenext`;
  const { stdout } = run(`${tsc} --types node --typeRoots '${root}/node_modules/@types' *.mts`, cwd);
  expect(stdout.match(/^\S+: error \w+/gm)).toEqual(["wrong.mts(2,49): error TS2339"]);
}

test("the README's commands work in a fresh clone", { timeout: slow }, () => {
  const lines = blocksOf("README.md", "sh").join("").split("\n");
  const needsLlvm = (line: string) => /^(?:npm start --|acclower) (?:run|build)/.test(line);
  const commands = lines.filter((line) => !/^(?:npm test|sudo )/.test(line) && (hasLlvm || !needsLlvm(line)));
  expect(succeed(commands.join("\n"), clone, join(home, "linked"))).toContain("acc.parallel");
});

describe("from a tarball", { timeout: slow }, () => {
  let packed: string[];
  beforeAll(() => {
    mkdirSync(user);
    succeed(`node scripts/install.js; npm pack --silent --pack-destination '${user}'`, clone);
    packed = succeed("tar -tzf *.tgz", user).trimEnd().split("\n");
    succeed("echo {} > package.json; npm install ./*.tgz", user);
    if (Number.parseInt(succeed("npm --version", user)) >= 12)
      succeed("npm install-scripts approve acclower; npm rebuild acclower", user);
  }, slow);

  test("it holds only what it needs", () => {
    const needed =
      /^package\/(?:package\.json|README\.md|LICENSE|NOTICE|bin\/.*|client\/prebuilt\/.*|scripts\/place-command\.js|dist\/(?:licenses\.txt|(?:cli|library)\/.*\.c?js|types\/.*\.d\.ts)|docs\/rules\/.*\.md|grammars\/prebuilt\/.*\.(?:node|wasm)|runtime\/.*)$/;
    expect(packed.filter((path) => !needed.test(path))).toEqual([]);
    expect(packed.filter((path) => /dist\/types\/(?:c|fortran|preprocess)\//.test(path))).toEqual([]);
    expect(succeed("ls node_modules", user)).toBe("acclower\ntinypool\n");
    expect(readFileSync(join(user, "node_modules/acclower/dist/licenses.txt"), "utf8")).toContain("== commander ==");
  });

  test("its command is a script, which installing replaces with the client where that runs", () => {
    expect(succeed("tar -xzOf *.tgz package/bin/acclower", user)).toMatch(/^#!/);
    const isNative = `${process.platform}-${process.arch}` === "linux-x64";
    expect(readFileSync(join(user, "node_modules/.bin/acclower"), "latin1").startsWith("\x7fELF")).toBe(isNative);
  });

  test("it compiles each language without LLVM, with either parser", () => expectCompiles("npx acclower", user));

  test("the commands that start threads or processes, or read pages, work", () => {
    const script = `mkdir t; echo 'int x;' > t/a.c; echo end > t/b.f90; ACCLOWER_JOBS=2 npx acclower check t
      npx acclower test t -u; npx acclower test t; npx acclower explain limit`;
    expect(succeed(script, user)).toMatch(/2 passed\n# limit/);
  });

  test("it is a library with types", () => expectLibrary(user));
  llvmTest("it builds each language", () => expectBuilds("npx acclower", user));
});

const faulty = {
  "include/step.h": "void step(void);\n",
  "step.c": "void step(void) {}\n",
  "main.c": '#include "step.h"\nint main(void) {\n#pragma acc serial\n  step();\n}\n',
};

describe("from git", { timeout: slow }, () => {
  const prefix = join(home, "global");
  const steps: { run?: string; with?: { sarif_file?: string } }[] = parse(
    blocksOf("docs/integration.md", "yaml", "GitHub Actions")[0],
  ).jobs.check.steps;
  const [install, check] = steps.flatMap((step) => step.run ?? []);
  beforeAll(() => void succeed(install, home, prefix), slow);

  test("the CI job fails on an error, and leaves valid SARIF where its upload looks", () => {
    const cwd = folderWith(faulty);
    expect(run(check, cwd, prefix).status).toBe(1);
    const { results } = readSarif(readFileSync(join(cwd, steps.at(-1)!.with!.sarif_file!), "utf8"));
    const locations = [{ physicalLocation: { artifactLocation: { uri: "main.c" }, region: { startLine: 4 } } }];
    expect(results).toMatchObject([{ ruleId: "missing-routine", locations }]);
  });

  test("it compiles each language without LLVM, with either parser", () => expectCompiles("acclower", home, prefix));
  test("it is a library with types", () => expectLibrary(join(prefix, "lib")));
  llvmTest("it builds each language", () => expectBuilds("acclower", home, prefix));
});

testWith("pre-commit")("the pre-commit hook stops a fault across files, until it is fixed", { timeout: slow }, () => {
  const cwd = folderWith({
    ...faulty,
    ".pre-commit-config.yaml": blocksOf("docs/integration.md", "yaml", "pre-commit")[0],
  });
  expect(run("git init -q; git add -A; pre-commit run --files step.c", cwd)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/main\.c:4:3: error: .*\[missing-routine\]/),
  });
  for (const name of ["step.c", "include/step.h"] as const)
    writeFileSync(join(cwd, name), `#pragma acc routine seq\n${faulty[name]}`);
  expect(succeed("git add -A; pre-commit run", cwd)).toContain("Passed");
});
