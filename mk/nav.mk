# The long checks and the benchmarks of navigation.
MAPS ?= arena range vault yard
NAV_SUPPORT := $(addprefix $(BUILD)/tests/support/,nav_follower.o nav_scene.o test_map.o bot_match.o)
NAV_PROGRAMS := $(addprefix $(BUILD)/,level-soak nav-bench)

.PHONY: bench-nav

$(BUILD)/level-soak: $(BUILD)/tests/e2e/level_soak.o
$(BUILD)/nav-bench: $(BUILD)/tests/bench/nav_bench.o
$(NAV_PROGRAMS): $(NAV_SUPPORT) $(BUILD)/internal.a
	@echo "  LINK $@"
	@$(LINK) $(filter %.o,$^) $(BUILD)/internal.a $(LIBS) -o $@

check-shared: $(BUILD)/level-soak

bench-nav: $(BUILD)/nav-bench ## Measure navigation on the built-in levels, or on MAPS="FILE..."
	@$(BUILD)/nav-bench $(MAPS)
