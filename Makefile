# If PYTHON has SageMath, that Sage is used from a thin environment in .venv-own and is never
# written to. Otherwise PYTHON is one of 3.11 to 3.14, and .venv gets Sage from wheels.
PYTHON ?= python3
OUT ?= build/params
# The largest come first, so that the cores finish together.
PRESETS := p751 p610 p503 p434 p426

OWN_SAGE := $(shell "$(PYTHON)" -c 'import importlib.util, os, sys; \
    importlib.util.find_spec("sage.all") and sys.prefix != os.path.abspath(".venv") \
    and print(sys.prefix)' 2>/dev/null)

ifeq ($(OWN_SAGE),)
VENV := .venv
READY := $(VENV)/.ready
SAGE_EXTRA := passagemath,
INSTALL := $(VENV)/bin/python scripts/install.py
# Compiling all of Sage to bytecode would take longer than installing it. Python compiles each
# module when it is first imported instead, and has to keep the result.
unexport PYTHONDONTWRITEBYTECODE
else
VENV := .venv-own
READY := $(VENV)/.ready-$(firstword $(shell echo "$(OWN_SAGE)" | cksum))
# Only pip sees the packages that Sage has already; uv would put other versions in front of them.
INSTALL := $(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --only-binary=:all:
export PATH := $(OWN_SAGE)/bin:$(PATH)
endif

BIN := $(VENV)/bin

# The prime reaches the recipe through the environment, so neither make nor the shell reads it.
override PRIME := $(value PRIME)
export PRIME

.PHONY: help setup params audit test test-exhaustive test-install test-upstream lint docs bench clean
.NOTPARALLEL:

help:  ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 18

setup: $(READY)  ## install Sage and sage-sidh

ifeq ($(OWN_SAGE),)
$(BIN)/pip:
	@"$(PYTHON)" scripts/check_python.py
	@echo "Installing SageMath into $(VENV): about 4 GB, the first time only."
	@"$(PYTHON)" -m venv $(VENV)

$(READY): pyproject.toml | $(BIN)/pip
	@$(INSTALL) --editable '.[passagemath]'
	@$(BIN)/python -c 'import sage.all'
	@touch $@
else
$(READY): pyproject.toml
	@"$(PYTHON)" scripts/check_python.py --own-sage
	@echo "Using the SageMath in $(OWN_SAGE), from $(VENV)."
	@"$(PYTHON)" -m venv --clear $(VENV)
	@"$(PYTHON)" -c 'import site; [print(f"import site; site.addsitedir({d!r})") for d in site.getsitepackages()]' \
	    > "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/own-sage.pth"
	@$(INSTALL) --editable .
	@touch $@
endif

$(VENV)/.with-%: $(READY)
	$(INSTALL) --editable '.[$(SAGE_EXTRA)$*]'
	@touch $@

params: $(READY)  ## prove and emit the formulas, and write and check the tables; PRIME=... for another prime
	@if [ -n "$$PRIME" ]; then set -- "$$PRIME"; else set -- $(PRESETS); fi; \
	$(BIN)/python scripts/make_params.py "$(OUT)" "$$@"
	@echo "The files are in $(OUT)."

audit: $(READY)  ## audit the papers; write build/audit/report.html and the certificates
	@$(BIN)/sage-sidh audit --html build/audit/report.html --certificates build/audit/certificates
	@echo "The report is build/audit/report.html."

test: $(VENV)/.with-test  ## run the doctests and the tests
	$(BIN)/python scripts/run_doctests.py -p 0 --initial doctests docs/examples sage_sidh
	$(BIN)/python -m pytest -n auto --dist worksteal

test-exhaustive: $(VENV)/.with-test  ## all 800 known answers, every mutant and every certificate
	$(BIN)/python -m pytest -n auto --dist worksteal -m exhaustive

test-install: $(VENV)/.with-test  ## install from a wheel, an sdist and git, and without Sage; use each
	$(BIN)/python -m pytest -m install

test-upstream:  ## run `make test` in conda-forge's SageMath 10.9, or SAGE_VERSION; needs micromamba
	.ci/upstream

lint: $(VENV)/.with-lint $(VENV)/.with-test  ## ruff, mypy and the import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.with-docs  ## build the manual into build/docs
	$(BIN)/python -m sphinx -W --keep-going -q -E -b html docs build/docs
	@echo "The manual is build/docs/index.html."

bench: $(READY)  ## time every job beside its baseline
	$(BIN)/python benchmarks/run.py

clean:  ## remove build/
	rm -rf build
