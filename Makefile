# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
C_FILES := $(wildcard native/*.[ch] native/*/*.[ch])

.PHONY: demo install test lint format

demo: install
	$(BIN)/dedux demo

install: .venv/installed

test: .venv/installed-test
	$(BIN)/pytest -n auto $(PYTEST_ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(CC) -std=gnu11 -O2 -Wall -Wextra -Werror -fPIC -I native -shared $(filter %.c,$(C_FILES)) -o /dev/null -lm

format: .venv/installed-lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(C_FILES)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q dedux
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
