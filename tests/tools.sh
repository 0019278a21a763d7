# shellcheck shell=bash
# Gets the programs that the tests need, into the ignored folder .tools where it can. Source it from the root.

tools=$PWD/.tools

# conda_tool PROGRAM PACKAGE [FOLDER]: puts PROGRAM on PATH from conda-forge. Fails if it cannot be had.
conda_tool() {
  local prefix=$tools/${3:-$1}
  if [ ! -x "$prefix/bin/$1" ] && command -v micromamba >/dev/null; then
    echo "Installing $2 into .tools/${3:-$1}"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$2" >/dev/null || true
  fi
  # Last on PATH, so that the Node or Python it brings hides nobody's own.
  [ -x "$prefix/bin/$1" ] && PATH=$PATH:$prefix/bin
  command -v "$1" >/dev/null
}

# Chromium has no build that installs into a folder, so it comes from Debian, and only for root.
chromium_tool() {
  command -v chromium >/dev/null || command -v google-chrome >/dev/null || {
    [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null && echo "Installing Chromium" &&
      apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null
  }
}

extension_packages() {
  command -v npm >/dev/null && {
    [ editors/vscode/node_modules/.package-lock.json -nt editors/vscode/package-lock.json ] ||
      npm ci --silent --prefix editors/vscode
  }
}
