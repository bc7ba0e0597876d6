# shellcheck shell=bash
# Sourced by ../run.sh. Leaves `member`, and `libmember.so` with coverage, in the folder $1.

readonly rust=$1 sources=tests/bench/faults/rust
if [[ ! $rust/libmember.so -nt $sources/member.rs || ! $rust/libmember.so -nt $sources/sites.py ]]; then
  need_rust
  rm -rf "$rust"
  cargo new --quiet --vcs none --lib --name faults "$rust"
  printf 'semver = "=1.0.26"\n[workspace]\n' >>"$rust/Cargo.toml"
  (cd "$rust" && cargo vendor --quiet --respect-source-config >/dev/null)
  mkdir "$rust/planted"
  cp -R "$rust/vendor/semver" "$rust/planted"
  /usr/bin/python3 -B $sources/sites.py --plant "$rust/planted" semver/src/{parse,eval,impls,display}.rs
  cat >>"$rust/planted/semver/src/lib.rs" <<'RUST'
static mut SWITCHES: [bool; 1024] = [false; 1024];
pub fn turn_on(switch: usize) { unsafe { SWITCHES[switch] = true } }
fn is_on(switch: usize) -> bool { unsafe { SWITCHES[switch] } }
RUST
  # build TYPE OUTPUT [FLAG...]
  build() {
    rustc "${@:3}" --edition 2018 --cap-lints allow --cfg 'feature="std"' --crate-type rlib \
      --crate-name semver --out-dir "$rust" "$rust/planted/semver/src/lib.rs"
    rustc "${@:3}" --edition 2021 --extern semver="$rust/libsemver.rlib" --crate-type "$1" \
      -o "$rust/$2" $sources/member.rs
  }
  build bin member -O
  # shellcheck disable=SC2086
  build cdylib libmember.so ${rust_coverage_flags:?}
fi
