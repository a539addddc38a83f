# Golden replays, and the replay checks that take too long for `make test`.
GOLDENS ?= fixtures/goldens
REV ?= HEAD
GOLDENS_SCRIPT = LOCKFIRE=$(BUILD)/lockfire BUILD=$(BUILD) JOBS=$(JOBS) scripts/goldens

.PHONY: check-goldens explain-goldens goldens

check-goldens: $(BUILD)/lockfire ## Verify the golden replays, or those in GOLDENS=FOLDER
	@$(GOLDENS_SCRIPT) check $(call quote,$(GOLDENS))

explain-goldens: $(BUILD)/lockfire ## Compare failing goldens, field by field, with a build of REV=HEAD
	@$(GOLDENS_SCRIPT) explain $(call quote,$(GOLDENS)) $(call quote,$(REV))

goldens: $(BUILD)/lockfire ## Record the unreleased goldens again, or ONLY="NAME..."
	@$(GOLDENS_SCRIPT) record $(call quote,$(GOLDENS)) $(ONLY)

.PHONY: check-snapshots check-planted bench-replay
CI_CHECKS += check-snapshots check-planted

check-snapshots: $(BUILD)/lockfire ## Run synctest on every golden, and restore each in a fresh process
	@LOCKFIRE=$< tests/e2e/golden_snapshots

# What a script needs in order to link the program again with one file changed.
PLANTING = LOCKFIRE=$(BUILD)/lockfire COMPILE=$(call quote,$(COMPILE)) LINK=$(call quote,$(LINK)) \
           LINK_REST=$(call quote,$(CLI_OBJECTS) $(BUILD)/internal.a $(LIBS))

check-planted: $(BUILD)/lockfire ## Change lines of the step, and expect diff and synctest to find them
	@$(PLANTING) tests/e2e/planted_faults

$(BUILD)/replay-bench: $(BUILD)/tests/bench/replay_bench.o $(BUILD)/internal.a
	@echo "  LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

bench-replay: $(BUILD)/replay-bench ## Measure seeking in a one-hour replay, and recording for ten
	@$< record 1 $(BUILD)/bench-hour.lfr
	@$< seek $(BUILD)/bench-hour.lfr
	@$< record 10 $(BUILD)/bench-night.lfr && rm $(BUILD)/bench-night.lfr
