"""A reader who meets the name of a class can tell which class is meant."""

import ast
from collections import defaultdict

from support import ROOT


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for path in sorted((ROOT / "sage_sidh").rglob("*.py")):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path.relative_to(ROOT)))
    assert "Parameters" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
