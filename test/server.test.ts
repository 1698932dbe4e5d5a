// The resident compiler. Every other test of the command runs through it too; these are of what only it can get wrong.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { clientHash, prebuiltClient } from "../scripts/client.js";
import { client, folderWith, root, runProgram, shell, type RunOptions } from "./support/cli.ts";
import { llvmTest } from "./support/llvm.ts";
import { testWith } from "./support/tools.ts";

const good = "int twice(int x) { return 2 * x; }\n";
const bad = "void f(void) {\n#pragma acc paralel\n;\n}\n";
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** A folder of files, and a set of servers that no other test uses. */
function place(files: Record<string, string> = {}, command = client) {
  const servers = folderWith();
  const cwd = folderWith(files);
  const env = { ACCLOWER_SERVER: servers, TMPDIR: folderWith() };
  const call = (args: string[], options: RunOptions = {}) =>
    runProgram(command, args, { cwd, ...options, env: { ...env, ...options.env } });
  onTestFinished(() => void call(["server", "stop"]));
  const running = () =>
    [...call(["server"]).stdout.matchAll(/^process (\d+): (\d+) call/gm)].map(([, id, calls]) => ({
      id: Number(id),
      calls: Number(calls),
    }));

  /** Runs a script by each route, and gives what it gave if that is the same. */
  function both(script: string, options: RunOptions = {}) {
    const [served, alone] = [servers, "0"].map((ACCLOWER_SERVER) =>
      shell(script, { cwd, ...options, env: { ...env, ACCLOWER_SERVER, ...options.env } }),
    );
    expect(served).toEqual(alone);
    return served;
  }

  function start(args: string[]) {
    const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) child[name].on("data", (chunk) => (output[name] += chunk));
    const ended = once(child, "close").then(([status, signal]) => ({ status, signal, ...output }));
    return { child, output, ended };
  }
  return { servers, cwd, env, call, running, both, start };
}

const isAlive = (id: number) => existsSync(`/proc/${id}/cwd`);

test("the prebuilt client is made from the present source", () => {
  expect(readFileSync(prebuiltClient).includes(clientHash())).toBe(true);
});

