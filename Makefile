PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint

run: .venv/app-installed
	$(BIN)/softmax-lab $(ARGS)

test: .venv/dev-installed
	$(BIN)/pytest -rs -n 2 --dist loadfile

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

.venv/dev-installed: .venv/app-installed
	$(BIN)/pip install -e ".[dev]"
	touch $@
