#!/usr/bin/env bash
# Counts distinct causes against time on the planted panels of the findings benchmark, and findings
# on the SQL panel. build/outvote must be built. The arguments go to race.py.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
readonly root=$PWD
# shellcheck source=.ci/install.sh
source .ci/install.sh

readonly atheris=build/bench/atheris

need_pypi "$atheris" atheris==2.3.0
if (($# == 0)) || [[ $1 == -* || " $* " == *" sql "* ]]; then ./dev panel sql; fi
exec /usr/bin/python3 -B tests/bench/findings/race.py --outvote build/outvote \
  --atheris "$atheris/bin/python" "$@"
