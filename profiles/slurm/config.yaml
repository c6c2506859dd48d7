# snakemake --profile profiles/slurm
executor: slurm
jobs: 100         # at most this many in the queue
local-cores: 2    # for downloads and the small rules, which stay on the submitting machine
retries: 2        # each retry doubles the job's memory and time
latency-wait: 60  # seconds to wait for a file on shared storage

set-threads:
  signature: 1    # 5 is much faster on large data, if the nodes have that many cores

default-resources:
  mem_mb: 1000
  runtime: 10
  # slurm_account: my_account
  # slurm_partition: my_partition

# On a cluster without accounting (sacct):
# slurm-status-command: squeue
