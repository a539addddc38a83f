# The network's longer checks. docs/protocol.md says what they measure.
SESSIONS ?= 2000
SEED ?= 1
CI_CHECKS += check-network check-soak

.PHONY: soak check-soak check-network

soak: $(BUILD)/lockfire ## Run 2,000 sessions with random faults, or SESSIONS=N from SEED=N
	$(BUILD)/lockfire netsim --sessions $(SESSIONS) --seed $(SEED)

check-soak: $(BUILD)/lockfire
	@$(BUILD)/lockfire netsim --sessions 150 --seed 100

check-network: $(BUILD)/lockfire ## Real peers in network namespaces, with NAT, cuts and crashes
	@scripts/packages test network
	@LOCKFIRE=$(abspath $<) scripts/run-tests tests/e2e/network
