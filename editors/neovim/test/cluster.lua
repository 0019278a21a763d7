-- `tests/run` runs this against the control plane of tests/live, with a cache and a state folder of its own.
package.path = vim.fn.expand('<sfile>:p:h') .. '/?.lua;' .. package.path
local t = require('harness')
vim.opt.runtimepath:prepend(t.plugin)
vim.fn.chdir(t.project({}))
vim.lsp.enable('iac_ls')

local notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end

local function is_told(words)
  t.wait(words, function()
    return #notices > 0
  end)
  local notice = table.remove(notices)
  assert(notice:find(words, 1, true), notice)
end

local function open(name)
  local folder = t.project({ [name] = t.fixture('../cluster/' .. name), ['iac-ls.toml'] = '' })
  t.edit(folder, name)
  return folder
end

--- Writes the answer that Neovim keeps once it has asked about a folder.
local function record_trust(folder, mark)
  t.write(vim.fn.stdpath('state'), 'trust', mark .. ' ' .. vim.uv.fs_realpath(folder))
end

t.run({
  function()
    local folder = open('no-key.yaml')
    record_trust(folder, '!')
    vim.cmd.IacLsWhyWaiting()
    is_told('not trusted')
    record_trust(folder, 'directory')
    vim.cmd.IacLsWhyWaiting()
    t.wait('the answer', function()
      return t.text():find('In the context `test`.*Deployment `no%-key` in `shop`.*`keys`')
    end)
    vim.cmd('close')
  end,
  function()
    record_trust(open('widget.yaml'), 'directory')
    t.finds({})
    vim.cmd.IacLsFetchCrds()
    is_told('Stored 1 CRD of the context `test`')
    t.finds({ 'wait-for-path' })
  end,
})
