"""The pqcrypto-sidh headers mean the same in whichever order they are included."""

import subprocess

import pytest
from support import STRICT, reference, run, tool

from sage_sidh import Parameters, generate

HEADER = '#include "P434_macros.h"\n'
UPSTREAM = reference("pqcrypto_sidh")["p434"]["macros"]
WORD_COUNTS = ["NWORDS_FIELD", "MAXWORDS_FIELD", "NWORDS_ORDER", "p434_ZERO_WORDS"]
SIZES = ["CRYPTO_SECRETKEYBYTES", "CRYPTO_PUBLICKEYBYTES", "CRYPTO_CIPHERTEXTBYTES"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("headers")
    generate("p434", "pqcrypto-sidh").write(folder)
    return folder


def require_values(folder, opening, values, *flags):
    """Compile a file that is valid only if the macros have these values."""
    lines = [f"typedef char is_{name}[{name} == {n} ? 1 : -1];\n" for name, n in values.items()]
    command = [tool("cc"), "-std=c99", *STRICT, *flags, "-fsyntax-only", "-xc", "-"]
    run(*command, input=opening + "".join(lines), cwd=folder)


@pytest.mark.parametrize(("radix", "counts"), [(32, [14, 14, 8, 6]), (64, [7, 7, 4, 3])])
def test_word_counts(radix, counts, folder):
    config, values = f"#define RADIX {radix}\n", dict(zip(WORD_COUNTS, counts))
    require_values(folder, config + HEADER, values)
    require_values(folder, HEADER + config, values)
    require_values(folder, HEADER, values, "-D_X86_" if radix == 32 else "-D_AMD64_")


@pytest.mark.parametrize("switch", ["#define COMPRESS\n", "#define COMPRESS 1\n"])
def test_key_sizes(switch, folder):
    compressed = {name: UPSTREAM[f"COMPRESSED_{name}"] for name in SIZES}
    require_values(folder, switch + HEADER, compressed)
    require_values(folder, HEADER + switch, compressed)
    require_values(folder, HEADER, {name: UPSTREAM[name] for name in SIZES})


@pytest.mark.parametrize("other", ["P434_compressed_dlog_tables.c", "P434_macros.h"])
def test_files_for_another_window_do_not_compile_with_the_header(other, folder, tmp_path):
    generate(Parameters("p434", {3: 2}), "pqcrypto-sidh").write(tmp_path)
    foreign = f'#include "{tmp_path / other}"\n'
    for text in (HEADER + foreign, foreign + HEADER):
        command = [tool("cc"), "-fsyntax-only", "-xc", "-"]
        done = subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True)
        assert done.returncode != 0 and "W_3" in done.stderr
