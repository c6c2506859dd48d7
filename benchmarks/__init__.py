"""Speed, memory and scaling of the selectors. Run these modules from the repository's root."""

import os

# Set before NumPy, numba or R loads, so that each side of a comparison has one thread.
for _library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"
