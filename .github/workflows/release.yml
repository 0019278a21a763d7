name: Release

on:
  push:
    tags: ["v*"]
  # A run by hand builds the packages, and releases nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, platform: linux-x64 }
          - { os: ubuntu-24.04-arm, platform: linux-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: macos-15, platform: darwin-arm64 }
          - { os: windows-2025, platform: win32-x64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 20
          package-manager-cache: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.11"
      - if: github.event_name == 'push'
        run: python packaging/version.py "$GITHUB_REF_NAME"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # The release that tests/install uses.
      - run: python -m pip install maturin==1.12.6
      - run: python packaging/build.py --out dist
      - if: runner.os == 'Linux'
        run: python -m pip install pre-commit && tests/install --packages dist
      - name: Pack the extension around the same binary
        working-directory: editors/vscode
        run: |
          tar -xzf ../../dist/*.tar.gz -C ../../target
          npm ci
          npm run package -- --server ../../target/iac-ls-*/iac-ls* --target "$PLATFORM" --out "../../dist/iac-ls-$PLATFORM.vsix"
      - name: Keep one copy of the npm package that all platforms share
        if: matrix.platform != 'linux-x64'
        run: rm dist/iac-ls-[0-9]*.tgz
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - run: >-
          gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
          --prerelease="$IS_PRERELEASE"
        env:
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
          GH_TOKEN: ${{ github.token }}
