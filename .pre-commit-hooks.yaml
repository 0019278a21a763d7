# Builds iac-ls from this repository, with Rust.
- id: iac-ls
  name: iac-ls
  description: Finds what hangs, races, loses data or leaks a secret in Pulumi, Crossplane, Terraform, Helm, Argo CD, Flux and kubectl
  entry: iac-ls check
  language: rust
  files: &files \.((ya?ml|json)(\.(gotmpl|tmpl|tpl))?|[cm]?[jt]s|[jt]sx|py|go|cs|java|tf|tofu|sh|bash|mk|dockerfile|mdx?)$|(^|/)(Kustomization|[Mm]akefile|GNUmakefile|Containerfile|Dockerfile(\.(?!dockerignore$)[^./]+)?)$
  # It checks files in parallel by itself.
  require_serial: true

# Runs the iac-ls that is on PATH, so it needs no Rust.
- id: iac-ls-system
  name: iac-ls
  description: The same checks, with an iac-ls that is already installed
  entry: iac-ls check
  language: system
  files: *files
  require_serial: true
