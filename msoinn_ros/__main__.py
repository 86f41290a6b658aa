"""`python -m msoinn_ros` is the `msoinn` command."""

import sys

from msoinn_ros.cli import main

sys.exit(main())
