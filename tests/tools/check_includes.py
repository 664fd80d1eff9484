"""Checks that the product's includes run one way. Run it at the top of the tree.

A .c file and its header count as one file. Neither files nor folders may form a cycle.
"""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

# Each folder, then those that it may include from. It may also include from all that they may.
# A row covers its subfolders, unless they have rows of their own. "jitgrind/" is left out.
TABLE = """
    include
    agents              include
    agents/jvmti        agents core/formats
    launch              include
    symbolize           core/formats

    core/base
    core/containers     core/base
    core/model          core/containers
    core/schedule       core/containers
    core/steady         core/containers
    core/code           core/containers
    core/data/map       core/code
    core/formats        core/data/map include
    core/profile        core/code
    core/data           core/data/map core/model core/profile
    core/output         core/data

    tool/arch           core/containers
    tool/valgrind       tool/arch core/formats
    tool/client         tool/valgrind core/profile
    tool/channels       tool/client
    tool/optimise       tool/valgrind
    tool/translate      tool/optimise tool/channels core/data
    tool/fast           tool/translate
    tool/process        tool/translate
    tool/turns          tool/translate core/schedule
    tool/deterministic  tool/turns
    tool/data           tool/turns
    tool/dump           tool/channels core/model core/output
    tool/control        tool/dump tool/translate core/steady
    tool                tool/control tool/data tool/deterministic tool/fast tool/process

    annotate/support    core/containers
    annotate/profile    annotate/support
    annotate/report     annotate/support
    annotate/reader     annotate/profile
    annotate/binary     annotate/profile core/formats
    annotate/job        annotate/profile annotate/report
    annotate/code       annotate/job annotate/binary symbolize
    annotate/stacks     annotate/code
    annotate/findings   annotate/stacks
    annotate/views      annotate/findings
    annotate/export     annotate/views
    annotate            annotate/export annotate/reader
    annotate/bench      annotate
"""
MAY_INCLUDE = {row[0]: row[1:] for row in map(str.split, TABLE.splitlines()) if row}
INCLUDE_PATH = [Path("jitgrind"), Path("jitgrind/core"), Path("jitgrind/include")]


def product_files():
    return sorted(path for top in ["jitgrind", "annotate"] for path in Path(top).rglob("*.[ch]"))


def includes_of(path):
    """Leaves out the headers that are not the product's."""
    for name in re.findall(r'^\s*#\s*include\s+"(.+)"', path.read_text(), re.M):
        candidates = (folder / name for folder in [*path.parents, *INCLUDE_PATH])
        if found := next((candidate for candidate in candidates if candidate.is_file()), None):
            yield found


def row_of(path):
    folders = (str(folder).removeprefix("jitgrind/") for folder in path.parents)
    return next((folder for folder in folders if folder in MAY_INCLUDE), None)


def rows_below(row):
    return {row}.union(*map(rows_below, MAY_INCLUDE[row]))


def wrong_directions(includes):
    for path, headers in includes.items():
        if not row_of(path):
            yield f"{path}: its folder has no row in {__file__}"
            continue
        allowed = rows_below(row_of(path))
        for header in headers:
            if row_of(header) not in allowed:
                yield f"{path}: may not include {header}; see the table in {__file__}"


def cycles(includes, group_of):
    graph = defaultdict(dict)
    for path, headers in includes.items():
        for header in headers:
            if group_of(path) != group_of(header):
                graph[group_of(path)][group_of(header)] = f"{path} includes {header}"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        steps = (graph[first][second] for first, second in zip(cycle, cycle[1:]))
        yield "\n    ".join(["a cycle:", *steps])


def main():
    includes = {path: list(includes_of(path)) for path in product_files()}
    problems = [
        *wrong_directions(includes),
        *cycles(includes, lambda path: path.with_suffix("")),
        *cycles(includes, lambda path: path.parent),
    ]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