describe.skipIf(`${process.platform}-${process.arch}` !== "linux-x64")("a server", () => {
  test("starts with the first call, serves the next, and stops when it is told to", () => {
    const { call, running, servers } = place({ "a.c": good });
    expect(call(["server"]).stdout).toBe("no server is running\n");
    expect(call(["a.c"])).toEqual(call(["a.c"]));
    const [{ id, calls }, ...others] = running();
    expect([calls, others]).toEqual([2, []]);
    expect(call(["server", "stop"]).stdout).toBe("stopped 1 server\n");
    expect([isAlive(id), readdirSync(servers)]).toEqual([false, ["locks"]]);
  });

  test("is not started with ACCLOWER_SERVER=0, or in a folder that others can enter", () => {
    const { call, servers } = place({ "a.c": good });
    chmodSync(servers, 0o755);
    for (const ACCLOWER_SERVER of ["0", servers, join(servers, "no/such")])
      expect(call(["a.c"], { env: { ACCLOWER_SERVER } }).stdout).toContain("@twice");
    expect(readdirSync(servers)).toEqual([]);
  });

  test("gives the same bytes and status as one process, whatever it has compiled before", () => {
    const { both, running } = place({ "a.c": good, "bad.c": bad });
    const sources = ["heat2d.c", "line_fit.cpp", "tiled_gemm.f90"].map((name) => `test/programs/applications/${name}`);
    both(`for f in ${[...sources, ...sources].join(" ")}; do acclower $f; acclower remarks $f; done`, { cwd: root });
    expect(both("acclower bad.c").status).toBe(1);
    expect(both("acclower --no-such-flag").status).toBe(2);
    expect(both("acclower - <a.c | acclower opt").stdout).toContain("@twice");
    expect(running().length).toBeGreaterThan(0);
  });

  test("takes each call's folder, environment and umask", () => {
    const { both, call, cwd } = place({ "a.c": "const char *day = __DATE__;\n", "b/a.c": good });
    const day = (env: Record<string, string>) => both("acclower a.c", { env }).stdout;
    expect(day({ SOURCE_DATE_EPOCH: "86400" })).toContain("Jan  2 1970");
    expect(day({})).not.toContain("1970");
    expect(call(["a.c"], { cwd: join(cwd, "b") }).stdout).toContain("@twice");
    expect(both("for m in 077 002; do umask $m; rm -f o; acclower a.c -o o; stat -c %a o; done").stdout).toBe(
      "600\n664\n",
    );
  });

  test("reads standard input only if the command does, and leaves the caller's own files to it", () => {
    const { both } = place({ "a.c": good, flags: "-o /dev/stdout" });
    expect(both("echo kept | (acclower a.c -o /dev/null; cat)").stdout).toBe("kept\n");
    const ways = ["-x c <(cat a.c)", "-x c /dev/stdin <a.c", "a.c -o /dev/stdout", "a.c -o link", "a.c @flags"];
    for (const way of ways)
      expect(both(`ln -sf /dev/stdout link; acclower ${way} | cat`).stdout, way).toContain("@twice");
    expect(both("acclower a.c >/dev/full").stderr).toContain("cannot write '<stdout>'");
    expect(both("acclower - <.").stderr).toContain("cannot read '<stdin>'");
    expect(both("acclower - < <(yes)").stderr).toContain("'<stdin>' is larger than");
    both("acclower a.c <&-");
  });

  testWith("script")("uses colour on a terminal", () => {
    const { both } = place({ "bad.c": bad });
    const script = "env -u NO_COLOR -u CI -u FORCE_COLOR TERM=xterm script -qc 'acclower check bad.c' /dev/null";
    expect(both(script).stdout).toContain("\x1b[");
  });

  test("sees every change to a header and to a module file", () => {
    const { call, cwd } = place({
      "a.c": "#include <size.h>\nint size = SIZE;\n",
      "system/size.h": "",
      "b.f90": "subroutine b(n)\nuse sizes\nn = size\nend\n",
    });
    for (const size of [711, 722, 733]) {
      writeFileSync(join(cwd, "system/size.h"), `#define SIZE ${size}\n`);
      expect(call(["a.c", "-isystem", "system"]).stdout).toContain(`${size} : i32`);
      writeFileSync(join(cwd, "m.f90"), `module sizes\ninteger, parameter :: size = ${size}\nend\n`);
      call(["m.f90", "-J", "."]);
      expect(call(["b.f90"]).stdout).toContain(`${size} : i32`);
    }
  });

  test("holds nothing of its caller's", () => {
    const { both, running, cwd } = place({ "a.c": good });
    // `cat` would wait for ever for a pipe that the server held.
    both("acclower a.c 2>&1 7>&1 9<a.c | cat", { timeout: 30_000 });
    const [{ id }] = running();
    expect(shell(`ls -l /proc/${id}/fd /proc/${id}/cwd`).stdout).not.toContain(cwd);
  });

  test("serves eight clients at once", async () => {
    const numbers = [0, 1, 2, 3, 4, 5, 6, 7];
    const { start, running } = place();
    for (const round of [1, 2]) {
      const clients = numbers.map(() => start(["-"]));
      await eventually(() => expect(running().length).toBe(8));
      clients.forEach(({ child }, at) => child.stdin.end(`int v${round}${at};\n`));
      for (const at of numbers) expect((await clients[at].ended).stdout).toContain(`@v${round}${at}`);
    }
  });

  test("may be killed between calls or within one", async () => {
    const many = Array.from({ length: 200 }, (_, at) => `${at}.c`);
    const { start, call, running } = place(Object.fromEntries(many.map((name) => [name, good + bad])));
    const args = ["-x", "c", "-", ...many];
    const expected = call(args, { input: good });
    process.kill(running()[0].id, "SIGKILL");
    await eventually(() => expect(running()).toEqual([]));
    expect(call(args, { input: good })).toEqual(expected);

    const [{ id }] = running();
    const { child, ended } = start(args);
    child.stdout.once("data", () => process.kill(id, "SIGKILL"));
    child.stdin.end(good);
    expect(await ended).toMatchObject(expected);
  });

  test.for(["SIGINT", "SIGKILL"] as const)("ends with a client that gets %s", async (signal) => {
    const { start, call, running, cwd } = place({ "a.c": good });
    call(["a.c"]);
    const [{ id }] = running();
    const { child, ended } = start(["-", "-o", "out"]);
    await eventually(() => expect(statSync(`/proc/${id}/cwd`).ino).toBe(statSync(cwd).ino));
    child.kill(signal);
    expect((await ended).signal).toBe(signal);
    await eventually(() => expect(isAlive(id)).toBe(false));
    expect(readdirSync(cwd)).toEqual(["a.c"]);
  });

  test("is sent SIGTERM when its client is killed, since it may be too busy to notice", async () => {
    const { start, call, running, cwd } = place({ "a.c": good });
    call(["a.c"], { cwd: folderWith() });
    const [{ id }] = running();
    const { child, ended } = start(["-"]);
    await eventually(() => expect(statSync(`/proc/${id}/cwd`).ino).toBe(statSync(cwd).ino));
    process.kill(id, "SIGSTOP");
    await eventually(() => expect(readFileSync(`/proc/${id}/status`, "utf8")).toMatch(/^State:\sT/m));
    child.kill("SIGKILL");
    await ended;
    const status = readFileSync(`/proc/${id}/status`, "utf8");
    process.kill(id, "SIGKILL");
    expect(status).toMatch(/^ShdPnd:\s0+4000$/m);
  });

  test("ends when it is idle", async () => {
    const { call, servers } = place({ "a.c": good });
    call(["a.c"], { env: { ACCLOWER_SERVER_IDLE: "0.05" } });
    await eventually(() => expect(readdirSync(servers)).toEqual(["locks"]));
  });

  test("is not shared with another build, or with a call under other limits", () => {
    const copy = folderWith();
    for (const name of ["bin", "dist/cli", "package.json"])
      cpSync(join(root, name), join(copy, name), { recursive: true });
    const command = join(copy, "bin/acclower");
    const { call, running, env } = place({}, command);
    expect(call(["--version"]).stdout).toMatch(/^acclower \d/);
    shell("sed -i 's/acclower ${/upgraded ${/' dist/cli/*/main.js; touch dist/cli/server.cjs", { cwd: copy });
    expect(call(["--version"], { env: { ACCLOWER_CACHE: folderWith() } }).stdout).toMatch(/^upgraded \d/);
    shell(`ulimit -S -n 200; ${command} --version`, { env });
    expect(running().map(({ calls }) => calls)).toEqual([1, 1, 1]);

    writeFileSync(join(copy, "dist/cli/server.cjs"), "throw new Error()");
    expect(call(["--version"])).toMatchObject({ status: 0, stderr: "" });
  });

  llvmTest("leaves it to the client to run a program, and to clean up after it", async () => {
    const source = `#include <stdio.h>
#include <unistd.h>
int main(int count, char **args) {
  printf("%d %s\\n", getppid(), args[1]), fflush(stdout);
  return getchar();
}
`;
    const { start, env } = place({ "a.c": source });
    for (const isInterrupted of [false, true]) {
      const { child, output, ended } = start(["run", "a.c", "--", "a b"]);
      await eventually(() => expect(output.stdout).toBe(`${child.pid} a b\n`));
      if (isInterrupted) child.kill("SIGINT");
      else child.stdin.end("*");
      expect(await ended).toMatchObject(isInterrupted ? { signal: "SIGINT" } : { status: 42 });
      expect(readdirSync(env.TMPDIR)).toEqual([]);
    }
  });
});
