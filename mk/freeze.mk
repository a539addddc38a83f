# What each release promises for ever: its public interface and its golden replays.
.PHONY: freeze check-freeze
CI_CHECKS += check-freeze

freeze: ## At a release: make today's interface and goldens permanent
	@scripts/freeze record $(VERSION)

check-freeze: all libraries ## Check that every release's interface and goldens still hold
	@scripts/freeze check $(BUILD)
