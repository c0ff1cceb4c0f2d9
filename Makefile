# Every target sets up its own environment in .venv. Variables: PORT, TARGET, ROBOT, FIRMWARE, PARTS and COUNT.

PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11,\
  $(shell $(name) -c 'import sys; sys.version_info >= (3, 11) and print("$(name)")' 2>/dev/null)))
ROSTER ?= firmware_src/game.toml
BIN := .venv/bin
TOOLS := $(CURDIR)/.tools
# So that the first command is as quick as the rest: compile the modules, and make the parser's tables.
WARM_UP := $(BIN)/python -m compileall -q compiler runtime host && $(BIN)/rcxpy check examples/beep.py
export PATH := $(PATH):$(TOOLS)/bin

# Quoted for the shell, so that a path may hold any character.
option = $(if $(value $(2)),$(1) '$(subst ','\'',$(value $(2)))')
# Only from make's own command line, since shells export such names as CLEAR for their own use.
given = $(if $(findstring command line,$(origin $(1))),$(value $(1)))
switch = $(if $(filter-out 0 no false,$(2)),$(1))
WITH_PORT = $(call option,--port,PORT)
WITH_TARGET = $(call option,--target,TARGET)
WITH_CHECKS = $(call switch,--unchecked,$(call given,UNCHECKED))
WITH_ROBOT = $(call option,--robot,ROBOT)
WITH_FIRMWARE = $(call option,--firmware,FIRMWARE)

.PHONY: demo build flash play test lint docs check-install bench differential fidelity tools clean

demo: .venv/installed
	$(BIN)/rcxpy play $(ROSTER) --sim $(WITH_TARGET) $(WITH_CHECKS) $$($(BIN)/python tools/headless_flag.py)

build: .venv/installed
	$(BIN)/rcxpy build $(ROSTER) $(WITH_TARGET) $(WITH_CHECKS) $(WITH_ROBOT)

flash: .venv/installed
	$(BIN)/rcxpy flash $(ROSTER) $(WITH_PORT) $(WITH_TARGET) $(WITH_CHECKS) $(WITH_ROBOT) $(WITH_FIRMWARE) \
	  $(if $(call given,SLOT),$(call option,--slot,SLOT)) $(call switch,--resume,$(RESUME)) \
	  $(call switch,--clear,$(call given,CLEAR)) $(call switch,--fast,$(call given,FAST)) \
	  $(call switch,--yes,$(call given,YES))

play: .venv/installed
	$(BIN)/rcxpy play $(ROSTER) $(if $(filter sim,$(PORT)),--sim,$(WITH_PORT)) $(WITH_TARGET) $(WITH_CHECKS) $(call option,--dacta,DACTA)

test: tools
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/developer node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	node_modules/.bin/eslint

docs: .venv/developer
	$(BIN)/python -m tools.manual
	$(BIN)/mkdocs build

check-install: .venv/pyvenv.cfg
	$(BIN)/python tools/check_install.py

bench: tools
	$(BIN)/python -m bench $(PARTS)

differential: tools
	$(BIN)/python -m tests.differential $(WITH_TARGET) $(WITH_CHECKS)

fidelity: tools
	$(if $(value FIRMWARE),,$(error Give FIRMWARE=DIR, a folder with firm0328.lgo, firm0332.lgo and lejos.srec))
	$(BIN)/python -m tests.fidelity $(PARTS) $(WITH_FIRMWARE) $(WITH_TARGET) $(call option,--count,COUNT)

tools: .venv/developer
	$(BIN)/python tools/get_tools.py '$(TOOLS)'

.venv/pyvenv.cfg:
	$(if $(PYTHON),,$(error rcxpy needs Python 3.11 or newer. Install it, or name it with PYTHON=))
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(WARM_UP)
	touch $@

.venv/developer: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(WARM_UP)
	touch .venv/installed $@

node_modules/installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

clean:
	rm -rf build dist .venv .tools node_modules
