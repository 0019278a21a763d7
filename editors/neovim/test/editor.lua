-- Run as `nvim --clean -n --headless -S editors/neovim/test/editor.lua`, with iac-ls on PATH.
package.path = vim.fn.expand('<sfile>:p:h') .. '/?.lua;' .. package.path
local t = require('harness')
vim.opt.runtimepath:prepend(t.plugin)
-- The server would otherwise check the folder that the tests were started in.
vim.fn.chdir(t.project({}))
-- Plugins have been loaded by the time that this runs.
vim.cmd.runtime('plugin/iac_ls.lua')
-- With these options, Enter accepts the first entry of an open menu.
vim.opt.completeopt = { 'menuone', 'noinsert' }
vim.opt.showmode = false
vim.opt.shortmess:append('c')
vim.lsp.enable('iac_ls')

local function apply_action(title)
  local before = vim.b.changedtick
  t.choose_action(title)
  t.wait(title, function()
    return vim.b.changedtick > before
  end)
end

local function edits(name, fault, key_end, header)
  t.edit(t.project({ [name] = t.fixture(name) }), name)
  t.finds({ fault[1] })
  local found = vim.diagnostic.get(0)[1]
  t.same(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col), fault[2])

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  apply_action(fault[1] == 'annotation-not-string' and 'Write the string' or 'Change to')
  t.finds({})

  vim.api.nvim_win_set_cursor(0, key_end)
  t.press('i/sk')
  t.accept('pulumi.com/skipAwait')
  t.press('<Esc>')
  vim.api.nvim_win_set_cursor(0, header)
  apply_action('Set a timeout')
  vim.cmd('silent write')
  t.same(vim.fn.readfile(vim.api.nvim_buf_get_name(0)), vim.fn.readfile(('%s/%s.expected'):format(t.fixtures, name)))
end

-- These tests count the findings of every server, so they come first.
local tests = require('workspace')
vim.list_extend(tests, {
  function()
    edits('service.yaml', { 'annotation-not-string', 'true' }, { 11, 15 }, { 2, 0 })
  end,
  function()
    edits('program.py', { 'wait-for-condition', 'Completed' }, { 5, 48 }, { 4, 4 })
  end,
})
vim.list_extend(tests, require('findings'))
vim.list_extend(tests, require('tools'))
vim.list_extend(tests, require('typing'))
table.insert(tests, function()
  t.edit(t.project({ ['hook.yaml'] = t.fixture('../../../examples/gitops/hook.yaml') }), 'hook.yaml')
  vim.cmd.IacLsShowOrder()
  t.wait('the tree', function()
    return vim.fn.search([[PreSync, wave 0\n *Job register *DEADLOCK]], 'n') > 0
  end)
  vim.fn.search('^ *ServiceAccount registrar')
  t.press('<CR>')
  t.wait('the code', function()
    return vim.fn.getline('.') == 'kind: ServiceAccount'
  end)
  vim.cmd('silent only')
end)
table.insert(tests, function()
  vim.cmd('silent checkhealth iac_ls')
  t.wait('the report', function()
    return vim.fn.search('running', 'n') > 0
  end)
  local report = t.text()
  assert(report:find('OK iac%-ls %d') and report:find('OK running') and not report:find('ERROR'), report)
end)
t.run(tests)
