"""Runs the `jitgrind` command, for the tests of the command, the agents and the runtimes."""

import json
import re
from pathlib import Path

from harness import PREFIX, TOOL_FOLDER, Run, run
from profile_reader import Profile

JITGRIND = PREFIX / "bin" / "jitgrind"
AGENTS = TOOL_FOLDER / "agents"


def profiles_in(folder):
    return sorted(Path(folder).glob("jitgrind.out.*"))


def profile_command(folder, *arguments, command=JITGRIND, **options):
    """Checks every profile of the run. The result holds the one with the most instructions."""
    result = run([command, *arguments], cwd=folder, **options)
    profiles = [Profile(path).check() for path in profiles_in(folder)]
    assert profiles, result.stderr
    main = max(profiles, key=lambda profile: profile.totals["Ir"])
    return Run(result.stdout, result.stderr, result.returncode, main.path, main)


def lines_of(profile, pattern):
    """Ir by (file name, line), over the functions whose names match the regular expression."""
    lines = {}
    for (function, file, line), cost in profile.line_cost.items():
        if re.search(pattern, function) and cost["Ir"]:
            key = Path(file).name, line
            lines[key] = lines.get(key, 0) + cost["Ir"]
    return lines


def regions_of(profile):
    """The regions that the code image describes."""
    image = profile.path.with_name(f"jit.{profile.path.name}.elf")
    if not image.exists():
        return []
    facts = run(["objcopy", "--dump-section", ".jitgrind=/dev/stdout", image, "/dev/null"]).stdout
    return [json.loads(line) for line in facts.split("\n")[1:] if line]
