"""The code of ``FPINV_CHAIN_MONT`` is judged by the power that it computes."""

import pytest
from support import ROOT

from sage_sidh import check

CHAIN = (ROOT / "tests" / "data" / "stored" / "v1_outputs" / "P182_inv_chain.h").read_text()
START = "#define FPINV_CHAIN_MONT(a)"
END = "} while (0)"
LAST = "fpcopy(chain_value, a);"
POWER = "power (p - 3)/4"


def report_after(old, new, folder):
    assert old in CHAIN
    (folder / "chain.h").write_text(CHAIN.replace(old, new))
    return check(folder / "chain.h", "2^91*3^57-1")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LAST, LAST),
        ("fpsqr_mont(a, chain_value)", "fpmul_mont(a, a, chain_value)"),
        (START, f"#define fpmul_mont fpmul182_mont\n{START}"),
    ],
)
def test_code_that_reaches_the_power_passes(old, new, tmp_path):
    report = report_after(old, new, tmp_path)
    assert report.ok, report


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (LAST, "", POWER),
        ("chain_n = 0", "chain_n = 1", POWER),
        ("2 * chain_k + 1", "2 * chain_k", "past the end of chain_powers"),
        ("chain_k = 1", "chain_k = 2", "before writing"),
        ("chain_k = 1", "chain_k = 0", "index -1"),
        ("< INV_CHAIN_LAST_SQUARINGS", "< chain_n + 1", "too many steps"),
        (LAST, f"break; {LAST}", "`break`"),
        (END, f"{END}; fpsqr_mont(a, a)", "code after"),
        (START, "#define FPINV_CHAIN_MONT(b)", "`a`"),
        (START, "#define OTHER(a)", "needs this macro"),
        (START, f"#define fpsqr_mont fpcopy\n{START}", "a macro changes"),
        (START, f"#define chain_n chain_k\n{START}", "a macro changes"),
        (END, f"{END}\n#ifdef X\n{START}\n#endif", "either way"),
        (END, f"{END}\n#ifdef _ARM_\n{START}\n#endif", "redefined"),
    ],
)
def test_other_code_fails(old, new, cause, tmp_path):
    report = report_after(old, new, tmp_path)
    assert not report.ok and "FPINV_CHAIN_MONT" in repr(report) and cause in repr(report), report
