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
