#!/usr/bin/env bash
# How long the app's pages take to open and to sort. Needs Chromium, and `npm ci` in viewer/.
source "$(dirname "$0")/scratch.sh"
GRIDWRIGHT=$(command -v gridwright) node "$project/viewer/test/app-speed.js"
