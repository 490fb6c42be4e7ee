"""The manual's commands print what it shows, and everything public has an example."""

import inspect
import pkgutil
import re
import shutil
import tomllib
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from importlib import import_module

import mutants
import pytest
from support import ROOT, cli, shell_words

import sage_sidh
from sage_sidh import formulas, protocol

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.rst"))]
CHAPTERS = sorted((ROOT / "doctests").glob("*.rst"))
#: A command after a prompt, and the lines below it, up to the next prompt or the end of the block.
TRANSCRIPT = re.compile(r"(?m)^( *)\$ sage-sidh (.*)\n((?:\1(?!\$ |```).+\n|\n(?=\1 *\S))*)")


def transcripts(page):
    """Return each command of a page, with the output that is shown for it."""
    found = TRANSCRIPT.findall(page.read_text().replace("\\\n", ""))
    return [(command, shown.strip()) for _, command, shown in found]


def is_shown_rightly(shown, text):
    """Whether a text begins as shown, up to white space. Three dots stand for anything."""
    return OutputChecker().check_output(f"{shown}...", text, ELLIPSIS | NORMALIZE_WHITESPACE)


@pytest.mark.parametrize("page", list(filter(transcripts, PAGES)), ids=lambda page: page.name)
def test_commands_print_what_is_shown(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for command, shown in transcripts(page):
        outcome = cli(*shell_words(command))
        # The audit expects its refutations, so only those of prove are failures.
        is_refuted = command.startswith("prove") and re.match(r"\S+: refuted", shown)
        assert outcome.status == (1 if is_refuted else 0), command
        assert is_shown_rightly(shown, outcome.out), f"{command}\n{outcome.out}"


def test_the_readme_shows_a_real_header():
    (shown,) = re.findall(r"(?s)```c\n(.*?)\n```", (ROOT / "README.md").read_text())
    header = sage_sidh.generate("p434", formats=["c"]).files["p434.h"]
    assert is_shown_rightly(f"... {shown}", header)


def test_the_table_of_real_libraries_follows_their_manifests():
    page = (ROOT / "docs" / "prove.rst").read_text()
    rows = dict(re.findall(r"(?m)^``(\S+\.toml)`` +(\d.*(?:\n .*)*)", page))
    manifests = {k.name: tomllib.loads(k.read_text()) for k in (ROOT / "examples").glob("*.toml")}
    assert set(rows) == {name for name in manifests if "algorithms" not in name}
    for name, row in rows.items():
        parts = [name, *manifests[name].get("also", [])]
        entries = [entry for part in parts for entry in manifests[part]["function"]]
        if "not_covered" not in manifests[name]:
            assert row.startswith(f"{len(entries)} entr"), name
        faulty = {entry["name"] for entry in entries if entry.get("expect") == "refuted"}
        assert re.findall(r"(\d+) are refuted", row) == ([str(len(faulty))] if faulty else []), name


def test_the_figures_of_the_mutation_test_are_for_todays_claims():
    page = (ROOT / "docs" / "verdicts.rst").read_text()
    assert f"The {len(mutants.PROVED)} proved identities" in page


def test_the_make_targets_that_pages_name_exist():
    named = {
        target
        for page in PAGES
        for target in re.findall(r"(?:`|  |\n)make ([a-z-]+)", page.read_text())
    }
    assert (
        {"params", "test"}
        <= named
        <= set(re.findall(r"(?m)^([a-z-]+):", (ROOT / "Makefile").read_text()))
    )


def public_objects():
    for package in (sage_sidh, protocol):
        yield from (getattr(package, name) for name in package.__all__)
    for path in re.findall(r"autoclass:: ([\w.]+)", (ROOT / "docs" / "api.rst").read_text()):
        yield pkgutil.resolve_name(path)
    for module in pkgutil.iter_modules(formulas.__path__, f"{formulas.__name__}."):
        members = inspect.getmembers(import_module(module.name), inspect.isfunction)
        yield from (f for name, f in members if name[0] != "_" and f.__module__ == module.name)


def test_everything_public_has_an_example():
    objects = list(public_objects())
    for owner in list(filter(inspect.isclass, objects)):
        methods = inspect.getmembers(owner, inspect.isfunction)
        objects += [f for name, f in methods if name[0] != "_" and "sage_sidh" in f.__module__]
    assert len(objects) > 120
    assert [item.__qualname__ for item in objects if "sage: " not in (item.__doc__ or "")] == []


def test_the_doctester_finds_the_examples():
    """It passes silently over examples that it does not recognise."""
    from sage.doctest.control import DocTestDefaults
    from sage.doctest.sources import FileDocTestSource

    def found(path):
        doctests, _ = FileDocTestSource(str(path), DocTestDefaults()).create_doctests({})
        return sum(
            "sig_on_count" not in example.source for test in doctests for example in test.examples
        )

    paths = [*CHAPTERS, *(ROOT / "docs").rglob("*.rst"), *(ROOT / "sage_sidh").rglob("*.py")]
    written = {path: len(re.findall(r"(?m)^ *sage: ", path.read_text())) for path in paths}
    assert {path: found(path) for path in paths} == written and sum(written.values()) > 600


def test_the_manual_includes_every_chapter_and_every_example():
    included = [
        (page.parent / name).resolve()
        for page in (ROOT / "docs").rglob("*.rst")
        for name in re.findall(r"(?m)^\.\. include:: (\S+)", page.read_text())
    ]
    examples = (ROOT / "docs" / "examples").glob("*.rst")
    assert len(CHAPTERS) >= 10 and {path.resolve() for path in (*CHAPTERS, *examples)} <= {
        *included
    }


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_the_book_imports_only_what_is_public(chapter):
    imports = re.findall(r"sage: from (sage_sidh\S*) import (.*)", chapter.read_text())
    used = {getattr(import_module(m), name) for m, names in imports for name in names.split(", ")}
    assert used and used <= set(public_objects())


def test_results_show_as_tables_and_formulas_in_a_notebook():
    assert "<td>cyclo.cube</td><td>proved</td>" in sage_sidh.audit("cyclo.cube")._repr_html_()
    assert "<td>2^7-1</td>" in sage_sidh.find_primes("2^a-1", (7, 7))._repr_html_()
    assert r"\frac" in sage_sidh.derive("xmul")._repr_latex_()
