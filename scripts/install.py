"""Install into the running Python's environment, with the arguments of ``pip install``.

uv installs Sage's wheels several times as fast as pip, but does not read pip's configuration, so
we hand it over. If pip has a setting that we cannot hand over, or uv fails, pip does the work.
"""

import ast
import os
import re
import subprocess
import sys
from importlib.util import find_spec

from check_python import must_compile

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]

#: For each of pip's settings, the environment variable that tells uv the same. Unlike a command
#: line, the environment does not show an index's password to other users.
UV_VARIABLES = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
    "retries": "UV_HTTP_RETRIES",
}

#: Settings that change neither what is installed in a virtual environment nor where it comes from.
IRRELEVANT = {
    "break-system-packages",
    "cache-dir",
    "config-file",
    "disable-pip-version-check",
    "index",
    "no-cache-dir",
    "no-color",
    "no-input",
    "progress-bar",
    "quiet",
    "require-virtualenv",
    "root-user-action",
    "verbose",
}


def pip_settings() -> dict[str, str]:
    """Return the settings of ``pip install``, from pip's files and environment variables."""
    # A user's `quiet` would silence the listing, which we would take for having no settings.
    audible = os.environ | {"PIP_QUIET": "0"}
    listing = subprocess.check_output([*PIP, "config", "list"], env=audible, text=True)
    settings = {}
    for section in ("global", "install", ":env:"):  # Each overrides those before it.
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*)$", listing):
            settings[name] = ast.literal_eval(value)
    return settings


def uv_environment(settings: dict[str, str]) -> dict[str, str]:
    """Return the variables that make uv look for packages where pip would."""
    # Like pip, trust the system's certificates, and take the best version from any index.
    variables = {"UV_SYSTEM_CERTS": "1", "UV_INDEX_STRATEGY": "unsafe-best-match"}
    for name, value in settings.items():
        if name == "find-links":
            variables[UV_VARIABLES[name]] = ",".join(value.split())
        elif name in ("extra-index-url", "trusted-host"):
            variables[UV_VARIABLES[name]] = " ".join(value.split())
        elif name in UV_VARIABLES:
            variables[UV_VARIABLES[name]] = value
    return variables


def install_with_pip(arguments: list[str]) -> bool:
    return subprocess.run([*PIP, "install", "--quiet", *arguments]).returncode == 0


def install_with_uv(arguments: list[str], settings: dict[str, str]) -> bool:
    if not find_spec("uv") and not install_with_pip(["--only-binary=:all:", "uv~=0.14"]):
        return False
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
    environment = os.environ | uv_environment(settings)
    # Unlike pip, uv applies --only-binary to the clone as well.
    command = [*uv, *arguments, "--no-binary=sage-sidh"]
    return subprocess.run(command, env=environment).returncode == 0


def install(requirements: list[str]) -> bool:
    arguments = ["--only-binary=:all:", *requirements]
    if must_compile():
        arguments.append("--no-binary=memory-allocator")
    settings = pip_settings()
    only_for_pip = sorted(settings.keys() - UV_VARIABLES.keys() - IRRELEVANT)
    if only_for_pip:
        print(f"Installing with pip, which is slower, to follow its {', '.join(only_for_pip)}.")
    elif install_with_uv(arguments, settings):
        return True
    else:
        print("uv failed. Installing with pip, which is slower.")
    return install_with_pip(arguments)


if __name__ == "__main__":
    sys.exit(0 if install(sys.argv[1:]) else 1)
