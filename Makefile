# Everything is installed into .venv on first use.
PYTHON ?= python3
BIN := .venv/bin
PIP := install --quiet --constraint requirements.lock

.PHONY: demo test lint bench lock

demo: .venv/.run
	$(BIN)/kowairo demo

test: .venv/.dev .venv-ros
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/.dev
	@test -n "$(CORPORA)" || { echo "name the data: make bench CORPORA=FOLDER"; exit 2; }
	$(BIN)/pip $(PIP) --group bench
	$(BIN)/python -m benchmarks.speed $(CORPORA)

lock:
	uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements.lock

.venv/.run: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'pip>=25.1'
	$(BIN)/pip $(PIP) --editable .
	touch $@

.venv/.dev: .venv/.run
	$(BIN)/pip $(PIP) --editable '.[dask]' --group dev
	touch $@

# A Python with ROS and without Kowairo. Where ROS has no wheels, its tests are skipped.
.venv-ros: | .venv/.run
	$(PYTHON) -m venv $@
	$(BIN)/pip --python $@/bin/python install --quiet --group ros || rm -r $@
