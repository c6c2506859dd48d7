PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
# Snakemake's `immutables` has no wheel. Without a compiler, this leaves it to its pure Python version.
COMPILER := $(if $(shell command -v gcc || command -v cc),,CC=true LDSHARED=true)

.PHONY: setup run test test-all lint docs pins

setup: .venv/installed

.venv/installed: envs/pins.txt pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet uv==0.14.1
	$(COMPILER) $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r envs/pins.txt -e .
	touch $@

run: setup
	$(BIN)/snakemake --cores $(CORES) $(if $(FULL_LOG),,--logger fslib)

test: setup
	$(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal -m "not slow"

test-all: setup
	$(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

docs: setup
	$(BIN)/python docs/generate.py

pins: setup
	$(BIN)/uv pip compile --quiet --universal --upgrade --extra dev --extra weka --no-header --no-annotate \
		pyproject.toml -o envs/pins.txt
