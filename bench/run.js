// The benchmarks. They need LLVM 22, GCC, gfortran and GNU time.
import { availableParallelism, cpus } from "node:os";
import { Command, Option } from "commander";
import { compileSpeed } from "./compile-speed.js";
import { cpu } from "./cpu.js";
import { scaling } from "./scaling.js";
import { ownArguments, passedFlags } from "./support.js";

const tables = { compile: compileSpeed, scaling, cpu };

const command = new Command("npm run bench --")
  .usage("[options] [path...] [-- compiler flags]")
  .argument("[path...]", "files or folders to time, in place of generated ones")
  .addOption(new Option("--table <name>", "only this table").choices(Object.keys(tables)))
  .option("--only <pattern>", "only the rows that match", (pattern) => new RegExp(pattern, "i"), /(?:)/)
  .option("--runs <n>", "timed runs of each slow row", Number, 3)
  .parse(ownArguments);
const { table = command.args.length > 0 ? "compile" : undefined, ...options } = command.opts();

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of table ? [table] : Object.keys(tables))
  await tables[name]({ ...options, paths: command.args, flags: passedFlags });
