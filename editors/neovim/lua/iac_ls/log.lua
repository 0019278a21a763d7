local M = {}

--- Writes a line of the server's log as at least a warning, since Neovim drops lower levels by default. The server's
--- `logLevel` has already decided what is sent.
---@type lsp.Handler
function M.receive(_, line)
  local write = line.type == vim.lsp.protocol.MessageType.Error and vim.lsp.log.error or vim.lsp.log.warn
  write('iac_ls', line.message)
end

return M
