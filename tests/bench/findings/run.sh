#!/usr/bin/env bash
# Holds findings against known causes. build/outvote must be built. With arguments, which go to
# measure.py, it runs only planted panels.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
readonly root=$PWD
# shellcheck source=.ci/install.sh
source .ci/install.sh

readonly here=tests/bench/findings
readonly out=build/bench/findings

/usr/bin/python3 -B "$here/measure.py" --outvote build/outvote "$@"
(($# == 0)) || exit 0

./dev panel toml
releases=()
for version in 0.7.0 0.7.2 0.8.0 0.10.2 0.11.4 0.12.5 0.13.3; do
  need_pypi "$out/$version" "tomlkit==$version"
  ln -sfn "$root/$out/$version"/lib/python3*/site-packages "$out/tomlkit-$version"
  releases+=("$out/tomlkit-$version")
done
exec /usr/bin/python3 -B "$here/tomlkit_panel.py" --outvote build/outvote "${releases[@]}"
