#!/usr/bin/env bash
# Puts small faults into real libraries, and holds the findings against them. build/outvote must be
# built. The arguments go to measure.py.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
readonly root=$PWD
# shellcheck source=.ci/install.sh
source .ci/install.sh

readonly out=build/bench/faults

need_pypi "$out/python" tomli==2.0.1 markdown-it-py==4.4.0 mdurl==0.1.2 jsonpath-rfc9535==1.0.1 \
  iregexp-check==0.1.4 regex==2026.12.32
need_node 20
need_npm "$out" json5@2.2.3 expr-eval@2.0.2 acorn@8.19.2
# shellcheck source=tests/bench/faults/rust/build.sh
source tests/bench/faults/rust/build.sh "$out/rust"
exec /usr/bin/python3 -B tests/bench/faults/measure.py --outvote build/outvote "$@"
