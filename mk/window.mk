# The game in a real window, under Xvfb.
ifneq ($(HEADLESS),1)
.PHONY: check-window screenshots
CI_CHECKS += check-window

check-window: $(BUILD)/lockfire ## Play the game in a real window, under Xvfb
	@scripts/packages window test
	@LOCKFIRE=$(abspath $<) scripts/run-tests $(wildcard tests/e2e/window_*)

screenshots: $(BUILD)/lockfire ## Take the pictures in docs/images again
	@scripts/packages window
	@LOCKFIRE=$(abspath $<) scripts/screenshots $(abspath docs/images)
endif
