# Each target creates .venv if it needs it. Where ROS is sourced, that ROS is used.

PYTHON ?= python3
RUN := .venv/bin/python -m
INSTALLED := .venv/installed-$(or $(ROS_DISTRO),standalone)
CHECKED := $(INSTALLED)-test
NPM := $(shell command -v npm)
.DEFAULT_GOAL := demo

.PHONY: try demo test sim bench

try: $(INSTALLED)
	$(RUN) msoinn_ros try $(ARGS)

demo: $(INSTALLED)
	$(RUN) msoinn_ros demo

test: export MSOINN_REQUIRE_PINOCCHIO = 1
test: $(CHECKED) $(if $(NPM),node_modules/installed)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(if $(NPM),npm run --silent check,@echo "Skipped the page's lint and type check, which need npm.")
	$(RUN) compileall -q msoinn_ros  # as an installation would; the tests start many processes
	scripts/run-tests .venv/bin/python

sim:
	scripts/sim $(ARGS)

# ONLY names some of the benchmarks. SETS, ROOMS and BAGS are inputs for `quality`, `cards` and `bags`.
ONLY ?= learning quality vision cards scaling commands routes bags live page soak kills cuts
INPUTS_quality = $(SETS)
INPUTS_cards = $(ROOMS)
INPUTS_bags = $(BAGS)
bench: export OMP_NUM_THREADS = 1
bench: export OPENBLAS_NUM_THREADS = 1
bench: $(CHECKED)
	$(RUN) pip install --quiet --requirement benchmarks/requirements.txt \
		"numpy==$$(.venv/bin/python -c 'import numpy; print(numpy.__version__)')"
	$(RUN) compileall -q msoinn_ros  # as an installation would
	$(foreach name,$(ONLY),$(RUN) benchmarks.$(name) $(INPUTS_$(name)) &&) true

$(INSTALLED): setup.py
ifdef ROS_DISTRO
	$(PYTHON) -m venv --clear --system-site-packages .venv
	# A newer NumPy would break the cv2 and cv_bridge that ROS came with.
	$(RUN) pip install --quiet --use-pep517 --editable '.[tools]' \
		"numpy==$$($(PYTHON) -c 'import numpy; print(numpy.__version__)')"
else
	$(PYTHON) -m venv --clear .venv
	$(RUN) pip install --quiet --use-pep517 --editable '.[standalone]'
endif
	touch $@

node_modules/installed: package.json
	npm install --silent --no-package-lock
	touch $@

# The demo needs none of this, and the real arms' meshes are a large download.
$(CHECKED): $(INSTALLED)
	$(RUN) pip install --quiet --use-pep517 --editable '.[test,lint]' $(if $(ROS_DISTRO),,pin) \
		"numpy==$$(.venv/bin/python -c 'import numpy; print(numpy.__version__)')"
	touch $@
