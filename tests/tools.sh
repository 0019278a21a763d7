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

# pinned LINK PACKAGE=VERSION PATH: installs the package unless it has PATH already, and links to that.
pinned() {
  local folder=${2/=/-}
  # A provider has no program, so the status of conda_tool says nothing.
  [ -e "$tools/$folder/$3" ] || conda_tool "${1##*/}" "$2" "$folder" || true
  [ -e "$tools/$folder/$3" ] || { echo "Could not install $2. That needs micromamba." >&2 && exit 2; }
  ln -sfn "$(realpath "$tools/$folder")/$3" "$1"
}

# is_installed FOLDER PACKAGE...: whether the last complete install into FOLDER was of these packages.
is_installed() { [ "$(cat "$1/installed" 2>/dev/null)" = "${*:2}" ]; }

# python_packages FOLDER PACKAGE...: makes FOLDER a virtual environment with these packages.
python_packages() {
  is_installed "$@" && return
  echo "Installing ${*:2}"
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile "${@:2}"
  echo "${*:2}" >"$1/installed"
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

# control_plane_tools FOLDER: links etcd, the API server, the controller manager and kubectl into the folder.
control_plane_tools() {
  mkdir -p "$1"
  pinned "$1/etcd" etcd=3.4.16 bin/etcd
  pinned "$1/kube-apiserver" kubernetes-server=1.34.3 bin/kube-apiserver
  pinned "$1/kube-controller-manager" kubernetes-server=1.34.3 bin/kube-controller-manager
  pinned "$1/kubectl" kubernetes-client=1.34.3 bin/kubectl
}
