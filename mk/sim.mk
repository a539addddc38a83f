# The long checks and the benchmarks of the step.
SEEDS ?= 50

.PHONY: check-bots
CI_CHECKS += check-bots

$(BUILD)/bot-soak: $(BUILD)/tests/e2e/bot_soak.o $(BUILD)/tests/support/bot_match.o $(BUILD)/internal.a
	@echo "  LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

check-bots: $(BUILD)/bot-soak ## Four bots play every mode for SEEDS=50 seeds
	@printf '%s\n' waves stealth skirmish sandbox | xargs -P $(JOBS) -I MODE $< MODE $(SEEDS)

.PHONY: bench check-instructions record-instructions
CI_CHECKS += check-instructions

$(BUILD)/step-bench: $(BUILD)/tests/bench/step_bench.o $(BUILD)/tests/support/test_map.o $(BUILD)/internal.a
	@echo "  LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

bench: $(BUILD)/step-bench ## Measure the step in hordes and matches, also on MAPS="a.map", and then replays
	@for enemies in 256 1024 4096 10240; do $< horde $$enemies || exit; done
	@$< waves
	@for map in $(MAPS); do $< waves "$$map" || exit; done
	@$(MAKE) --no-print-directory bench-replay

check-instructions: $(BUILD)/step-bench ## Fail if the step's instruction count has grown by over 10%
	@tests/bench/instructions $<

record-instructions: $(BUILD)/step-bench ## Accept the step's present instruction count
	@tests/bench/instructions $< --record

.PHONY: check-golden-lines
CI_CHECKS += check-golden-lines

check-golden-lines: ## Fail if the goldens run under 90% of the step's lines
	@$(MAKE) $(PARALLEL) all BUILD=$(BUILD)/coverage HEADLESS=1 LTO=0 CC=gcc CFLAGS='-O0 --coverage'
	@tests/e2e/golden_lines $(BUILD)/coverage
