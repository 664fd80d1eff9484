#!/bin/sh
# The symbolic links between our tool folder and Valgrind's, for make install and make uninstall.
# Ours gets Valgrind's support files, so that it works as VALGRIND_LIB. Valgrind's gets the tool,
# so that plain `valgrind --tool=jitgrind` works.
set -eu
: "${DESTDIR?}" "${OURS:?}" "${VALGRINDS:?}" "${PLATFORMS:?}" "${VALGRIND_LINK:?}"

# The XML files describe the registers to gdb, which also needs getoff for thread-local variables.
link_support_files() {
    ln -sf "$VALGRINDS"/vgpreload_core-*.so "$VALGRINDS"/getoff-* "$VALGRINDS"/*.xml \
        "$VALGRINDS/default.supp" "$DESTDIR$OURS"
}

link_tool() {
    for platform in $PLATFORMS; do
        mkdir -p "$DESTDIR$VALGRINDS" && ln -sf "$OURS/jitgrind-$platform" "$DESTDIR$VALGRINDS" ||
            return
    done
}

# remove_links FOLDER TARGET_FOLDER leaves alone the links of another installation.
remove_links() {
    for link in "$DESTDIR$1"/*; do
        if [ -L "$link" ] && [ "$(readlink "$link")" = "$2/${link##*/}" ]; then
            rm -f "$link" || echo "Left behind: $link" >&2
        fi
    done
}

case $1 in
install)
    link_support_files
    [ "$VALGRIND_LINK" = no ] || link_tool 2>/dev/null || cat <<END
Note: $DESTDIR$VALGRINDS cannot be written, so Valgrind does not find the tool by itself.
The jitgrind command works as it is. For valgrind --tool=jitgrind, set
    VALGRIND_LIB=$OURS
END
    ;;
uninstall)
    remove_links "$OURS" "$VALGRINDS"
    remove_links "$VALGRINDS" "$OURS"
    [ ! -d "$DESTDIR$OURS" ] || find "$DESTDIR$OURS" -type d -empty -delete
    ;;
esac
