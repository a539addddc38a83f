# The frame benchmark.
.PHONY: bench-frames

$(BUILD)/frame-bench: $(BUILD)/tests/bench/frame_bench.o $(BUILD)/internal.a
	@echo "  LINK $@"
	@$(LINK) $^ $(LIBS) -o $@

# The bots are made tough enough to reach wave 10, and its enemies all arrive within a second.
bench-frames: $(BUILD)/lockfire $(BUILD)/frame-bench ## Time wave 10 on the software rasteriser
	@$(BUILD)/lockfire run --bots 4 --ticks 36000 --set character.health=10000 \
	    --set waves.interval=0.05 -o $(BUILD)/frames.lfr
	@LIBGL_ALWAYS_SOFTWARE=1 LP_NUM_THREADS=2 $(BUILD)/frame-bench $(BUILD)/frames.lfr 10

# tests/e2e/shared_render looks for holes with this suite.
ifneq ($(HEADLESS),1)
check-shared: $(BUILD)/test-render
endif
