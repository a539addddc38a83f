# What the releases promise for ever: their public interface and their golden replays.
.PHONY: freeze check-freeze
CI_CHECKS += check-freeze

freeze: all libraries ## At a release: add today's interface and goldens to the permanent lists
	@scripts/freeze record $(BUILD)

check-freeze: all libraries ## Check that the released interface and goldens still hold
	@scripts/freeze check $(BUILD)
