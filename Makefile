# Every target sets up what it needs. Cargo decides what is out of date, so the targets that call it always run.

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PLATFORM := $(shell uname -m)-$(shell uname -s | tr A-Z a-z)

export CONTEXT_GATEWAY_BUILD_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/context-gateway-build
export CARGO_TARGET_DIR ?= $(CONTEXT_GATEWAY_BUILD_CACHE)/target
export CONTEXT_GATEWAY_FAULTY_PLUGIN := $(CURDIR)/target/faulty.wasm
export PYTHONDONTWRITEBYTECODE := 1

RUST := scripts/with-toolchain --no-node
CARGO := $(RUST) cargo
NPM := scripts/with-toolchain npm
OFFLINE_PYTHON := scripts/with-toolchain scripts/offline python3
PYTHON_TOOLS := $(CONTEXT_GATEWAY_BUILD_CACHE)/python
PACKAGES := dist/claude-code dist/opencode dist/pi

# Always selected alone: other packages would change the features of shared dependencies, and rebuild Wasmtime.
HARNESS := --locked --release --package context-gateway
OTHERS := --locked --workspace --exclude context-gateway
CHROMIUM ?= $(shell command -v chromium || command -v chromium-browser || command -v google-chrome)

.PHONY: demo test test-stages test-harness test-contract test-accuracy test-examples test-agents test-install \
	test-cargo-component check-macos install uninstall lint format schema dist bench fuzz judge always
.NOTPARALLEL:

demo: dist/context-gateway
	@examples/demo/run dist/context-gateway

test: test-stages test-harness test-accuracy test-examples test-agents

test-stages:
	$(CARGO) test $(OTHERS)

test-harness: target/faulty.wasm
	$(if $(CHROMIUM),,@echo "No Chromium on PATH, so the browser test of the report page is left out.")
	CHROMIUM="$(CHROMIUM)" $(CARGO) test $(HARNESS) -- $(if $(CHROMIUM),--include-ignored)

# Tests the component that CONTEXT_GATEWAY_PLUGIN names, or else the embedded one.
test-contract: target/faulty.wasm
	$(CARGO) test $(HARNESS) --test contract

test-accuracy: dist/context-gateway
	python3 tests/accuracy/check.py dist/context-gateway

test-examples: dist/context-gateway dist/context-gateway.wasm $(PYTHON_TOOLS)/installed
	$(CARGO) build $(HARNESS) --example host
	$(PYTHON_TOOLS)/bin/python tests/examples.py "$(CARGO_TARGET_DIR)/release/examples/host"

test-agents: dist/context-gateway $(PACKAGES) target/faulty.wasm
	$(NPM) test

test-install: dist
	$(RUST) python3 tests/install/command.py
	$(NPM) run test:install

test-cargo-component:
	$(RUST) scripts/build-with-cargo-component target/cargo-component.wasm
	CONTEXT_GATEWAY_PLUGIN="$(CURDIR)/target/cargo-component.wasm" $(MAKE) test-contract

check-macos: $(PYTHON_TOOLS)/installed
	PATH="$(PYTHON_TOOLS)/bin:$$PATH" $(RUST) scripts/check-macos

lint: node_modules $(PYTHON_TOOLS)/installed
	$(CARGO) fmt --all --check
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml --check
	$(CARGO) clippy $(OTHERS) --all-targets --all-features -- -D warnings
	$(CARGO) clippy --locked --package context-gateway-guest --target wasm32-unknown-unknown -- -D warnings
	$(CARGO) clippy $(HARNESS) --all-targets -- -D warnings
	$(CARGO) clippy --locked --release --manifest-path fuzz/Cargo.toml -- -D warnings
	$(NPM) run lint
	$(PYTHON_TOOLS)/bin/ruff format --check
	$(PYTHON_TOOLS)/bin/ruff check
	$(PYTHON_TOOLS)/bin/mypy
	$(PYTHON_TOOLS)/bin/shellcheck .ci/run scripts/* examples/demo/run

format: node_modules $(PYTHON_TOOLS)/installed
	$(CARGO) fmt --all
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml
	$(NPM) run format
	$(PYTHON_TOOLS)/bin/ruff format

schema:
	UPDATE_SCHEMA=1 $(CARGO) test $(OTHERS) --lib schema

dist: dist/context-gateway dist/context-gateway.wasm $(PACKAGES)
	scripts/package $(VERSION) $(PLATFORM)

# A missed target fails this, once the other benchmarks have run. SESSIONS names a folder of real sessions to time too.
bench: dist/context-gateway $(PACKAGES) $(PYTHON_TOOLS)/installed
	$(PYTHON_TOOLS)/bin/pip install --quiet --requirement bench/requirements.txt
	status=0; \
	$(OFFLINE_PYTHON) bench/command.py dist/context-gateway $(PYTHON_TOOLS)/bin/kingfisher $(SESSIONS) || status=1; \
	$(OFFLINE_PYTHON) bench/proxy.py dist/context-gateway node_modules/@openai/codex/bin/codex.js $(PYTHON_TOOLS)/bin/llm-redact || status=1; \
	$(NPM) run bench && exit $$status

FUZZ_TARGETS ?= scanner json_walk restore reply store session_reader test_output
FUZZ_SECONDS ?= 600
fuzz:
	scripts/with-toolchain scripts/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# Trains the judge, with pip, npm and apt-get to fetch its packages. docs/detection.md says what SESSIONS and OUTSIDE add.
TRAINING := guest/scanner/training
TRAINING_CACHE := $(CONTEXT_GATEWAY_BUILD_CACHE)/training
judge:
	python3 -m venv "$(TRAINING_CACHE)/python"
	"$(TRAINING_CACHE)/python/bin/pip" install --quiet --requirement $(TRAINING)/requirements.txt
	scripts/with-toolchain "$(TRAINING_CACHE)/python/bin/python" $(TRAINING)/packages.py "$(TRAINING_CACHE)/packages"
	python3 $(TRAINING)/vocabulary.py "$(TRAINING_CACHE)/packages" guest/scanner/src/knowledge/common-words.txt
	$(CARGO) build --locked --package context-gateway-scanner --example samples
	"$(TRAINING_CACHE)/python/bin/python" $(TRAINING)/train.py "$(CARGO_TARGET_DIR)/debug/examples/samples" \
		"$(TRAINING_CACHE)/packages" $(if $(SESSIONS),--sessions "$(SESSIONS)") $(if $(OUTSIDE),--outside "$(OUTSIDE)")

# Into ~/.local, or the PREFIX that is given.
install: dist/context-gateway $(PACKAGES)
	dist/context-gateway install $(if $(PREFIX),--prefix "$(PREFIX)")

uninstall: dist/context-gateway
	dist/context-gateway uninstall $(if $(PREFIX),--prefix "$(PREFIX)")

dist/context-gateway: always
	$(CARGO) build $(HARNESS)
	@mkdir -p dist
	install "$(CARGO_TARGET_DIR)/release/context-gateway" $@

dist/context-gateway.wasm: always
	scripts/build-component $@

$(PACKAGES): dist/context-gateway.wasm node_modules always
	$(NPM) run build -- $(@F) $< $@

target/faulty.wasm: always
	scripts/build-component $@ faults

node_modules: package-lock.json
	$(NPM) ci --ignore-scripts
	touch $@

$(PYTHON_TOOLS)/installed: requirements.txt
	python3 -m venv "$(PYTHON_TOOLS)"
	"$(PYTHON_TOOLS)/bin/pip" install --quiet --requirement $<
	touch "$@"
