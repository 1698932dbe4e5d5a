// Times the language server: from an edit to a 5,000-line file in a 100,000-line project, to its diagnostics.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";

const executable = fileURLToPath(new URL("../bin/acclower.js", import.meta.url));
const [files, linesPerFile, edits] = [20, 5000, 30];

/** Each piece is a routine, and a kernel that calls it and the routine of the file before. */
const languages = {
  c: {
    head: () => "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n",
    piece: (own, other) => `#pragma acc routine seq
double flux_${other}(double, double);
#pragma acc routine seq
double flux_${own}(double left, double right) {
  double mean = (left + right) / 2;
  return mean > 0 ? sqrt(mean) * left : right - mean;
}
double step_${own}(double *u, double *v, int n, double dt) {
  double change = 0;
#pragma acc parallel loop copyin(u[0:n]) copyout(v[0:n]) reduction(max:change)
  for (int i = 1; i < n - 1; i++) {
    v[i] = u[i] - dt * (flux_${own}(u[i], u[i + 1]) - flux_${other}(u[i - 1], u[i]));
    change = fmax(change, fabs(v[i] - u[i]));
  }
  if (change > 1) printf("unstable: %g\\n", change);
  return change;
}
`,
    tail: "",
  },
  f90: {
    head: (file) => `module part_${file}\n${file > 0 ? `use part_${file - 1}\n` : ""}implicit none\ncontains\n`,
    piece: (own, other) => `real(8) function flux_${own}(left, right)
  !$acc routine seq
  real(8), intent(in) :: left, right
  flux_${own} = merge(sqrt(left + right) * left, right, left + right > 0)
end function
subroutine step_${own}(u, v, n, dt, change)
  integer :: n, i
  real(8) :: u(n), v(n), dt, change
  !$acc parallel loop copyin(u) copyout(v) reduction(max:change)
  do i = 2, n - 1
    v(i) = u(i) - dt * (flux_${own}(u(i), u(i + 1)) - flux_${other}(u(i - 1), u(i)))
    change = max(change, abs(v(i) - u(i)))
  end do
  if (change > 1) print *, "unstable:", change
end subroutine
`,
    tail: "end module\n",
  },
};

function writeProject(folder, extension) {
  const { head, piece, tail } = languages[extension];
  const pieces = Math.ceil(linesPerFile / (piece("", "").split("\n").length - 1));
  for (let file = 0; file < files; file++) {
    const body = Array.from({ length: pieces }, (_, index) =>
      piece(`${file}_${index}`, `${Math.max(0, file - 1)}_${index}`),
    );
    writeFileSync(join(folder, `part_${file}.${extension}`), head(file) + body.join("") + tail);
  }
}

async function measure(folder, path) {
  const server = spawn(process.execPath, [executable, "lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const uri = pathToFileURL(path).href;
  const published = (version) =>
    new Promise((resolve) =>
      connection.onNotification("textDocument/publishDiagnostics", (params) => {
        if (params.uri === uri && params.version === version) resolve(params.diagnostics);
      }),
    );
  const origin = { line: 0, character: 0 };
  const settled = () =>
    connection.sendRequest("textDocument/codeAction", { textDocument: { uri }, range: { start: origin, end: origin } });

  const launched = performance.now();
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: null,
    capabilities: {},
    rootUri: pathToFileURL(folder).href,
  });
  await connection.sendNotification("initialized", {});
  const text = readFileSync(path, "utf8");
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId: "", version: 0, text },
  });
  await settled();
  const indexing = performance.now() - launched;

  const times = [];
  for (let version = 1; version <= edits; version++) {
    const faulty = version % 2;
    const contentChanges = [{ text: faulty ? text.replace("copyout(", "copyouts(") : text }];
    const [start, arrival] = [performance.now(), published(version)];
    await connection.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
    const diagnostics = await arrival;
    times.push(performance.now() - start);
    if (diagnostics.length !== faulty) throw new Error(`unexpected diagnostics: ${JSON.stringify(diagnostics)}`);
    await settled();
  }
  connection.dispose();
  server.kill();
  times.sort((a, b) => a - b);
  return `start-up ${indexing.toFixed(0)} ms; after an edit, median ${times[edits / 2].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms`;
}

for (const extension of Object.keys(languages)) {
  const folder = mkdtempSync(join(tmpdir(), "acclower-bench-"));
  try {
    writeProject(folder, extension);
    console.log(`${extension}: ${await measure(folder, join(folder, `part_${files / 2}.${extension}`))}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
