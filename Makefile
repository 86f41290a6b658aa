# Each target creates .venv if it needs it. Where ROS is sourced, that ROS is used.

PYTHON ?= python3
RUN := .venv/bin/python -m
INSTALLED := .venv/installed-$(or $(ROS_DISTRO),standalone)

.PHONY: demo test sim bench

demo: $(INSTALLED)
	$(RUN) msoinn_ros demo

# Plugins that a sourced ROS brings along are written for its own, older pytest.
test: $(INSTALLED)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(RUN) pytest

sim:
	scripts/sim $(ARGS)

# ONLY names some of the benchmarks. SETS is a folder of labelled point sets, for `quality`.
ONLY ?= learning vision scaling bags live soak kills
bench: export OMP_NUM_THREADS = 1
bench: export OPENBLAS_NUM_THREADS = 1
bench: $(INSTALLED)
	$(RUN) pip install --quiet --requirement benchmarks/requirements.txt \
		"numpy==$$(.venv/bin/python -c 'import numpy; print(numpy.__version__)')"
	for name in $(ONLY); do $(RUN) benchmarks.$$name || exit; done
	$(if $(SETS),$(RUN) benchmarks.quality '$(SETS)')

$(INSTALLED): setup.py
ifdef ROS_DISTRO
	$(PYTHON) -m venv --clear --system-site-packages .venv
	# A newer NumPy would break the cv2 and cv_bridge that ROS came with.
	$(RUN) pip install --quiet --use-pep517 --editable '.[tools,test,lint]' \
		"numpy==$$($(PYTHON) -c 'import numpy; print(numpy.__version__)')"
else
	$(PYTHON) -m venv --clear .venv
	$(RUN) pip install --quiet --use-pep517 --editable '.[standalone,test,lint]'
endif
	touch $@
