#!/bin/sh
# Installs a tool that Debian lacks, for the tests or the lint, and prints its folder. Exits with 77
# if the package manager that it needs is missing.
#
# Usage: install.sh biome|gprof2dot|speedscope
set -eu

cache=${XDG_CACHE_HOME:-$HOME/.cache}/jitgrind/tools
case ${1:-} in
biome) manager=npm package=@biomejs/biome@2.6.11 ;;
speedscope) manager=npm package=speedscope@1.25.0 ;;
gprof2dot) manager=micromamba package=gprof2dot=2024.6.6 ;;
*)
    echo "Usage: install.sh biome|gprof2dot|speedscope" >&2
    exit 2
    ;;
esac
folder=$cache/$1-${package##*[@=]}

mkdir -p "$cache"
exec 9>"$folder.lock"
flock 9
if [ ! -e "$folder/.complete" ]; then
    command -v $manager >/dev/null || {
        echo "$1 is installed with $manager, which is missing" >&2
        exit 77
    }
    rm -rf "$folder"
    if [ $manager = npm ]; then
        npm install --silent --ignore-scripts --prefix "$folder" "$package"
    else
        micromamba create -qy -r "$cache/mamba" -p "$folder" --override-channels -c conda-forge \
            "$package"
    fi >&2
    touch "$folder/.complete"
fi
echo "$folder"
