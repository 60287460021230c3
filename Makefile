# docs/installing.md lists what this needs, and the first step of each target checks it.

UV := $(or $(shell command -v uv),$(CURDIR)/.tools/bin/uv)
export PATH := $(CURDIR)/.venv/bin:$(PATH):$(CURDIR)/.tools/bin
# Cargo and maturin then configure PyO3 alike, and share their builds.
export PYO3_PYTHON := $(CURDIR)/.venv/bin/python
# Cargo, and the kernel builds in the tests, must not take this make's jobs for their own.
unexport MAKEFLAGS MFLAGS
export MATURIN_NO_MISSING_BUILD_BACKEND_WARNING := 1

REQUIRE := python3 api/build_backend/prerequisites.py
WITH_KERNELS := scripts/with-test-kernels
DEMO := $(CURDIR)/build/demo
DEMO_PACKAGES := $(shell grep -oE '"(maturin|typing-extensions)>=[^"]*"' pyproject.toml)

.PHONY: prerequisites install demo wheel docs test test-programs lint test-rust test-web test-python

install: prerequisites $(UV)
	@echo "Installing into .venv. The first optimised build takes several minutes."
	$(UV) sync

prerequisites:
	@$(REQUIRE) cc git rust node

ifneq ($(wildcard .venv/bin/prequel),)
demo: install
	python examples/demo.py
else
demo: export PYO3_PYTHON := $(DEMO)/bin/python
demo:
	@$(REQUIRE) python cc git rust
	@echo "[1/3] Fetching the Python packages that the demo uses"
	@python3 -m venv "$(DEMO)"
	@"$(DEMO)/bin/pip" install --quiet --disable-pip-version-check --no-compile $(DEMO_PACKAGES)
	@echo "[2/3] Compiling a quick, unoptimised Prequel"
	@rm -rf "$(DEMO)/dist"
	@"$(DEMO)/bin/maturin" build --profile demo --out "$(DEMO)/dist"
	@"$(DEMO)/bin/pip" install --quiet --disable-pip-version-check --no-deps --force-reinstall "$(DEMO)"/dist/*.whl
	@echo "[3/3] Porting the example driver"
	@"$(DEMO)/bin/python" examples/demo.py
	@echo "For real drivers, 'make install' puts an optimised Prequel in .venv/bin."
endif

# maturin tags the wheel with the oldest C library that it runs on.
wheel: install
	maturin build --release --out dist

docs: install
	COLUMNS=80 python scripts/command_reference.py

# Neither apt nor the linters keep two cores busy, so they run side by side.
test: install
	$(MAKE) --jobs=2 --output-sync test-programs lint test-web
	$(MAKE) test-python test-rust

test-programs:
	scripts/install-test-programs

lint: install web/node_modules
	cargo fmt --all --check
	cargo clippy --release --workspace --all-targets -- -D warnings
	ruff check
	ruff format --check
	mypy
	npm --prefix web run lint
	npm --prefix web run typecheck

test-rust: install test-programs
	$(WITH_KERNELS) cargo test --release --config .cargo/unoptimised.toml --workspace

test-web: install web/node_modules
	npm --prefix web test

# Each of these files is slow to set up, so one worker runs all of its tests.
BY_FILE := tests/product/test_installation.py tests/browser

test-python: install test-programs
	$(WITH_KERNELS) pytest -n 2 --dist loadgroup $(BY_FILE:%=--ignore=%)
	$(WITH_KERNELS) pytest -n 2 --dist loadfile --no-loadscope-reorder $(BY_FILE)

web/node_modules: web/package-lock.json | install
	test $@/.package-lock.json -nt $< || npm --prefix web ci --ignore-scripts

$(CURDIR)/.tools/bin/uv: | prerequisites
	@$(REQUIRE) python
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
