"""What makes ``check`` fast must not let anything through."""

import json

import pytest

from sage_sidh import check, generate
from sage_sidh.verify.check.c_portability import varying_code


@pytest.mark.parametrize("entry", ["1e3", "0x1p3", "0x1.8", "0x1L + 0x1", "(int *) 0x1"])
def test_a_fault_among_hexadecimal_numbers_is_seen(entry):
    assert varying_code(["t[] = {{0x1e, 0x2ULL}, {0x3, 0x4,}};"]) == ""
    for row in (f"{entry}, 0x4", f"0x3, {entry}", f"0x3, {entry}, 0x4"):
        assert varying_code(["t[] = {{0x1e, 0x2ULL}, {" + row + "}};"])


def with_table_changed(folder, name, change):
    """Return the report on a right file and, after it, a copy in which one table is changed."""
    (right,) = generate(431, formats=["json"]).write(folder)
    document = json.loads(right.read_text())
    table = document["tables"][name]
    table["words"] = change(table["words"])
    changed = folder / "changed.json"
    changed.write_text(json.dumps(document))
    report = check([right, changed], 431)
    assert {place.file for r in report.remarks for place in r.locations} == {str(changed)}
    return report


@pytest.mark.parametrize(
    "word", ["0x1,0x2", "0x1,", "", "0x_1", " 0x1", "12", True, 1.0, 2**53 + 1]
)
def test_a_word_that_programs_read_differently_is_refused(word, tmp_path):
    report = with_table_changed(tmp_path, "one", lambda _: [word])
    assert report.remarks[0].kind == "unreadable"


@pytest.mark.parametrize(
    "name", ["ell2_plain_basis_x", "ell3_basis_x", "ell3_lines", "ell2_lines_p"]
)
def test_what_is_remembered_of_a_right_file_does_not_excuse_the_next(name, tmp_path):
    report = with_table_changed(tmp_path, name, lambda rows: [*rows[:-1], rows[0]])
    assert [remark.kind for remark in report.remarks if remark.kind == "wrong"]
