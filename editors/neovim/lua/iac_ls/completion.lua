local M = {}

--- Turns on Neovim's completion, without which Neovim 0.11 does not expand an accepted snippet. This waits until a menu
--- first opens, since the first call for a buffer decides its options, and that call should be the user's own.
---@param client vim.lsp.Client
---@param buffer integer
function M.expand_snippets(client, buffer)
  vim.api.nvim_create_autocmd('CompleteChanged', {
    buffer = buffer,
    once = true,
    callback = function()
      if vim.lsp.buf_is_attached(buffer, client.id) then
        vim.lsp.completion.enable(true, client.id, buffer)
      end
    end,
  })
end

--- Opens the menu with nothing chosen, whatever 'completeopt' says, since the user did not ask for this menu.
---@param buffer integer
local function open_menu(buffer)
  local before = vim.bo[buffer].completeopt
  if before:find('menuone,noselect$') == nil then
    vim.bo[buffer].completeopt = vim.o.completeopt .. ',menuone,noselect'
    vim.api.nvim_create_autocmd('InsertLeave', {
      buffer = buffer,
      once = true,
      callback = function()
        vim.bo[buffer].completeopt = before
      end,
    })
  end
  vim.lsp.completion.get()
end

--- Goes on from an accepted key to its values, in Neovim's own completion.
---@param buffer integer
function M.lead_on(buffer)
  local group = vim.api.nvim_create_augroup('iac_ls.completion', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd('CompleteDone', {
    group = group,
    buffer = buffer,
    callback = function()
      local data = vim.tbl_get(vim.v.completed_item, 'user_data', 'nvim', 'lsp', 'completion_item', 'data')
      if vim.v.event.reason == 'accept' and type(data) == 'table' and data.leadsOn then
        -- Neovim's own handler has still to expand the item.
        vim.schedule(function()
          if vim.api.nvim_get_current_buf() == buffer and vim.startswith(vim.fn.mode(), 'i') then
            open_menu(buffer)
          end
        end)
      end
    end,
  })
end

return M
