/**
 * What CMake runs on each C++20 file, to learn which modules it imports and exports. We compile neither, so the answer is
 * always none. CMake looks for Clang's scanner beside the compiler, which is why this has its name.
 */
import { Command } from "commander";
import { writeFile } from "../../node/files.ts";
import { depfile, escapeForMake } from "../../toolchain/depfile.ts";
import { print } from "../output.ts";

export function command(name: string): Command {
  return new Command(name)
    .allowUnknownOption()
    .argument("<words...>", "the scanner's flags, and then the compiler's command")
    .action((words: string[]) => {
      const after = (flag: string): string | undefined => words[words.indexOf(flag) + 1 || -1];
      const [rules, target] = [after("-MF"), after("-MT")];
      if (rules && target) writeFile(rules, depfile([escapeForMake(target)], [words[words.indexOf("-c") - 1]], false));
      const answer = { revision: 0, rules: [{ "primary-output": after("-o") }], version: 1 };
      print(`${JSON.stringify(answer)}\n`);
    });
}
