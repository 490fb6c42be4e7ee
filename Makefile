# PYTHON is any Python 3.11 or later. If it has SageMath, that Sage is used from a thin
# environment in .venv-own and is never written to. Otherwise .venv gets Sage from wheels.
PYTHON ?= python3
OUT ?= build/params
PRESETS := p434 p503 p610 p751 p426

OWN_SAGE := $(shell "$(PYTHON)" -c 'import importlib.util, os, sys; \
    importlib.util.find_spec("sage.all") and sys.prefix != os.path.abspath(".venv") \
    and print(sys.prefix)' 2>/dev/null)

ifeq ($(OWN_SAGE),)
VENV := .venv
SAGE_EXTRA := [passagemath]
READY := $(VENV)/.ready
else
VENV := .venv-own
READY := $(VENV)/.ready-$(firstword $(shell echo "$(OWN_SAGE)" | cksum))
export PATH := $(OWN_SAGE)/bin:$(PATH)
endif

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --only-binary=:all:

# The prime reaches the recipe through the environment, so neither make nor the shell reads it.
override PRIME := $(value PRIME)
export PRIME

.PHONY: help setup params audit test test-exhaustive test-install test-upstream lint docs bench clean
.NOTPARALLEL:

help:  ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 18

setup: $(READY)  ## install Sage and sage-sidh

$(READY): pyproject.toml
	@"$(PYTHON)" -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed")'
ifeq ($(OWN_SAGE),)
	@test -d $(VENV) || echo "Installing SageMath into $(VENV): about 4 GB and a few minutes, the first time only."
	@"$(PYTHON)" -m venv $(VENV)
else
	@echo "Using the SageMath in $(OWN_SAGE), from $(VENV)."
	@"$(PYTHON)" -m venv --clear $(VENV)
	@"$(PYTHON)" -c 'import site; [print(f"import site; site.addsitedir({d!r})") for d in site.getsitepackages()]' \
	    > "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/own-sage.pth"
endif
	@$(INSTALL) --editable '.$(SAGE_EXTRA)'
	@touch $@

$(VENV)/.with-%: $(READY)
	$(INSTALL) --editable '.[$*]'
	@touch $@

params: $(READY)  ## prove the formulas, then write and check the tables; PRIME=... for another prime
	@$(BIN)/sage-sidh audit --quiet
	@set -e; if [ -n "$$PRIME" ]; then set -- "$$PRIME"; else set -- $(PRESETS); fi; \
	for prime; do for target in generic pqcrypto-sidh; do \
	    $(BIN)/sage-sidh params --target $$target --if-applicable --check --out "$(OUT)" -- "$$prime"; \
	done; done
	@echo "The files are in $(OUT)."

audit: $(READY)  ## audit the papers; write build/audit/report.html and the certificates
	@$(BIN)/sage-sidh audit --html build/audit/report.html --certificates build/audit/certificates
	@echo "The report is build/audit/report.html."

test: $(VENV)/.with-test  ## run the doctests and the tests
	$(BIN)/python -m sage.doctest -p 0 --initial doctests sage_sidh
	$(BIN)/python -m pytest -n auto --dist worksteal

test-exhaustive: $(VENV)/.with-test  ## all 800 known answers, every mutant and every certificate
	$(BIN)/python -m pytest -n auto --dist worksteal -m exhaustive

test-install: $(VENV)/.with-test  ## install from a wheel, an sdist and git, and use each
	$(BIN)/python -m pytest -m install

test-upstream:  ## run `make test` in conda-forge's SageMath 10.9; needs micromamba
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
