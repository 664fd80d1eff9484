"""jitgrind-symbolize, asked directly, against llvm-symbolizer on the linked object."""

import json
import random
import struct
import subprocess

import pytest
from harness import TESTS, TOOL_FOLDER, run

ADDRESSES = {".text": 0x7A000000, ".ltext": 0x10000000}
DAMAGED = 3


def compile_object(folder, *flags):
    path = folder / "inlined.o"
    run([*flags, "-O2", "-c", TESTS / "clients" / "inlined.cc", "-o", path])
    return path


def as_loaded(path):
    """The object as a JIT hands it over: not relocated, with addresses only in its sections."""
    image = bytearray(path.read_bytes())
    is_wide = image[4] == 2
    word, header = ("Q", "<40xQ10xHHH") if is_wide else ("I", "<32xI10xHHH")
    table, entry_size, count, names = struct.unpack_from(header, image)
    size = struct.calcsize(word)
    (strings,) = struct.unpack_from(word, image, table + names * entry_size + 8 + 2 * size)
    for entry in range(table, table + count * entry_size, entry_size):
        start = strings + struct.unpack_from("I", image, entry)[0]
        name = image[start : image.index(0, start)].decode()
        # RuntimeDyld may load debug sections too, which must not move the offsets into them.
        address = 0x5000 if name.startswith(".debug") else ADDRESSES.get(name, 0)
        struct.pack_into(word, image, entry + 8 + size, address)
    return bytes(image)


def functions_of(path):
    """(section, offset, size) of each function."""
    rows = [line.split() for line in run(["llvm-objdump-14", "-t", path]).stdout.splitlines()]
    return [(r[3], int(r[0], 16), int(r[4], 16)) for r in rows if r[2:3] == ["F"]]


def regions_of(path):
    return [(ADDRESSES[section] + offset, size) for section, offset, size in functions_of(path)]


def read_table(answer, position):
    number, strings_size, site_count, row_count = struct.unpack_from("<4I", answer, position)
    strings = answer[position + 16 : position + 16 + strings_size]
    position += 16 + strings_size
    end = position + 20 * (site_count + row_count)
    entries = list(struct.iter_unpack("<5I", answer[position:end]))

    def text(offset):
        return strings[offset:].split(b"\0")[0].decode(errors="replace")

    sites = [(text(name), text(file), *rest) for name, file, *rest in entries[:site_count]]
    rows = [(*rest, text(file)) for *rest, file in entries[site_count:]]
    return number, (rows, sites), end


def ask(folder, objects):
    """For [(object, regions)], the exit status and the tables by (object, region)."""
    question = b"JGL1"
    for index, (image, regions) in enumerate(objects):
        question += struct.pack("<II", len(image), len(regions)) + image
        question += b"".join(struct.pack("<IQQ", index * 8 + i, *r) for i, r in enumerate(regions))
    (folder / "question").write_bytes(question)
    with open(folder / "question") as source:
        program = TOOL_FOLDER / "jitgrind-symbolize"
        result = subprocess.run([program], stdin=source, capture_output=True, env={}, timeout=300)
    tables, position = {}, 0
    while position < len(result.stdout):
        number, table, position = read_table(result.stdout, position)
        tables[divmod(number, 8)] = table
    return result.returncode, tables


def stack_at(table, offset):
    """[(inlinee, file, line, column)] from the inside out. The outermost has no name."""
    rows, sites = table
    _, line, column, site, file = [row for row in rows if row[0] <= offset][-1]
    stack = []
    while site:
        name, call_file, call_line, call_column, site = sites[site - 1]
        stack.append((name, line and file, line, column))
        file, line, column = call_file, call_line, call_column
    return stack + [(None, line and file, line, column)]


def expected_stacks(path, section, offset, size):
    """llvm-symbolizer cannot tell two sections at address 0 apart, so they get their addresses."""
    placed = path.with_suffix(".placed")
    moves = [f"--section-start={name}={address:#x}" for name, address in ADDRESSES.items()]
    run(["ld.lld-14", "-e", "0", *moves, path, "-o", placed])
    start = ADDRESSES[section] + offset
    command = ["llvm-symbolizer-14", f"--obj={placed}", "--output-style=JSON"]
    for answer in json.loads(run([*command, *range(start, start + size)]).stdout):
        frames = answer["Symbol"]
        names = [frame["FunctionName"] for frame in frames[:-1]] + [None]
        yield [
            (name, frame["Line"] and frame["FileName"], frame["Line"], frame["Column"])
            for name, frame in zip(names, frames)
        ]


def without_return_types(stack):
    """The two demanglers differ on whether a template's is shown."""
    return [(name and name.split("shapes::", 1)[1], *place) for name, *place in stack]


@pytest.mark.parametrize(
    "command",
    [
        "clang-14 -gdwarf-2",
        "clang-14 -gdwarf-3",
        "clang-14 -gdwarf-4",
        "clang-14 -gdwarf-5",
        "clang-14 -gdwarf-5 -gdwarf64",
        "clang-14 -gdwarf-5 -gz",
        "clang-14 -gdwarf-4 -fdebug-types-section",
        "clang-14 -gline-tables-only -fdebug-info-for-profiling",
        "clang-14 -gdwarf-5 --target=i686-linux-gnu",
        "clang-14 -gdwarf-5 --target=aarch64-linux-gnu",
        "clang-19 -gdwarf-5 -fno-omit-frame-pointer",
        "g++ -gdwarf-4",
        "g++ -gdwarf-5",
    ],
)
@pytest.mark.parametrize("layout", ["-DONE_SECTION", "-DTWO_SECTIONS"])
def test_every_byte_has_the_inline_stack_that_llvm_finds(tmp_path, command, layout):
    path = compile_object(tmp_path, *command.split(), layout)
    status, tables = ask(tmp_path, [(as_loaded(path), regions_of(path))])
    assert (status, len(tables)) == (0, 2)
    depths = set()
    for index, function in enumerate(functions_of(path)):
        for offset, expected in enumerate(expected_stacks(path, *function)):
            found = stack_at(tables[0, index], offset)
            assert without_return_types(found) == without_return_types(expected), offset
            depths.add(len(found))
    assert depths == {1, 2, 3}


def test_a_damaged_object_costs_only_its_own_lines(tmp_path):
    path = compile_object(tmp_path, "clang-14", "-gdwarf-5")
    sound, regions = as_loaded(path), regions_of(path)
    generator = random.Random(1)
    objects = []
    for _ in range(300):
        damaged = bytearray(sound)
        for _ in range(4):
            damaged[generator.randrange(len(sound))] = generator.randrange(256)
        objects += [(bytes(damaged), regions), (sound, regions)]
    status, tables = ask(tmp_path, objects)
    assert status == DAMAGED
    _, expected = ask(tmp_path, [(sound, regions)])
    for index in range(1, len(objects), 2):
        assert (tables[index, 0], tables[index, 1]) == (expected[0, 0], expected[0, 1])


def test_run_by_hand_it_says_what_it_is_for():
    result = run([TOOL_FOLDER / "jitgrind-symbolize"], input="", status=2)
    assert "is run by the jitgrind tool" in result.stderr
