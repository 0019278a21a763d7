local M = {}

---@type table<integer, { errors: string[], isChecking: boolean }>
local status_by_client = {}

--- A status line is drawn often, so the findings are counted again only after they change.
---@type integer?
local count
vim.api.nvim_create_autocmd('DiagnosticChanged', {
  group = vim.api.nvim_create_augroup('iac_ls.status', {}),
  callback = function()
    if count then
      count = nil
      vim.schedule(vim.cmd.redrawstatus)
    end
  end,
})

---@type lsp.Handler
function M.receive(_, status, context)
  status_by_client[context.client_id] = status
  vim.cmd.redrawstatus()
end

---@return { errors: string[], isChecking: boolean }[]
local function statuses()
  return vim.tbl_map(function(client)
    return status_by_client[client.id] or { errors = {}, isChecking = false }
  end, vim.lsp.get_clients({ name = 'iac_ls' }))
end

--- Lists the errors in the configuration of the running servers.
---@return string[]
function M.errors()
  local errors = {}
  for _, status in ipairs(statuses()) do
    vim.list_extend(errors, status.errors)
  end
  return errors
end

--- Returns text for a status line, which is empty once the workspace is checked and nothing is wrong.
---@return string
function M.text()
  if #M.errors() > 0 then
    return 'iac-ls: configuration error'
  end
  count = count or #require('iac_ls.findings').all()
  local parts = {}
  if vim.iter(statuses()):any(function(status)
    return status.isChecking
  end) then
    table.insert(parts, 'checking')
  end
  if count > 0 then
    table.insert(parts, ('%d %s'):format(count, count == 1 and 'problem' or 'problems'))
  end
  return #parts > 0 and 'iac-ls: ' .. table.concat(parts, ', ') or ''
end

return M
