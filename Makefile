PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --quiet -c constraints.txt
# It pins a requests-toolbelt that no longer imports, so the extra "test" brings a newer one.
SDK := --no-deps compreface-sdk
INPUTS := pyproject.toml constraints.txt

.PHONY: run test test-long test-lowest lint bench fit catalogs

run: .venv/.has-run
	@exec $(BIN)/facesite serve $(ARGS)

test: .venv/.has-test
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

test-long: .venv/.has-test
	$(BIN)/pytest -m long -n auto --maxprocesses 4 --dist loadfile $(ARGS)

test-lowest: .venv/.has-test
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip compile --quiet --resolution lowest-direct --no-deps --only-binary :all: pyproject.toml -o .venv-lowest/pins.txt
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-lowest -c .venv-lowest/pins.txt -e '.[test]'
	$(BIN)/uv pip install --quiet --python .venv-lowest -c constraints.txt $(SDK)
	.venv-lowest/bin/pytest -n auto --maxprocesses 4 $(ARGS)

lint: .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm install --silent
	npm run --silent lint

bench: .venv/.has-test
	$(BIN)/python -m benchmarks $(ARGS)

catalogs: .venv/.has-test
	$(BIN)/python -m scripts.catalogs

fit: .venv/.has-test
	$(BIN)/python -m research.fitting ../shared/faces "$$($(BIN)/python -c 'import tests.faces as f; print(f.MODELS_DIR)')" $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Facesite needs Python 3.11 to 3.14: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.has-run: $(INPUTS) | $(BIN)/python
	@echo "Installing Facesite into .venv. The first time takes a minute."
	@$(INSTALL) -e . && touch $@

.venv/.has-test: $(INPUTS) | $(BIN)/python
	$(INSTALL) -e '.[test]' && $(INSTALL) $(SDK) && touch $@ .venv/.has-run

.venv/.has-lint: $(INPUTS) | $(BIN)/python
	$(INSTALL) -e '.[test,lint]' && $(INSTALL) $(SDK) && touch $@ .venv/.has-test .venv/.has-run
