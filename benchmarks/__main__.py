"""Measure crisisbrief: python -m benchmarks NAME DATA [options]

DATA is the folder with cases.json. Each benchmark describes itself: python -m benchmarks NAME --help
"""

import argparse
import os
import sys
from pathlib import Path

SCRIPTS = {path.stem: path for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))}

parser = argparse.ArgumentParser(
    "python -m benchmarks", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
)
parser.add_argument("name", choices=SCRIPTS)
parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="DATA [options]")
options = parser.parse_args()
os.execv(sys.executable, [sys.executable, SCRIPTS[options.name], *options.arguments])
