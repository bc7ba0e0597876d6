#!/usr/bin/env bash
#SBATCH --job-name=outvote
#SBATCH --requeue
#SBATCH --open-mode=append
# usage: sbatch --array=0-(SHARDS-1) shard.sbatch SHARDS FOLDER FLAG...
# The number of shards is given, not taken from the array, so that one task can be run again alone.
set -euo pipefail

shards=$1
folder=$2
shift 2

# With --resume a task that was requeued goes on from its store, and a new one starts afresh.
# Findings are for the merge job to judge: here only trouble is a failure.
exec "${OUTVOTE:-outvote}" run --shard "${SLURM_ARRAY_TASK_ID:?}/$shards" --resume \
  --out "$folder/shard-$SLURM_ARRAY_TASK_ID" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
  --fail-on never "$@"
