#!/bin/sh
# Usage: run.sh PYTHON
if [ ! -x "$1" ]; then
    echo "Skipped: Enzyme is not installed; scripts/test-enzyme installs it"
    exit 77
fi
exec "$1" "$(dirname "$0")/compare.py"
