#!/bin/sh
# A program for a command action. The label is its argument, and the body is on standard input.
printf '%s has %d words\n' "$1" "$(wc -w)"
