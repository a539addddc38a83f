# The long checks and the benchmarks of the step.
SEEDS ?= 50

.PHONY: check-bots
CI_CHECKS += check-bots

$(BUILD)/bot-soak: $(BUILD)/tests/e2e/bot_soak.o $(BUILD)/tests/support/bot_match.o $(BUILD)/internal.a
	@echo "  LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

check-bots: $(BUILD)/bot-soak ## Four bots play every mode for SEEDS=50 seeds
	@printf '%s\n' waves stealth skirmish sandbox | xargs -P $(JOBS) -I MODE $< MODE $(SEEDS)
