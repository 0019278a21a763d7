-- Neovim starts a server by filetype, and some files that iac-ls reads have another tool's filetype, or none.
local M = {}

M.filetypes = {
  'yaml',
  'yaml.helm-values',
  'json',
  'helm',
  'typescript',
  'typescriptreact',
  'javascript',
  'javascriptreact',
  'python',
  'go',
  'cs',
  'java',
  'terraform',
  'tf',
  'opentofu',
}

local list = vim.fs.joinpath(vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2)), 'files.json')
---@type { names: string[], endings: string[], domains: string[], markers: string[] }
M.files = vim.json.decode(table.concat(vim.fn.readfile(list)))

---@param path string
---@return boolean
local function is_read(path)
  return vim.list_contains(M.files.names, vim.fs.basename(path))
    or vim.iter(M.files.endings):any(function(ending)
      return vim.endswith(path:lower(), ending)
    end)
end

-- The server reads only kubectl commands in these files, so most of them need no server.
local command_filetypes = { 'sh', 'bash', 'make', 'dockerfile', 'markdown' }
local command_names = vim.regex([[\v\c(\.(sh|bash|mk|dockerfile|mdx?)|/((GNU)?makefile|Dockerfile|Containerfile))$]])
-- These patterns repeat the server's own search for a kubectl or helm command that waits.
local verbs = vim.regex([[\v\Cwait|rollout|--timeout]])
local programs = vim.regex([[\v\Ckubectl|KUBECTL|helm |<oc (wait|rollout|-|\\)|<OC[)}]|\$OC]])

---@param buffer integer
---@return boolean
local function holds_only_commands(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  return command_names:match_str(path) ~= nil
    or (vim.list_contains(command_filetypes, vim.bo[buffer].filetype) and not is_read(path))
end

---@param buffer integer
---@param pattern vim.regex
---@return boolean
local function has(buffer, pattern)
  for line = 0, vim.api.nvim_buf_line_count(buffer) - 1 do
    if pattern:match_line(buffer, line) then
      return true
    end
  end
  return false
end

---@param buffer integer
---@return boolean
local function needs_server(buffer)
  if holds_only_commands(buffer) then
    return has(buffer, programs) and has(buffer, verbs)
  end
  return is_read(vim.api.nvim_buf_get_name(buffer))
end

--- Returns a copy of the server's configuration, if the user has enabled the server and it can be started.
---@return vim.lsp.Config?
function M.enabled_config()
  if not (vim.lsp.is_enabled and vim.lsp.is_enabled('iac_ls')) then
    return nil
  end
  local config = vim.deepcopy(vim.lsp.config.iac_ls)
  local is_missing = type(config.cmd) == 'table' and vim.fn.executable(config.cmd[1]) == 0
  return not is_missing and config or nil
end

---@param buffer integer
local function attach_by_name(buffer)
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.bo[buffer].buftype ~= '' then
    return
  end
  -- Neovim decides for the listed filetypes, so that a user can still leave one out.
  if vim.list_contains(M.filetypes, vim.bo[buffer].filetype) or not needs_server(buffer) then
    return
  end
  local config = M.enabled_config()
  if not config then
    return
  end
  ---@param root string?
  local function start(root)
    config.root_dir = root
    vim.lsp.start(config, { bufnr = buffer, reuse_client = config.reuse_client })
  end
  if type(config.root_dir) == 'function' then
    config.root_dir(buffer, vim.schedule_wrap(start))
  else
    start(config.root_dir or vim.fs.root(buffer, config.root_markers))
  end
end

function M.watch()
  -- Attach after Neovim's own handler has run, since that handler detaches a client from a filetype that it does not
  -- list.
  local attach_later = vim.schedule_wrap(attach_by_name)
  local group = vim.api.nvim_create_augroup('iac_ls.attach', {})
  vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'BufFilePost', 'FileType' }, {
    group = group,
    callback = function(event)
      attach_later(event.buf)
    end,
  })
  -- The user may type the file's first wait later. A keystroke searches the whole buffer only if its own line has a
  -- verb.
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI', 'InsertLeave' }, {
    group = group,
    callback = function(event)
      if event.event == 'TextChangedI' and not verbs:match_line(event.buf, vim.fn.line('.') - 1) then
        return
      end
      if holds_only_commands(event.buf) and #vim.lsp.get_clients({ name = 'iac_ls', bufnr = event.buf }) == 0 then
        attach_later(event.buf)
      end
    end,
  })
  vim.iter(vim.api.nvim_list_bufs()):each(attach_later)
end

return M
