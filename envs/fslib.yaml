# What the jobs import. fslib itself is loaded from the workflow, so that it is the code that was keyed.
channels:
  - conda-forge
dependencies:
  - python=3.11
