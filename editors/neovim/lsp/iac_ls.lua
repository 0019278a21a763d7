---@brief
---
--- A language server that finds what hangs, races, loses data or leaks a secret in Pulumi, Crossplane, Terraform,
--- Helm, Argo CD, Flux and kubectl.
---
--- Install it with `cargo install --locked --path .` in its repository. It needs no settings.

local attach = require('iac_ls.attach')
-- Neovim does not run `plugin/` if this plugin joins the runtime path after Neovim has started.
require('iac_ls.watch')

---@type vim.lsp.Config
return {
  cmd = { 'iac-ls', 'serve' },
  filetypes = attach.filetypes,
  -- The repository comes first, so that one server sees the CRDs of every project in it.
  root_markers = { '.git', 'iac-ls.toml', 'Pulumi.yaml', 'Chart.yaml', '.terraform.lock.hcl' },
  capabilities = { experimental = { iacLsStatus = true } },
  handlers = {
    ['iac-ls/status'] = require('iac_ls.status').receive,
    ['window/logMessage'] = require('iac_ls.log').receive,
  },
  on_attach = function(client, buffer)
    require('iac_ls.completion').expand_snippets(client, buffer)
    require('iac_ls.completion').lead_on(buffer)
    require('iac_ls.overtype').enable(buffer)
  end,
}
