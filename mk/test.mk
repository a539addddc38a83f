# The test suites, and the demonstration.
SUITES := $(foreach suite,sim replay net $(if $(filter 1,$(HEADLESS)),,render) cli,\
            $(if $(call sources,tests/$(suite)),$(suite)))
TEST_PROGRAMS := $(SUITES:%=$(BUILD)/test-%)
BUILD_PACKAGES := build $(if $(filter 1,$(HEADLESS)),,graphics)
RUN_TESTS = LOCKFIRE=$(call quote,$(abspath $(BUILD))/lockfire) scripts/run-tests

.PHONY: packages demo test test-programs check-shared check-demo

packages: ## Install the packages that the build needs
	@scripts/packages $(BUILD_PACKAGES)

demo: packages ## Four bots play over loopback UDP; then verify, compare and watch the match
	@$(MAKE) $(PARALLEL) all
	@scripts/demo $(BUILD)/lockfire $(BUILD)/demo

test: ## Run the Criterion suites and the quick end-to-end tests
	@scripts/packages $(BUILD_PACKAGES) test
	@$(MAKE) $(PARALLEL) test-programs
	@$(RUN_TESTS) $(TEST_PROGRAMS) $(QUICK_TESTS)

# Levels and recorded play that other people made, which are not part of this repository.
SHARED ?= ../shared/data

check-shared: all ## Run the tests on other people's levels and inputs, in SHARED
	@if [ -d $(call quote,$(SHARED)) ]; then \
	    SHARED=$$(cd $(call quote,$(SHARED)) && pwd) $(RUN_TESTS) $(wildcard tests/e2e/shared_*); \
	else echo "Skipped: there is no $(SHARED)"; fi

CI_CHECKS += check-demo
check-demo: all ## Run a short demo, with no display
	@DEMO_TICKS=600 DISPLAY= WAYLAND_DISPLAY= scripts/demo $(BUILD)/lockfire $(BUILD)/demo

test-programs: $(BUILD)/lockfire $(TEST_PROGRAMS)

# Scripts that pass by exiting with 0, and skip with 77. Other files in mk/ may add to the list.
QUICK_TESTS += $(wildcard tests/e2e/quick_*)

# The suites take far longer to optimise than to run.
$(call objects,$(SUITES:%=tests/%)): private OBJECT_FLAGS = -O0

$(BUILD)/test-cli: $(filter-out %/main.o,$(CLI_OBJECTS))

# One Criterion program for each folder of suites: make build/test-sim
.SECONDEXPANSION:
$(BUILD)/test-%: $$(call objects,tests/$$* tests/support) $(BUILD)/internal.a
	@echo "  LINK $@"
	@$(LINK) $(filter %.o,$^) $(BUILD)/internal.a $(LIBS) -lcriterion -o $@
