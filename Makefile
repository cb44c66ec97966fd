PYTHON ?= python3
BIN := .venv/bin
# uv installs torch in seconds where pip takes minutes.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --editable
DATA_OPTION := $(if $(DATA_DIR),--data-dir $(DATA_DIR))

.PHONY: demo test lint benchmark fuzz services services-down

demo: .venv/engine.stamp
	@$(BIN)/chatwarden demo

test: .venv/dev.stamp
	$(BIN)/pytest

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/dev.stamp
	$(BIN)/python -m benchmarks.chat $(DATA_OPTION)
	$(BIN)/python -m benchmarks.names $(DATA_OPTION)
	$(BIN)/python -m benchmarks.german $(DATA_OPTION)
	$(BIN)/python -m benchmarks.bot
	$(BIN)/python -m benchmarks.triton $(DATA_OPTION)
	$(BIN)/python -m benchmarks.context $(DATA_OPTION)
	$(BIN)/python -m benchmarks.memory $(DATA_OPTION)
	$(BIN)/python -m benchmarks.stream $(DATA_OPTION)
	$(BIN)/python -m benchmarks.api $(DATA_OPTION)
	$(BIN)/python -m benchmarks.console

fuzz: .venv/engine.stamp
	$(BIN)/python -m benchmarks.fuzz

services: .venv/worker.stamp
	@$(BIN)/python -m services up

services-down:
	@test ! -d .services || $(BIN)/python -m services down

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/engine.stamp: pyproject.toml | $(BIN)/uv
	$(INSTALL) .
	@touch $@

.venv/worker.stamp: pyproject.toml | $(BIN)/uv
	$(INSTALL) '.[worker]'
	@touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/uv
	$(INSTALL) '.[api,training,worker,dev]'
	@touch $@
