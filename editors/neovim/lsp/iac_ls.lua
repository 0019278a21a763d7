---@brief
---
--- A language server for Pulumi's await annotations, upjet's timeouts and Terraform's write-only attributes.
---
--- Install it with `cargo install --locked --path .` in its repository. It needs no settings.

---@type vim.lsp.Config
return {
  cmd = { 'iac-ls', 'serve' },
  filetypes = {
    'yaml',
    'yaml.helm-values',
    'json',
    'helm',
    'typescript',
    'javascript',
    'python',
    'go',
    'cs',
    'java',
    'terraform',
    'tf',
    'opentofu',
  },
  -- The repository comes first, so that one server sees the CRDs of every project in it.
  root_markers = { '.git', 'iac-ls.toml', 'Pulumi.yaml', 'Chart.yaml', '.terraform.lock.hcl' },
}
