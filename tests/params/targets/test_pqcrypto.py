"""The pqcrypto-sidh target against the digests of Microsoft's library."""

import re
from functools import cache
from hashlib import sha256

import pytest
from support import STRICT, cli, reference, refusal, run, tool

from sage_sidh import check, generate

UPSTREAM = reference("pqcrypto_sidh")
PRIMES = ["p434", "p503", "p610", "p751"]
output = cache(lambda prime: generate(prime, "pqcrypto-sidh"))


def arrays(text):
    for kind, name, body in re.findall(r"const ([\w ]+) (\w+)(?:\[\d+\])+ = (\{[^;]*);", text):
        yield name, kind, [int(word, 0) for word in re.findall(r"-?\w+", body)]


def digests(*texts):
    def packed(kind, word):
        return word.to_bytes(8 if kind == "uint64_t" else 4, "little", signed=kind == "int")

    return {
        name: sha256(b"".join(packed(kind, word) for word in words)).hexdigest()
        for name, kind, words in arrays("".join(texts))
    }


@pytest.mark.parametrize("prime", PRIMES)
def test_every_array_is_upstreams(prime):
    files = output(prime).files
    assert digests(files[f"{prime.upper()}_constants.h"]) == UPSTREAM[prime]["plain"]
    compressed = (text for name, text in files.items() if "compressed" in name)
    assert digests(*compressed) == UPSTREAM[prime]["compressed"]


@pytest.mark.parametrize("prime", PRIMES)
def test_every_macro_is_upstreams(prime, tmp_path):
    output(prime).write(tmp_path)
    for name, flags in (("plain", []), ("compressed", ["-DCOMPRESS"])):
        wanted = dict(UPSTREAM[prime]["macros"])
        for key in [key for key in wanted if re.match("COMPRESSED_(CRYPTO|SIDH)", key)]:
            value = wanted.pop(key)
            wanted |= {key.removeprefix("COMPRESSED_"): value} if flags else {}
        prints = "".join(f'printf("%d ", {key});\n' for key in wanted)
        (tmp_path / f"{name}.c").write_text(
            f'#include <stdio.h>\n#include "{prime.upper()}_macros.h"\n'
            f"int main(void) {{ {prints} return 0; }}\n"
        )
        run(tool("cc"), *flags, f"{name}.c", "-o", name, cwd=tmp_path)
        assert dict(zip(wanted, map(int, run(tmp_path / name).split()))) == wanted


def test_each_file_compiles_alone(tmp_path):
    for path in generate("2^273*3^172-1", "pqcrypto-sidh").write(tmp_path):
        assert run(tool("cc"), "-std=c99", *STRICT, "-fsyntax-only", "-xc", path) == ""


@pytest.mark.parametrize("prime", ["p434", "2^273*3^172-1"])
def test_the_chain_raises_to_the_power_that_inversion_needs(prime, tmp_path):
    """With sums for products, the macro computes its own exponent."""
    written = output(prime)
    written.write(tmp_path)
    chain = next(name for name in written.files if "chain" in name)
    modulus = 2**61 - 1
    (tmp_path / "chain.c").write_text(
        "#include <stdio.h>\ntypedef unsigned long long felm_t[1];\n"
        "#define fpcopy(a, c) ((c)[0] = (a)[0])\n"
        f"#define fpmul_mont(a, b, c) ((c)[0] = ((a)[0] + (b)[0]) % {modulus}ull)\n"
        "#define fpsqr_mont(a, c) fpmul_mont(a, a, c)\n"
        f'#include "{chain}"\n'
        'int main(void) { felm_t a = {1}; FPINV_CHAIN_MONT(a); printf("%llu", a[0]); return 0; }\n'
    )
    run(tool("cc"), "chain.c", "-o", "chain", cwd=tmp_path)
    assert int(run(tmp_path / "chain")) == (written.parameters.p - 3) // 4 % modulus


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["p426"], "2^a*3^b-1"),
        (["p434", "--window", "2=5"], "divide"),
        (["p434", "--word", "32"], "64-bit"),
        (["2^4*3^3-1"], "cannot run"),
    ],
)
def test_what_the_library_cannot_run_is_refused(arguments, reason, tmp_path):
    assert reason in refusal("params", *arguments, "--target", "pqcrypto-sidh", "--out", tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("prime", "reason"), [("2^73*3^38-1", "divide 73"), ("2^125*3^88-1", "undefined")]
)
def test_plain_keys_are_served_where_compressed_ones_cannot_be(prime, reason, tmp_path):
    written = output(prime)
    assert [name[5:] for name in written.files] == ["macros.h", "constants.h", "inv_chain.h"]
    (note,) = written.notes
    assert reason in note and check(written.write(tmp_path), prime).ok


def test_one_buffer_holds_the_compressed_key_of_either_party(tmp_path):
    """For p697, Alice's key has three scalars of 43 bytes, and Bob's three of 45."""
    output("p697").write(tmp_path)
    (tmp_path / "sizes.c").write_text(
        '#define COMPRESS\n#include "P697_macros.h"\n'
        "char alice[CRYPTO_PUBLICKEYBYTES == 3 * 43 + 176 + 3 ? 1 : -1];\n"
        "char either[SIDH_PUBLICKEYBYTES == 3 * 45 + 176 + 3 ? 1 : -1];\n"
    )
    run(tool("cc"), "-fsyntax-only", "sizes.c", cwd=tmp_path)
    header = tmp_path / "P697_macros.h"
    assert check(header, "p697").ok
    header.write_text(header.read_text().replace("KEYBYTES 314", "KEYBYTES 308"))
    assert "SIDH_PUBLICKEYBYTES: wrong" in repr(check(header, "p697"))


def test_a_target_that_does_not_apply_can_be_skipped(tmp_path):
    outcome = cli("params", "p426", "--target=pqcrypto-sidh", "--if-applicable", "--out", tmp_path)
    assert (outcome.status, outcome.out[:8]) == (0, "skipped:")
