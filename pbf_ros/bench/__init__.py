"""The studies behind `pbf bench`."""

import sys

#: The `pbf` command of this environment.
PBF = (sys.executable, "-m", "pbf_ros")
