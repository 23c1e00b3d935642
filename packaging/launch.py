"""The bundle's entry point."""

import sys

from workbench.__main__ import main

if __name__ == "__main__":
    sys.exit(main())
