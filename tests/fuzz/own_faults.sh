#!/bin/sh
# Usage: own_faults.sh TARGET INPUT...
# Replays inputs on which a fuzz target crashed. Fails if one of the faults is in the target's own
# code, which is all that has source paths with tests/ or jitgrind/ in a stack trace.
target=$1
shift
status=0
for input in "$@"; do
    test -f "$input" || continue
    report=$("$target" -detect_leaks=0 "$input" 2>&1) && continue
    innermost=$(echo "$report" | grep -E '^ +#[0-9]+ |runtime error' |
        grep -m 1 -E '/(tests|jitgrind)/|lib(dwarf|elf)')
    case $innermost in
    *libdwarf* | *libelf*) rm "$input" ;;
    *)
        echo "$input: $innermost"
        status=1
        ;;
    esac
done
exit $status
