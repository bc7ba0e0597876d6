#!/usr/bin/env bash
#SBATCH --job-name=outvote-merge
#SBATCH --open-mode=append
# usage: sbatch merge.sbatch FOLDER [FLAG...]
set -euo pipefail
shopt -s nullglob

folder=$1
shift

# A task that never got to start has no store. The merge names it as missing.
stores=("$folder"/shard-*/outvote.db)
if ((${#stores[@]} == 0)); then
  echo "no shard has left a store in $folder; see $folder/logs" >&2
  exit 2
fi
exec "${OUTVOTE:-outvote}" merge "${stores[@]%/outvote.db}" --out "$folder/merged" "$@"
