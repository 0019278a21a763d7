name: iac-ls
description: Check Pulumi, Crossplane, Terraform, Helm, Argo CD, Flux and kubectl code, and annotate the pull request

inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: .
  args:
    description: More flags for `iac-ls check`, separated by white space. Quotes and wildcards mean nothing special.
    default: ""
  version:
    description: The release to install, such as 1.2.3. By default, the one that this action belongs to.
    default: ""
  sha256:
    description: The archive's expected SHA-256. By default, the one that was published beside it.
    default: ""
  releases-url:
    description: Where the archives are, in a folder such as v1.2.3 for each release. By default, this repository's releases.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/run"
      # Inputs go through the environment, so that no shell reads them as code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_RELEASES_URL: ${{ inputs.releases-url }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
