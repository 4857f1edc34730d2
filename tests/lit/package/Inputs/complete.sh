#!/usr/bin/env bash
# complete.sh COMPLETION LINE... prints what bash would offer at the end of each line of arguments.
# shellcheck disable=SC1090
source "$1"
shift
for line in "$@"; do
    read -ra COMP_WORDS <<<"isel-verify $line"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _isel_verify
    (IFS='|' && echo "$line: ${COMPREPLY[*]}")
done
