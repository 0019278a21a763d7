name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, platform: linux-x64, binary: iac-ls }
          - { os: ubuntu-22.04-arm, platform: linux-arm64, binary: iac-ls }
          - { os: macos-15-intel, platform: darwin-x64, binary: iac-ls }
          - { os: macos-15, platform: darwin-arm64, binary: iac-ls }
          - { os: windows-2025, platform: win32-x64, binary: iac-ls.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      - name: Pack the binary and the extension
        run: |
          mkdir dist
          cp LICENSE target/release
          tar -czf "dist/iac-ls-$PLATFORM.tar.gz" -C target/release "$BINARY" LICENSE
          cd editors/vscode
          npm ci
          npm run package -- --server "../../target/release/$BINARY" --target "$PLATFORM" --out "../../dist/iac-ls-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
