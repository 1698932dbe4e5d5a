// How time and memory grow when the input is ten times as large, in each way that it can grow.
import { dimensions } from "./inputs.js";
import { figure, printHeading, printRow, usage, writeFiles } from "./measure.js";
import { acclowerAlone } from "./support.js";

export async function scaling({ only }) {
  printHeading("Ten times the input", "CPU time", "then", "Growth", "Memory", "Growth");
  for (const [title, [size, make]] of Object.entries(dimensions)) {
    if (!only.test(title)) continue;
    const measure = (n) => usage([...acclowerAlone, ...writeFiles(`${title} ${n}`, make(n)), "--out-dir", "out"]);
    const [small, large] = [await measure(size), await measure(size * 10)];
    const growth = (key) => figure(large[key] / small[key], "x", 1);
    printRow(
      `${title}, from ${size}`,
      figure(small.cpu, " ms"),
      figure(large.cpu, " ms"),
      growth("cpu"),
      figure(large.memory, " MB"),
      growth("memory"),
    );
  }
}
