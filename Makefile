PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet
MODEL ?= HuggingFaceTB/SmolLM2-360M-Instruct
SHOW := $(if $(TABLES),--tables,--no-tables)

.PHONY: setup demo test lint benchmark test-judge test-vllm

setup: $(VENV)/.ready

# Without a GPU, take a CPU build of torch: the default one on Linux brings gigabytes of CUDA.
# Look among pip's own sources first, then at PyTorch's (uv knows where), and last take the default.
$(VENV)/.ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("SkillLeak needs Python 3.11 or later." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade pip
	@if [ "$$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then \
		$(BIN)/python -c 'import torch' 2>/dev/null \
		|| $(PIP) 'torch==2.13.0+cpu' 2>/dev/null \
		|| { $(PIP) uv && $(BIN)/uv pip install --quiet --python $(BIN)/python --torch-backend cpu torch; } \
		|| echo "No CPU build of torch was found, so the default build is next."; \
	fi
	$(PIP) --editable '.[dev]'
	touch $@

# TABLES=1 also prints each run's full tables.
demo: setup
	$(BIN)/skill-leak run persona --writer reference --users 5 --out runs/demo $(SHOW)
	$(BIN)/skill-leak run cross-user --model $(MODEL) --out runs/demo-map --language en \
		--method control-brand --groups 10 --stratum privacy_same_city --probes 2 --short-privacy $(SHOW)
	@$(BIN)/skill-leak report runs/demo runs/demo-map --summary

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: setup
	$(PIP) --editable '.[bench]'
	$(BIN)/python -m benchmarks.shared_prefix

# Opt in: it downloads and loads the default judge's 2B model.
test-judge: setup
	$(BIN)/pytest -m large

# Opt in: VLLM_VENV is an environment that has vLLM. See docs/backbones.md.
test-vllm:
	$(if $(VLLM_VENV),,$(error Set VLLM_VENV to an environment that has vLLM))
	$(VLLM_VENV)/bin/python -m pip install --quiet --editable . pytest hypothesis
	$(VLLM_VENV)/bin/python -m pytest -m vllm tests/test_vllm.py
