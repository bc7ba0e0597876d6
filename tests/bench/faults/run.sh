#!/usr/bin/env bash
# Puts small faults into real libraries, and holds the findings against them. build/outvote must be
# built. The arguments go to measure.py.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
readonly root=$PWD
# shellcheck source=.ci/install.sh
source .ci/install.sh

# shellcheck source=tests/bench/faults/install.sh
source tests/bench/faults/install.sh
# shellcheck source=tests/bench/faults/rust/build.sh
source tests/bench/faults/rust/build.sh "$out/rust"
exec /usr/bin/python3 -B tests/bench/faults/measure.py --outvote build/outvote "$@"
