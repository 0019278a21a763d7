- id: iac-ls
  name: iac-ls
  description: Check Pulumi await annotations, upjet timeouts, Terraform write-only attributes and kubectl waits
  entry: iac-ls check
  language: rust
  files: \.((ya?ml|json)(\.(gotmpl|tmpl|tpl))?|[cm]?[jt]s|[jt]sx|py|go|cs|java|tf|tofu|sh|bash|mk|dockerfile|mdx?)$|(^|/)(Kustomization|[Mm]akefile|GNUmakefile|Containerfile|Dockerfile(\.(?!dockerignore$)[^./]+)?)$
  # It checks files in parallel by itself.
  require_serial: true
