// A real editor, set up as docs/editors.md says for its version.
import { expect } from "vitest";
import { folderWith, read, shell } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";
import { testWith } from "../support/tools.ts";

const session = `
vim.cmd("edit main.c")
local function count() return #vim.diagnostic.get(0) end
local function ask(method, line, character)
  local at = { line = line, character = character }
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = at, range = { start = at, ["end"] = at }, context = { diagnostics = {} } }
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))).result
end

local seen = {}
vim.wait(60000, function() return count() == 2 end)
-- The answer comes only once every file has been read.
seen.definition = ask("definition", 2, 41)[1].range.start.line
for _, each in ipairs(vim.diagnostic.get(0)) do seen[each.code or each.user_data.lsp.code] = { each.lnum, each.col } end

vim.lsp.util.apply_workspace_edit(ask("codeAction", 2, 34)[1].edit, "utf-16")
vim.wait(60000, function() return count() == 1 end)
vim.lsp.util.apply_workspace_edit(ask("codeAction", 3, 3)[1].edit, "utf-16")
vim.wait(60000, function() return count() == 0 end)
seen.left = count()
seen.hover = ask("hover", 4, 3).contents.value
io.stdout:write(vim.json.encode(seen))
vim.cmd("silent wall")
`;

testWith("nvim")("Neovim shows diagnostics across files, applies their fixes, and gets hover and definitions", () => {
  const [current, older] = blocksOf("docs/editors.md", "lua");
  const cwd = folderWith({
    "init.lua": `if vim.fn.has("nvim-0.11") == 1 then\n${current}else\n${older}end\n`,
    "session.lua": session,
    ".git/HEAD": "",
    "main.c": "void step(void);\nvoid run(int n) {\n#pragma acc serial /* é😀 */    pcopyin(n)\n  step();\n}\n",
    "step.c": "void step(void) {}\n",
  });
  const env = { XDG_CACHE_HOME: cwd, XDG_STATE_HOME: cwd, XDG_DATA_HOME: cwd };
  const { stdout, stderr } = shell("nvim --headless -n -i NONE -u init.lua -c 'luafile session.lua' -c 'qall!'", {
    cwd,
    env,
  });
  expect(JSON.parse(stdout || "{}"), stderr).toEqual({
    // Neovim turns the server's columns into bytes.
    portability: [2, 35],
    "missing-routine": [3, 2],
    definition: 1,
    left: 0,
    hover: expect.stringContaining("| nvidia | `seq` |"),
  });
  expect(read(cwd, "step.c")).toBe("#pragma acc routine seq\nvoid step(void) {}\n");
});
