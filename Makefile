PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint

demo: .venv/has-product
	$(BIN)/rocteach report --pdf

test: .venv/has-test
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/has-product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# One of the optional sets in pyproject.toml: test, lint or bench.
.venv/has-%: .venv/has-product
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
