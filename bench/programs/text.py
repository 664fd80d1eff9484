"""CPython: strings, dictionaries, objects and sorting. Usage: text.py ROUNDS"""

import json
import random
import re
import sys
from collections import Counter
from dataclasses import dataclass


@dataclass
class Tree:
    key: str
    left: "Tree | None" = None
    right: "Tree | None" = None


def insert(tree: Tree | None, key: str) -> Tree:
    if tree is None:
        return Tree(key)
    if key < tree.key:
        tree.left = insert(tree.left, key)
    elif key > tree.key:
        tree.right = insert(tree.right, key)
    return tree


def height(tree: Tree | None) -> int:
    return 0 if tree is None else 1 + max(height(tree.left), height(tree.right))


def one_round(rng: random.Random) -> int:
    text = " ".join("".join(rng.choices("abcdefg", k=rng.randint(2, 6))) for _ in range(2000))
    counts = json.loads(json.dumps(Counter(re.findall(r"\w+", text))))
    tree = None
    for word in counts:
        tree = insert(tree, word)
    return height(tree) + len(sorted(counts, key=counts.get)[-1])


print(sum(one_round(random.Random(seed)) for seed in range(int(sys.argv[1]))))
