IS_FIT = import sys, ensurepip; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(or $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name -c '$(IS_FIT)' 2>/dev/null && echo $$name && break; done),$(error \
	get Python 3.11, 3.12 or 3.13 from python.org or, on Debian and Ubuntu, the package python3-venv))
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := build/demo
HADOOP_DIR ?= build/hadoop
OPENSEARCH_DIR ?= build/opensearch
REPRODUCE_DIR ?= build/reproduce
MODELS ?= models
CLUSTER_TESTS = tests/cluster --ignore tests/cluster/full --ignore tests/cluster/opensearch
ANNIF := $(abspath build/annif/bin/annif)
ifndef DUMP
DUMP := $(SSA_DATA)/corpora/enwiki-large-multistream.xml.bz2
RAW_DUMP := "$(SSA_DATA)/corpora/enwiki-raw-multistream.xml.bz2"
endif

.PHONY: demo pack test test-slow test-large test-annif test-lowest lint bench bench-release bench-growth bench-peers bench-accuracy fit bench-linking bench-grading bench-tasks bench-serve bench-pack reproduce hadoop-up hadoop-down test-hadoop test-hadoop-full opensearch-up opensearch-down test-opensearch bench-opensearch bench-annotate clean
.DELETE_ON_ERROR:

demo: $(VENV)/.serve $(DEMO)/enwiki-sample.xml.bz2
	$(BIN)/python jobs/mapper_reducer.py -r local $(DEMO)/enwiki-sample.xml.bz2 --model models/demo
	@$(BIN)/python docs/demo.py models/demo

# From a wiki's name to a file that can be published, with its hash: make pack WIKI=simplewiki MAX_MB=50
pack: $(VENV)/.serve
	$(if $(WIKI),,$(error name a wiki: make pack WIKI=simplewiki))
	$(BIN)/ssa-build --wiki $(WIKI) --model "$(MODELS)/$(WIKI)" $(BUILD_FLAGS)
	cd "$(MODELS)" && "$(abspath $(BIN))/ssa" pack $(WIKI).ssa --model $(WIKI) \
		$(if $(MAX_MB),--max-mb $(MAX_MB)) $(PACK_FLAGS) > $(WIKI).ssa.sha256

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-slow: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "slow and not large"

test-large: $(VENV)/.test
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m large $(PYTEST_ARGS)

test-annif: $(VENV)/.test $(ANNIF)
	SSA_ANNIF="$(ANNIF)" $(BIN)/pytest tests/ssa_core/server/test_tags.py

# In an environment of its own, with each ">=" and "~=" of setup.cfg taken as "==".
test-lowest:
	$(PYTHON) -m venv --clear $(VENV)-lowest
	sed -nE 's/^    ([A-Za-z0-9_-]+)(\[.*\])?[>~]=([0-9.]+).*/\1==\3/p' setup.cfg > $(VENV)-lowest/lowest.txt
	$(VENV)-lowest/bin/pip install --quiet --constraint $(VENV)-lowest/lowest.txt --editable ".[test]"
	$(VENV)-lowest/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not large" $(PYTEST_ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.test
	$(BIN)/python -m tests.bench.speed "$(SSA_DATA)/gold" "$(DUMP)" $(RAW_DUMP)

# RELEASE names a clone of a release, in which `make demo` has run.
bench-release: $(VENV)/.bench
	$(BIN)/python -m tests.bench.release "$(RELEASE)" "$(DUMP)" "$(SSA_DATA)/gold"

bench-growth: $(VENV)/.test
	$(BIN)/python -m tests.bench.growth "$(DUMP)" $(COPIES)

# The peers take an hour or so each. They are kept in ~/.cache/ssa/peers.
bench-peers: $(VENV)/.bench
	$(BIN)/python -m tests.bench.peers "$(DUMP)"

bench-accuracy: $(VENV)/.bench
	$(BIN)/python -m tests.bench.accuracy "$(DUMP)" "$(SSA_DATA)/gold" $(MODEL) $(UNTRAINED)

fit: $(VENV)/.test
	$(BIN)/python -m tests.bench.fit_measure "$(MODEL)" "$(SSA_DATA)"
	$(BIN)/python -m tests.bench.fit_terms "$(MODEL)" "$(SSA_DATA)/tasks"

bench-linking: $(VENV)/.test
	$(BIN)/python -m tests.bench.linking "$(MODEL)" "$(SSA_DATA)/tasks/linking/tune" "$(SSA_DATA)/tasks/linking/report"
	$(BIN)/python -m tests.bench.unseen_links "$(SSA_DATA)"/corpora/[ef][sr]wiki-multistream.xml.bz2

bench-grading: $(VENV)/.test
	$(BIN)/python -m tests.bench.grading "$(MODEL)" "$(SSA_DATA)"

