"""Files that a released version wrote keep opening."""

import json
import shutil

import pytest
from support import ROOT, refusal

from sage_sidh import check, find_primes
from sage_sidh.params.search.candidates import batch_length

STORED = ROOT / "tests" / "data" / "stored"


def test_parameters_of_version_1():
    assert check(STORED / "v1.json", 71).ok


def test_a_checkpoint_of_version_1(tmp_path):
    search = {"shape": "c*2^f-1", "bits": (10, 16), "ranges": {"c": (1, 9)}}
    path = shutil.copy(STORED / "v1.checkpoint", tmp_path)
    assert find_primes(**search, checkpoint=path) == find_primes(**search) != []


# Release 0.1.0 was stopped in the middle of each of these searches. The numbers are what it
# reported as done after each batch, when it ran them whole.
STOPPED_SEARCHES = {
    "cofactors": (
        {"shape": "c*2^f-1", "bits": (300, 303), "ranges": {"c": (1, 3000)}},
        [5000, 10000, 12000],
    ),
    "powers": (
        {"shape": "2^a*3^b-1", "bits": (1400, 1425), "balance": 200},
        [1093, 2183, 3246, 3282],
    ),
    # Release 0.2.0 wrote this one. It went through the candidates that its filters rule out.
    "filters": (
        {"shape": "c*2^f-1", "bits": (197, 204), "ranges": {"c": (1, 3000)}, "min_zero_words": 3},
        [5000, 10000, 15000, 20000, 24000],
    ),
    "limit": (
        {"shape": "c*2^f-1", "ranges": {"f": (100, 102)}, "limit": 25},
        [64, 128, 256, 512, 1024],
    ),
}


@pytest.mark.parametrize("name", STOPPED_SEARCHES)
def test_a_search_that_version_1_left_unfinished_goes_on_where_it_stopped(name, tmp_path):
    """A checkpoint counts batches, so this fails if they are cut or ordered in any other way."""
    search, milestones = STOPPED_SEARCHES[name]
    stored_path = STORED / f"v1_stopped_{name}.checkpoint"
    stored = json.loads(stored_path.read_text())

    reports = []
    path = shutil.copy(stored_path, tmp_path)
    resumed = find_primes(
        **search, checkpoint=path, jobs=1, progress=lambda task, done, total: reports.append(done)
    )
    assert reports == milestones[stored["done"] :] != []

    path = tmp_path / "whole.checkpoint"
    whole = find_primes(**search, checkpoint=path, jobs=1)
    assert resumed.to_json() == whole.to_json() and 0 < len(stored["found"]) < len(whole)
    assert json.loads(path.read_text())["found"][: len(stored["found"])] == stored["found"]


def test_the_batches_of_huge_numbers_are_as_long_as_in_version_1():
    assert [batch_length(bits) for bits in (4000, 6900, 7000, 16000)] == [46, 9, 8, 8]


def test_later_versions_are_refused(tmp_path):
    text = (STORED / "v1.json").read_text().replace('"format_version": 1', '"format_version": 2')
    (tmp_path / "v2.json").write_text(text)
    (tmp_path / "v2.toml").write_text("format_version = 2")
    assert "format_version" in refusal("check", tmp_path / "v2.json", "--prime", 71)
    assert "format_version" in refusal("prove", tmp_path / "v2.toml")
