#!/bin/sh
# Validates both versions in each folder, and fails unless bad.s is wrong and good.s is proved.
for folder in "$@"; do
    isel-verify validate "$folder/in.ll" "$folder/bad.s" --confirm --timeout 100
    test $? -eq 1 || exit 1
    isel-verify validate "$folder/in.ll" "$folder/good.s" --timeout 100 || exit 1
done
