PYTHON ?= python3
BIN := .venv/bin

.PHONY: install test demo

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,parser,distributed]'
	touch $@

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

demo: install
	rm -rf demo
	$(BIN)/python sample/demo.py demo
