#!/usr/bin/env bash
# Races outvote against a plain harness and Atheris, on real libraries with planted faults.
# build/outvote must be built. The arguments go to race.py.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
readonly root=$PWD
# shellcheck source=.ci/install.sh
source .ci/install.sh
# shellcheck source=tests/bench/faults/install.sh
source tests/bench/faults/install.sh

need_pypi build/bench/atheris atheris==2.3.0
PYTHONPATH=$root/tests/bench/faults exec /usr/bin/python3 -B tests/bench/race/race.py \
  --outvote build/outvote --atheris build/bench/atheris/bin/python "$@"
