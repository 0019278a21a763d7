local M = {}

---@param command string
local function check_binary(command)
  if vim.fn.executable(command) == 0 then
    vim.health.error(('`%s` is not on PATH'):format(command), {
      'Run `cargo install --locked --path .` in the iac-ls repository.',
      "Or point at it: vim.lsp.config('iac_ls', { cmd = { '/path/to/iac-ls', 'serve' } })",
    })
    return
  end
  local result = vim.system({ command, '--version' }, { text = true }):wait(5000)
  if result.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(command)))
  else
    vim.health.error(('`%s --version` failed: %s'):format(command, vim.trim(result.stderr or '')))
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = 'iac_ls' })
  for _, client in ipairs(clients) do
    vim.health.ok(('running in %s'):format(client.root_dir or 'single-file mode'))
  end
  for _, message in ipairs(require('iac_ls.status').errors()) do
    vim.health.error(message)
  end
  if #clients == 0 then
    vim.health.info("not running: call vim.lsp.enable('iac_ls'), then open a manifest, program or module")
  end
end

function M.check()
  vim.health.start('iac-ls')
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('Neovim 0.11 or later is needed')
    return
  end
  local cmd = vim.lsp.config.iac_ls.cmd
  if type(cmd) == 'table' then
    check_binary(cmd[1])
  end
  check_clients()
end

return M
