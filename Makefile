# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
C_FILES := $(wildcard native/*.[ch] native/*/*.[ch])

.PHONY: demo install test sanitize sanitize-address sanitize-thread lint format

demo: install
	$(BIN)/dedux demo

install: .venv/installed

test: .venv/installed-test
	$(BIN)/pytest -n auto $(PYTEST_ARGS)

# Python was not built with a sanitizer, so its library is preloaded, though not into the compiler.
# Some kernels put memory where a sanitizer cannot follow, unless setarch stops them.
sanitized = DEDUX_CFLAGS='-O0 -g1 $(2)' DEDUX_SPEC_CFLAGS= CC='env -u LD_PRELOAD $(CC)' \
	OPENBLAS_NUM_THREADS=1 $(shell setarch -R true 2> /dev/null && echo setarch -R) \
	env LD_PRELOAD=$$($(CC) -print-file-name=lib$(1).so) \
	$(BIN)/pytest -q --capture=sys -p no:cacheprovider -p no:xdist $(PYTEST_ARGS)
ADDRESS_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all -DDX_SEPARATE_ALLOCATIONS
ADDRESS_TESTS ?= tests/sanitizers/fuzz.py tests/sanitizers/test_faults.py
THREAD_TESTS ?= tests/sanitizers/races.py

sanitize: .venv/installed-test
	$(MAKE) -j2 --output-sync sanitize-address sanitize-thread

sanitize-address: .venv/installed-test
	UBSAN_OPTIONS=print_stacktrace=1 \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=4 \
	$(call sanitized,asan,$(ADDRESS_FLAGS)) $(ADDRESS_TESTS)

sanitize-thread: .venv/installed-test
	TSAN_OPTIONS=halt_on_error=1 $(call sanitized,tsan,-fsanitize=thread) $(THREAD_TESTS)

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
	$(BIN)/python -m compileall -q dedux examples
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
