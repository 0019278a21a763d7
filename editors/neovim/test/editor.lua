-- Run as `nvim --clean -n --headless -S editors/neovim/test/editor.lua`, with iac-ls on PATH.
local plugin = vim.fs.normalize(vim.fn.expand('<sfile>:p') .. '/../..')
local fixtures = vim.fs.normalize(plugin .. '/../../tests/fixtures/editor')
vim.opt.runtimepath:prepend(plugin)
vim.opt.completeopt = { 'menuone', 'noinsert' }
vim.opt.showmode = false
vim.opt.shortmess:append('c')
vim.lsp.enable('iac_ls')

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), ('expected %s\ngot %s'):format(vim.inspect(expected), vim.inspect(actual)))
end

-- The tests run in a coroutine, because Neovim reads typed keys only while its main loop is free.
local function wait(what, condition)
  local deadline = vim.uv.now() + 60000
  while not condition() do
    assert(vim.uv.now() < deadline, 'gave up waiting for ' .. what)
    coroutine.yield()
  end
end

local function open(name)
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder, 'p')
  assert(vim.uv.fs_copyfile(fixtures .. '/' .. name, folder .. '/' .. name))
  vim.cmd.edit(folder .. '/' .. name)
  wait('a diagnostic', function()
    return #vim.diagnostic.get(0) > 0
  end)
end

-- With several matches Neovim would prompt, so only one action may pass the filter.
local function apply_action(title)
  local before = vim.b.changedtick
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
  wait(title, function()
    return vim.b.changedtick > before
  end)
end

-- Types in Insert mode, and accepts the first entry of Neovim's own completion menu.
local function complete(typed)
  vim.api.nvim_input('i' .. typed .. '<C-x><C-o>')
  wait('the completion menu', function()
    return vim.fn.pumvisible() == 1
  end)
  vim.api.nvim_input('<C-y><Esc>')
  wait('Normal mode', function()
    return vim.fn.mode() == 'n'
  end)
end

local function edits(name, fault, key_end, header)
  open(name)
  local found = vim.diagnostic.get(0)
  same(#found, 1)
  local line = vim.fn.getline(found[1].lnum + 1)
  same({ found[1].code, line:sub(found[1].col + 1, found[1].end_col) }, fault)

  vim.api.nvim_win_set_cursor(0, { found[1].lnum + 1, found[1].col })
  apply_action(fault[1] == 'annotation-not-string' and 'Write the string' or 'Change to')
  wait('the diagnostic to clear', function()
    return #vim.diagnostic.get(0) == 0
  end)

  vim.api.nvim_win_set_cursor(0, key_end)
  complete('/sk')
  vim.api.nvim_win_set_cursor(0, header)
  apply_action('Set a timeout')
  vim.cmd('silent write')
  same(vim.fn.readfile(vim.api.nvim_buf_get_name(0)), vim.fn.readfile(('%s/%s.expected'):format(fixtures, name)))
end

local tests = {
  function()
    edits('service.yaml', { 'annotation-not-string', 'true' }, { 11, 15 }, { 2, 0 })
  end,
  function()
    edits('program.py', { 'wait-for-condition', 'Ready' }, { 5, 48 }, { 4, 4 })
  end,
  function()
    vim.cmd('silent checkhealth iac_ls')
    wait('the report', function()
      return vim.fn.search('running', 'n') > 0
    end)
    local report = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
    assert(report:find('OK iac%-ls %d') and report:find('OK running') and not report:find('ERROR'), report)
  end,
}

local run = coroutine.create(function()
  for _, test in ipairs(tests) do
    test()
  end
  io.write(('\nneovim: %d passed, 0 failed\n'):format(#tests))
  vim.cmd('qall!')
end)

local function step()
  local ok, failure = coroutine.resume(run)
  if not ok then
    io.write(debug.traceback(run, failure), '\n')
    vim.cmd('cquit!')
  end
  vim.defer_fn(step, 20)
end
vim.schedule(step)
