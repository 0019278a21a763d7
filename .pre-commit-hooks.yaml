- id: iac-ls
  name: iac-ls
  description: Check Pulumi await annotations, upjet timeouts and Terraform write-only attributes
  entry: iac-ls check
  language: rust
  files: \.(ya?ml|json|[cm]?[jt]s|[jt]sx|py|go|cs|java|tf|tofu)$
  # It checks files in parallel by itself.
  require_serial: true
