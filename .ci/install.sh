# shellcheck shell=bash
# How ./dev and the panels' setup.sh install things. Sourced, with $root set to the checkout.

# Downloads that outlive a checkout: linters and lint results.
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/outvote
export OUTVOTE_CACHE=$cache

# Lets checkouts in different folders share compiled objects.
export CCACHE_BASEDIR=${root:?} CCACHE_NOHASHDIR=1

say() { printf 'dev: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 2
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "there is no sudo here; run this as root, then try again: $*"
  fi
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs those of the named Debian packages that are missing. Without apt it lists them and
# goes on, since the system may well have them under other names.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt here; install your system's equivalents of these Debian packages:"
    printf '  %s\n' "$@" >&2
    return
  fi
  local package missing=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  as_root apt-get update -qq >&2
  # Only Debian 12 needs the versioned name: its default Boost does not compile as C++20.
  apt-cache show libboost1.81-dev >/dev/null 2>&1 ||
    missing=("${missing[@]/libboost1.81-dev/libboost-dev}")
  say "installing ${missing[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "${missing[@]}" >/dev/null
}

# need_command COMMAND PACKAGE: for tools that people often install by other means than apt.
need_command() {
  command -v "$1" >/dev/null || need_packages "$2"
}

# need_pypi FOLDER PACKAGE==VERSION...: a virtual environment that holds just these. It is for
# Debian's Python, unless $VENV_PYTHON names another.
need_pypi() {
  local folder=$1
  shift
  [[ $(cat "$folder/.installed" 2>/dev/null) == "$*" ]] && return
  [[ -n ${VENV_PYTHON:-} ]] || need_packages python3-venv
  say "installing from PyPI into $folder: $*"
  "${VENV_PYTHON:-/usr/bin/python3}" -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
  echo "$*" >"$folder/.installed"
}

# need_npm FOLDER PACKAGE@VERSION...: puts them in FOLDER/node_modules.
need_npm() {
  local folder=$1
  shift
  [[ $(cat "$folder/node_modules/.installed" 2>/dev/null) == "$*" ]] && return
  need_command npm npm
  say "installing from npm into $folder: $*"
  mkdir -p "$folder"
  npm install --prefix "$folder" --no-save --no-package-lock --no-audit --no-fund \
    --ignore-scripts --loglevel error "$@" >&2
  echo "$*" >"$folder/node_modules/.installed"
}

# need_conda FOLDER PACKAGE=VERSION...: a conda-forge environment; its programs are in FOLDER/bin.
need_conda() {
  local folder
  folder=$(realpath -m "$1")
  shift
  [[ $(cat "$folder/.installed" 2>/dev/null) == "$*" ]] && return
  command -v micromamba >/dev/null ||
    fail "installing $* from conda-forge needs micromamba, which is not on the PATH;" \
      "install micromamba (one executable, from the Mamba project), then try again"
  say "installing from conda-forge into $folder: $*"
  # micromamba refuses a folder that an interrupted installation left behind.
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
    "$@" >&2 || fail "micromamba could not install $*"
  echo "$*" >"$folder/.installed"
}

# need_node LEAST_VERSION
need_node() {
  need_command node nodejs
  (($(node -p 'parseInt(process.versions.node)') >= $1)) ||
    fail "this panel needs Node $1 or later; this is $(node --version)"
}

# For a panel's set-up. From 1.21 on, Go fetches the version that a module asks for. Debian 12's is
# older.
need_go() {
  [[ -z $(go env GOTOOLCHAIN 2>/dev/null) ]] || return 0
  need_conda build/go go-nocgo=1.26.3
  PATH=$PWD/build/go/bin:$PATH
}

# build_go FOLDER PACKAGES: puts the programs of that module in build/bin, and builds of them with
# coverage of those packages in build/coverage.
build_go() {
  local build=(env CGO_ENABLED=0 GOTOOLCHAIN=auto go build -C "$1" -buildvcs=false -p "${JOBS:-$(nproc)}")
  "${build[@]}" -o "$PWD/build/bin/" ./... &&
    "${build[@]}" -covermode=atomic -coverpkg="./...,$2" -o "$PWD/build/coverage/" ./...
}

need_java() {
  need_command javac default-jdk-headless
}

# need_maven FOLDER GROUP:ARTIFACT:VERSION: puts ARTIFACT-VERSION.jar in FOLDER.
need_maven() {
  local name=${2#*:}
  [[ -f $1/${name/:/-}.jar ]] && return
  need_command mvn maven
  say "installing from Maven Central into $1: $2"
  mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy \
    -Dartifact="$2" -DoutputDirectory="$(realpath -m "$1")" >&2 || fail "Maven could not fetch $2"
}

# Debian 12's plain rustc is 1.63; its current one has the suffix -web.
need_rust() {
  command -v cargo >/dev/null || need_packages cargo-web rustfmt-web rust-web-clippy
}

# What makes rustc call SanitizerCoverage for each block, and keep the line numbers.
# shellcheck disable=SC2034
readonly rust_coverage_flags="-g -Cstrip=none -Cpasses=sancov-module \
-Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-trace-pc"

need_linters() {
  need_java
  need_packages git clang-format-19 clang-tidy-19 shellcheck
  need_command gofmt golang-go
  need_rust
  need_pypi "$cache/python" ruff==0.8.6 mypy==1.14.1
  need_npm "$cache/node" eslint@9.17.0 @eslint/js@9.17.0 globals@15.14.0 typescript@5.7.2 \
    @types/node@20.17.10
}
