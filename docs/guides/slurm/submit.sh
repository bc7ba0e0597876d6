#!/usr/bin/env bash
# Submits one campaign as a job array, and a job that merges it once every task has ended.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS FOLDER FLAG...    (the flags of outvote run, with --cases or --time)" >&2
  exit 2
fi
here=$(dirname "${BASH_SOURCE[0]}")
shards=$1
folder=$2
shift 2

# The merge must score by the panel that the shards ran.
panel=()
previous=
for word; do
  if [[ $previous == --panel || $word == --panel || $word == --panel=* ]]; then panel+=("$word"); fi
  previous=$word
done

mkdir -p "$folder/logs"
array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$folder/logs/shard-%a.log" \
  "$here/shard.sbatch" "$shards" "$folder" "$@")
array=${array%%;*}

# With afterany rather than afterok, a lost shard costs only its own cases.
merge=$(sbatch --parsable --dependency="afterany:$array" --output="$folder/logs/merge.log" \
  "$here/merge.sbatch" "$folder" "${panel[@]}")
echo "array $array, merge ${merge%%;*}; the reports will be in $folder/merged"
