# The network's longer checks. docs/protocol.md says what they measure.
SESSIONS ?= 2000
SEED ?= 1
CI_CHECKS += check-network check-soak

.PHONY: soak check-soak check-soak-planted check-network

soak: $(BUILD)/lockfire ## Run 2,000 sessions with random faults, or SESSIONS=N from SEED=N
	$(BUILD)/lockfire netsim --sessions $(SESSIONS) --seed $(SEED)

check-soak: $(BUILD)/lockfire
	@$(BUILD)/lockfire netsim --sessions 150 --seed 100

check-network: $(BUILD)/lockfire ## Real peers in network namespaces, with NAT, cuts and crashes
	@scripts/packages test network
	@LOCKFIRE=$(abspath $<) scripts/run-tests tests/e2e/network

check-soak-planted: $(BUILD)/lockfire ## Break rules of the agreement, and expect netsim to notice
	@$(PLANTING) tests/e2e/planted_net_faults
