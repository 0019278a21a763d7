local M = {}

--- The server's `logLevel` decides what is sent, and Neovim's own level would drop all below a warning.
---@type lsp.Handler
function M.receive(_, line)
  local write = line.type == vim.lsp.protocol.MessageType.Error and vim.lsp.log.error or vim.lsp.log.warn
  write('iac_ls', line.message)
end

return M
