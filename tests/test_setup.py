"""The scripts behind the Makefile: what they refuse, and which installer gets which settings."""

import os
import platform
import sys
import sysconfig

import check_python
import install
import make_params
import pytest


@pytest.mark.parametrize("version", [(3, 10, 13), (3, 15, 0), (4, 0, 0)])
def test_a_python_without_wheels_is_told_what_to_do(version, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"3.11 to 3.14.*PYTHON="):
        patch.setattr(sys, "version_info", version)
        check_python.check_version(own_sage=False)


@pytest.mark.parametrize(
    ("version", "machine", "compiled"),
    [
        ((3, 11, 0), "x86_64", False),
        ((3, 12, 9), "x86_64", False),
        ((3, 13, 0), "x86_64", True),
        ((3, 11, 0), "aarch64", True),
    ],
)
def test_a_compiler_is_wanted_only_where_a_wheel_is_lacking(
    version, machine, compiled, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", version)
        patch.setattr(platform, "machine", lambda: machine)
        answer = check_python.must_compile()
    assert answer == compiled


def test_a_missing_compiler_or_header_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("CC", "no-such-cc -O2")
    with pytest.raises(SystemExit, match="C compiler no-such-cc is missing"):
        check_python.check_build_tools()
    monkeypatch.setenv("CC", sys.executable)
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    with pytest.raises(SystemExit, match=r"Python\.h is missing"):
        check_python.check_build_tools()


def test_sage_versions_are_compared_as_numbers(monkeypatch):
    for version in ("10.4", "10.10.beta1", "11.0"):
        monkeypatch.setattr("sage.version.version", version)
        check_python.check_own_sage()
    for version in ("9.8", "10.3"):
        monkeypatch.setattr("sage.version.version", version)
        with pytest.raises(SystemExit, match=rf"10.4 or later.* has {version}"):
            check_python.check_own_sage()


def test_uv_looks_for_packages_where_pip_would(monkeypatch, tmp_path):
    (tmp_path / "pip.conf").write_text(
        "[install]\nindex-url = file:///for-install\n"
        "[global]\nindex-url = file:///for-all\nquiet = 2\nretries = 1\n"
        "find-links =\n  /first\n  /second\n"
        "[download]\nno-index = true\n"
    )
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_RETRIES", "7")
    settings = install.pip_settings()
    variables = install.uv_environment(settings)
    assert variables["UV_DEFAULT_INDEX"] == "file:///for-install"
    assert variables["UV_FIND_LINKS"] == "/first,/second"
    assert variables["UV_HTTP_RETRIES"] == "7"
    assert "no-index" not in settings
    assert settings.keys() <= install.UV_VARIABLES.keys() | install.IRRELEVANT


@pytest.mark.parametrize(
    ("settings", "uv_works", "installers"),
    [
        ({"index-url": "file:///mirror", "no-color": "1"}, True, ["uv"]),
        ({}, False, ["uv", "pip"]),
        ({"no-index": "true"}, True, ["pip"]),
    ],
)
def test_pip_does_what_uv_cannot(settings, uv_works, installers, monkeypatch):
    used = []
    monkeypatch.setattr(install, "pip_settings", lambda: settings)
    monkeypatch.setattr(install, "install_with_uv", lambda *_: used.append("uv") or uv_works)
    monkeypatch.setattr(install, "install_with_pip", lambda *_: used.append("pip") or True)
    assert install.install(["."]) and used == installers


def test_make_params_emits_beside_the_tables_and_fails_if_a_command_does(tmp_path, capsys):
    assert make_params.write_all(str(tmp_path), ["15", "2^4*3^3-1"]) == 2
    assert capsys.readouterr().err == "sage-sidh: '15' is not prime\n"
    assert {"p9.h", "formulas.h", "formulas.rs"} <= {path.name for path in tmp_path.iterdir()}
