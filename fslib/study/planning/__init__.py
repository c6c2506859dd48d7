"""From a config to its jobs. Every call of Snakemake runs this, so it imports nothing heavy."""
