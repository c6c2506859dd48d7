"""`python -m fslib.cli` is the `fslib` command."""

import sys

from fslib.cli import main

if __name__ == "__main__":
    sys.exit(main())
