PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
READY := $(VENV)/.installed
VIEW := build/view

.PHONY: audit test test-browser test-tex lint view bench install clean

audit: $(READY)
	$(BIN)/lemmacheck audit

test: $(READY)
	$(BIN)/pytest -n auto --maxprocesses 4

test-browser: $(READY)
	$(BIN)/pytest -m browser

test-tex: $(READY)
	$(BIN)/pytest -m pdflatex tests/theory/documents

lint: $(READY) view
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd $(VIEW) && $(BIN)/mypy --config-file ../../pyproject.toml -p lemmacheck
	cd $(VIEW) && $(BIN)/lint-imports ../../pyproject.toml

# mypy and import-linter do not follow the package-dir mapping, so they get a tree of links.
view:
	rm -rf $(VIEW)/lemmacheck
	mkdir -p $(VIEW)/lemmacheck
	ln -s $(abspath $(filter-out %/__pycache__,$(wildcard lemmacheck/*))) \
		$(abspath theory numerics models proofs_checks) $(VIEW)/lemmacheck/

bench: $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt cvc5 pepit
	$(BIN)/python benchmarks/run.py $(ROWS)

install: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[all,dev]'
	touch $@

clean:
	rm -rf $(VENV) build dist *.egg-info
