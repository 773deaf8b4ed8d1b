# Each target sets up .venv itself, and writes under results/<target>/.
#   make table2 CORPUS=sample      another corpus
#   make table2 ARGS='--seed 1'    more options for the script, or for pytest
PYTHON ?= python3
BIN := .venv/bin

# The shell reads CORPUS from the environment, so that no character in it is taken for a command.
export CORPUS

EXPERIMENTS := demo table2 table3 compare-solvers mmr-tables mmr-tuning greedy-gap bench

.PHONY: $(EXPERIMENTS) cross-check test lint
.DELETE_ON_ERROR:

bench: .venv/installed-dev

$(EXPERIMENTS): .venv/installed
	@$(BIN)/python -m packsum.experiments.$(subst -,_,$@) $${CORPUS:+--corpus "$$CORPUS"} $(ARGS)

cross-check: .venv/installed
	@$(BIN)/python -m packsum.experiments.cross_check $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("packsum needs Python 3.11 or later: try make PYTHON=python3.11")'
	@$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml $(BIN)/pip
	@echo "Installing packsum into .venv" >&2
	@$(BIN)/python -m pip install --quiet --editable . >&2
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the development tools into .venv" >&2
	@$(BIN)/python -m pip install --quiet --editable '.[dev]' >&2
	@touch $@
