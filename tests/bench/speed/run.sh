#!/usr/bin/env bash
# Builds the baselines of the speed table and measures it. The arguments go to measure.py.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
readonly root=$PWD
# shellcheck source=.ci/install.sh
source .ci/install.sh
# shellcheck source=tests/bench/json_adapters.sh
source tests/bench/json_adapters.sh

need_packages time
cmake -S . -B build -DOUTVOTE_TESTS=ON >/dev/null
cmake --build build --parallel "$(nproc)" --target speed_bench >&2
exec /usr/bin/python3 -B tests/bench/speed/measure.py "$@"
