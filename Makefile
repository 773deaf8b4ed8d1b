# Each target sets up $(VENV) itself, and writes under results/<target>/.
#   make table2 CORPUS=sample      another corpus
#   make table2 ARGS='--seed 1'    more options for the script, or for pytest
#   make test VENV=.venv-new PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The shell reads CORPUS from the environment, so that no character in it is taken for a command.
export CORPUS

EXPERIMENTS := demo table2 table3 compare-solvers instances mmr-tables mmr-tuning greedy-gap \
	context-gap bench

.PHONY: $(EXPERIMENTS) cross-check test lint
.DELETE_ON_ERROR:

bench: $(VENV)/installed-dev
# It holds torch, which is large, so only what needs an encoder installs it.
context-gap bench $(if $(filter --full,$(ARGS)),test): $(VENV)/installed-embedding

$(EXPERIMENTS): $(VENV)/installed
	@$(BIN)/python -m packsum.experiments.$(subst -,_,$@) $${CORPUS:+--corpus "$$CORPUS"} $(ARGS)

cross-check: $(VENV)/installed
	@$(BIN)/python -m packsum.experiments.cross_check $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A folder that the user names is never emptied.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("packsum needs Python 3.11 or later: try make PYTHON=python3.11")'
	@$(PYTHON) -m venv $(if $(filter .venv,$(VENV)),--clear) $(VENV)

$(VENV)/installed: pyproject.toml $(BIN)/pip
	@echo "Installing packsum into $(VENV)" >&2
	@$(BIN)/python -m pip install --quiet --editable . >&2
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed
	@echo "Installing the development tools into $(VENV)" >&2
	@$(BIN)/python -m pip install --quiet --editable '.[dev]' >&2
	@touch $@

$(VENV)/installed-embedding: $(VENV)/installed
	@echo "Installing the encoder's libraries into $(VENV)" >&2
	@$(BIN)/python -m pip install --quiet --editable '.[embedding]' >&2
	@touch $@
