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

return M
