# The game in a real window, under Xvfb.
ifneq ($(HEADLESS),1)
.PHONY: check-window check-blocked-window screenshots
CI_CHECKS += check-window check-blocked-window

check-window: $(BUILD)/lockfire ## Play the game in a real window, under Xvfb
	@scripts/packages window test
	@LOCKFIRE=$(abspath $<) scripts/run-tests $(addprefix tests/e2e/window_,play online missing)

check-blocked-window: $(BUILD)/lockfire ## Block a peer's drawing for 30 s in an online match
	@scripts/packages window test
	@LOCKFIRE=$(abspath $<) tests/e2e/window_blocked

screenshots: $(BUILD)/lockfire ## Take the pictures in docs/images again
	@scripts/packages window
	@LOCKFIRE=$(abspath $<) scripts/screenshots $(abspath docs/images)
endif
