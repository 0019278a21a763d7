-- Lists the server's findings on all files, open or closed.
local M = {}

local TITLE = 'iac-ls'

--- Returns the findings, without the hints.
---@return vim.Diagnostic[]
function M.all()
  return vim.tbl_filter(function(diagnostic)
    return diagnostic.source == 'iac-ls'
  end, vim.diagnostic.get(nil, { severity = { min = vim.diagnostic.severity.INFO } }))
end

--- Opens a quickfix list that follows the findings for as long as Neovim keeps the list.
function M.open_quickfix()
  vim.fn.setqflist({}, ' ', { title = TITLE, items = vim.diagnostic.toqflist(M.all()) })
  local id, is_due = vim.fn.getqflist({ id = 0 }).id, false
  local function update()
    is_due = false
    local items, list = vim.diagnostic.toqflist(M.all()), vim.fn.getqflist({ id = id, idx = 0 })
    if list.id == id then
      vim.fn.setqflist({}, 'r', { id = id, items = items, idx = math.min(list.idx, #items) })
    end
  end
  vim.api.nvim_create_autocmd('DiagnosticChanged', {
    group = vim.api.nvim_create_augroup('iac_ls.findings', {}),
    callback = function()
      -- Many files change at once when a branch is switched.
      if not is_due then
        is_due = true
        vim.defer_fn(update, 100)
      end
    end,
  })
  vim.cmd('botright copen')
end

return M
