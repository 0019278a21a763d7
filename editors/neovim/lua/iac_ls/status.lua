local M = {}

---@type table<integer, string[]>
local errors_by_client = {}

---@type lsp.Handler
function M.receive(_, status, context)
  errors_by_client[context.client_id] = status.errors
  vim.cmd.redrawstatus()
end

--- Lists the errors in the configuration of the running servers.
---@return string[]
function M.errors()
  local errors = {}
  for _, client in ipairs(vim.lsp.get_clients({ name = 'iac_ls' })) do
    vim.list_extend(errors, errors_by_client[client.id] or {})
  end
  return errors
end

--- Returns text for a status line, which is empty unless the configuration has an error.
---@return string
function M.text()
  return #M.errors() > 0 and 'iac-ls: configuration error' or ''
end

return M
