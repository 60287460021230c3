# Needs a C compiler, Rust, Python 3.11 or later, Node 20 or later, and git.

UV := $(or $(shell command -v uv),$(CURDIR)/.tools/bin/uv)
export PATH := $(CURDIR)/.venv/bin:$(PATH):$(CURDIR)/.tools/bin
# Cargo and maturin then configure PyO3 alike, and share their builds.
export PYO3_PYTHON := $(CURDIR)/.venv/bin/python

.PHONY: install demo test lint test-rust test-web test-python

install: $(UV)
	$(UV) sync

demo: install
	python examples/demo.py

test: lint test-rust test-web test-python

lint: install
	cargo fmt --all --check
	cargo clippy --release --workspace --all-targets -- -D warnings
	ruff check
	ruff format --check
	mypy
	npm --prefix web run lint
	npm --prefix web run typecheck

# The release profile, since `install` has compiled most of it already.
test-rust: install
	cargo test --release --workspace --exclude prequel-native

test-web: install
	npm --prefix web test

test-python: install
	scripts/install-test-programs
	pytest

$(CURDIR)/.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
