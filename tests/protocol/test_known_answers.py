"""The official known answers, by their digests, and the kat command."""

from hashlib import sha256

import pytest
from support import as_users_save, cli, reference, refusal

from sage_sidh.protocol import SIDH2017
from sage_sidh.protocol.kat import FIELDS

OFFICIAL = reference("known_answers")


# Between them these records have both flags, all side bits, and square and non-square curves.
@pytest.mark.parametrize(
    ("scheme", "number"), [(k, n) for k, records in OFFICIAL["records"].items() for n in records]
)
def test_some_records(scheme, number):
    record = cli("kat", scheme, "--dump", number).json
    digest = sha256(bytes.fromhex("".join(record[field] for field in FIELDS))).hexdigest()
    assert digest == OFFICIAL["records"][scheme][number]
    sent, received = (
        [step["value"] for step in record[phase] if step["name"] == "j"]
        for phase in ("encapsulate", "decapsulate")
    )
    assert sent == received != []


@pytest.mark.exhaustive
@pytest.mark.parametrize("scheme", OFFICIAL["files"])
def test_whole_files(scheme):
    text = cli("kat", scheme, "--jobs=1").out
    assert sha256(text.encode()).hexdigest() == OFFICIAL["files"][scheme]


@pytest.mark.parametrize("exchange", OFFICIAL["exchanges_2017"], ids=range(8))
def test_the_exchanges_of_2017(exchange):
    sidh = SIDH2017("p751")
    secrets = {
        side: int.from_bytes(bytes.fromhex(exchange[f"sk_{side}"]), "little") for side in "AB"
    }
    keys = [sidh.public_key(side, secrets[side]) for side in "AB"]
    short = list(map(sidh.compress, "AB", keys))
    shared = sidh.shared_secret("A", secrets["A"], short[1])
    assert shared == sidh.shared_secret("B", secrets["B"], short[0])
    assert sha256(b"".join([*keys, *short, shared])).hexdigest() == exchange["sha256"]


@pytest.mark.parametrize("scheme", ["2^71*3^48-1_compressed", "4*3^47*5^31-1"])
def test_verify_names_the_first_difference(scheme, tmp_path):
    path = tmp_path / "answers.rsp"
    assert cli("kat", scheme, "--count", 3, "--out", path).status == 0
    lines = path.read_text().splitlines()
    path.write_bytes(as_users_save("\n".join(lines).lower()))
    assert cli("kat", scheme, "--verify", path, "--json").json["agreeing"] == 3
    lines[13] = lines[13][:-2] + f"{int(lines[13][-2:], 16) ^ 1:02X}"
    path.write_text("\n".join(lines))
    outcome = cli("kat", scheme, "--verify", path)
    assert outcome.status == 1 and "line 14: record 1 differs in ct" in outcome.out
    assert "--force" in refusal("kat", scheme, "--count", 3, "--out", path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "records"), ("count = 0\nseed = 00", "no pk"), ("count = 0\nseed = 0", "hexadecimal")],
)
def test_bad_files(text, cause, tmp_path):
    (tmp_path / "bad.rsp").write_text(text)
    assert cause in refusal("kat", "p182", "--verify", tmp_path / "bad.rsp")
