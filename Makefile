# Needs a C compiler, Rust, Python 3.11 or later, Node 20 or later, and git.

UV := $(or $(shell command -v uv),$(CURDIR)/.tools/bin/uv)
export PATH := $(CURDIR)/.venv/bin:$(PATH):$(CURDIR)/.tools/bin
# Cargo and maturin then configure PyO3 alike, and share their builds.
export PYO3_PYTHON := $(CURDIR)/.venv/bin/python

.PHONY: install demo docs test lint test-rust test-web test-python

install: $(UV)
	$(UV) sync

demo: install
	python examples/demo.py

docs: install
	COLUMNS=80 python scripts/command_reference.py

test: lint test-web test-python test-rust

lint: install web/node_modules
	cargo fmt --all --check
	cargo clippy --release --workspace --all-targets -- -D warnings
	ruff check
	ruff format --check
	mypy
	npm --prefix web run lint
	npm --prefix web run typecheck

test-rust: install
	cargo test --release --config .cargo/unoptimised.toml --workspace

test-web: install web/node_modules
	npm --prefix web test

test-python: install
	scripts/install-test-programs
	pytest

web/node_modules: web/package-lock.json | install
	test $@/.package-lock.json -nt $< || npm --prefix web ci --ignore-scripts

$(CURDIR)/.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
