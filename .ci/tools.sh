# shellcheck shell=bash
# Installs the tools that the stages of .ci/run use. Downloads are kept under target/ci.

tools=$PWD/target/ci

# Installs Debian's package for each command that is missing. An argument is COMMAND, or
# COMMAND:PACKAGE if the two names differ.
need_debian() {
  local tool missing=()
  for tool in "$@"; do
    command -v "${tool%:*}" >/dev/null || missing+=("${tool#*:}")
  done
  ((${#missing[@]})) || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs packages from conda-forge into the environment that the first argument names, and puts
# that environment on the path.
need_conda() {
  local prefix=$tools/$1
  shift
  if [[ $(cat "$prefix/requested" 2>/dev/null) != "$*" ]]; then
    command -v micromamba >/dev/null || fail "this stage needs micromamba, to install $*"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@"
    echo "$*" >"$prefix/requested"
  fi
  PATH=$prefix/bin:$PATH
}

# Creates an empty Python environment in the given folder.
new_venv() {
  need_debian python3
  # Debian ships the part of Python that installs pip as a separate package.
  python3 -c 'import ensurepip' 2>/dev/null || need_debian ensurepip:python3-venv
  python3 -m venv --clear "$1"
}

# Installs .ci/requirements.txt, and puts its tools on the path.
need_python_tools() {
  if ! cmp -s .ci/requirements.txt "$tools/python/requested"; then
    new_venv "$tools/python"
    "$tools/python/bin/pip" install --quiet --requirement .ci/requirements.txt
    cp .ci/requirements.txt "$tools/python/requested"
  fi
  PATH=$tools/python/bin:$PATH
}

fail() {
  echo "error: $*" >&2
  exit 1
}
