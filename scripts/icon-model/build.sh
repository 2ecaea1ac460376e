#!/bin/sh
# Rebuilds resources/icon-model: sh scripts/icon-model/build.sh FOLDER, from the root of the repository.
# FOLDER keeps the icon sets. It needs Debian's tango-icon-theme, and a Python with torch, numpy and onnx.
set -e
mkdir -p "${1:?Name a folder for the icon sets.}"
npx tsx scripts/icon-model/samples.ts "$1"
"${PYTHON:-python3}" scripts/icon-model/train.py "$1" resources/icon-model/icons.onnx
npx prettier --write resources/icon-model/icons.json