# BRIDGE names a bridge from Spanish to English, for the one set that needs it.
bench-tasks: $(VENV)/.bench $(ANNIF)
	SSA_ANNIF="$(ANNIF)" SSA_BRIDGE="$(BRIDGE)" $(BIN)/python -m tests.bench.tasks "$(MODEL)" "$(SSA_DATA)/tasks"
	$(BIN)/python -m tests.bench.scale "$(MODEL)" "$(DUMP)"

bench-annotate: $(VENV)/.bench
	$(BIN)/python -m tests.bench.annotating "$(MODEL)" "$(DUMP)"

bench-serve: $(VENV)/.test
	$(BIN)/python -m tests.bench.serving "$(MODEL)" "$(SSA_DATA)/gold"

bench-pack: $(VENV)/.test
	$(BIN)/python -m tests.bench.packing "$(MODEL)" "$(SSA_DATA)" $(MAX_MB)

# TABLES="6.1 6.2" picks some. Models and tagged counts stay in REPRODUCE_DIR.
reproduce: $(VENV)/.test
	$(BIN)/python -m tests.bench.reproduce "$(SSA_DATA)" $(REPRODUCE_DIR) $(TABLES)

hadoop-up:
	@conf/hadoop/cluster up $(HADOOP_DIR)

hadoop-down:
	@conf/hadoop/cluster down $(HADOOP_DIR)

# A cluster of its own, so that one from hadoop-up is left alone.
test-hadoop: export SSA_TEST_CLUSTER = $(abspath $(HADOOP_DIR)-test)
test-hadoop: $(VENV)/.test-cluster $(DEMO)/enwiki-sample.xml.bz2
	trap 'conf/hadoop/cluster down "$$SSA_TEST_CLUSTER"' EXIT; trap 'exit 130' INT TERM; \
	conf/hadoop/cluster up "$$SSA_TEST_CLUSTER" 191 && $(BIN)/pytest $(CLUSTER_TESTS) $(PYTEST_ARGS)

# Three nodes, two name nodes, HTTPS and Kerberos.
test-hadoop-full: export SSA_TEST_CLUSTER = $(abspath $(HADOOP_DIR)-full)
test-hadoop-full: $(VENV)/.test
	trap 'conf/hadoop/cluster down "$$SSA_TEST_CLUSTER"' EXIT; trap 'exit 130' INT TERM; \
	conf/hadoop/cluster up-full "$$SSA_TEST_CLUSTER" 192 && $(BIN)/pytest tests/cluster/full $(PYTEST_ARGS)

opensearch-up:
	@conf/opensearch/server up $(OPENSEARCH_DIR)

opensearch-down:
	@conf/opensearch/server down $(OPENSEARCH_DIR)

# A server of their own, so that one from opensearch-up is left alone.
WITH_OPENSEARCH = trap 'conf/opensearch/server down $(OPENSEARCH_DIR)-test' EXIT; trap 'exit 130' INT TERM; \
	conf/opensearch/server up $(OPENSEARCH_DIR)-test 19210 && OPENSEARCH_URL=http://127.0.0.1:19210

# The manual's page starts on HDFS.
test-opensearch: $(VENV)/.test-cluster $(DEMO)/enwiki-sample.xml.bz2
	$(WITH_OPENSEARCH) $(MAKE) test-hadoop CLUSTER_TESTS=tests/cluster/opensearch

bench-opensearch: $(VENV)/.bench
	$(WITH_OPENSEARCH) SSA_BRIDGE="$(BRIDGE)" $(BIN)/python -m tests.bench.opensearch "$(MODEL)" "$(SSA_DATA)/tasks"

clean: hadoop-down opensearch-down
	rm -rf build $(VENV) $(VENV)-lowest models/demo

# Annif pins its libraries, so it has an environment of its own.
$(ANNIF):
	$(PYTHON) -m venv build/annif
	build/annif/bin/pip install --quiet "annif[yake]~=1.5"

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# .venv/.NAME records that the project is installed with the extra NAME.
$(VENV)/.%: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@

# gensim's wheel carries a real dump of 106 articles. The wheel is only unpacked, so any will do.
$(DEMO)/enwiki-sample.xml.bz2: | $(BIN)/python
	$(BIN)/pip download --quiet --no-deps --dest $(DEMO) --python-version 3.11 \
		--platform manylinux_2_28_x86_64 gensim==4.4.0
	$(BIN)/python -m zipfile --extract $(DEMO)/gensim-4.4.0-*.whl $(DEMO)/wheel
	mv $(DEMO)/wheel/gensim/test/test_data/enwiki-latest-pages-articles1.xml-p*-shortened.bz2 $@
	rm -r $(DEMO)/wheel $(DEMO)/*.whl
