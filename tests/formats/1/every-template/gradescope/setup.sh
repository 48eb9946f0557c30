#!/usr/bin/env bash
# Fails now, and not on a student's work, if the program or the assignment is of no use here.
set -euo pipefail
cd "$(dirname "$0")"
chmod +x pulsecheck
./pulsecheck sheet assignment/assignment.toml
