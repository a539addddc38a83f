BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wvla -Wformat=2 -Wundef -Wcast-qual
PACKAGES := libxxhash libzstd libsodium inih jansson sdl2 SDL2_mixer SDL2_ttf epoxy stb
INCLUDES := -I. -D_POSIX_C_SOURCE=200809L \
            $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBS := -llibfixmath -lcsv $(shell pkg-config --libs $(PACKAGES)) -lm -pthread

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(call sources,$(1)))

all: $(BUILD)/lockfire

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(INCLUDES) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/internal.a: $(call objects,sim replay net render)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/lockfire: $(call objects,cli) $(BUILD)/internal.a
	$(CC) $(CFLAGS) $^ $(LIBS) -o $@

# One Criterion program for each folder of suites: make build/test-sim
.SECONDEXPANSION:
$(BUILD)/test-%: $$(call objects,tests/$$* tests/support) $(BUILD)/internal.a
	$(CC) $(CFLAGS) $^ $(LIBS) -lcriterion -o $@

.SECONDARY:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
include $(wildcard mk/*.mk)
