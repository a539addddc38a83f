# The built-in levels: each .map file becomes a list of numbers that builtin_levels.c includes.

LEVEL_LISTS := $(patsubst fixtures/%.map,$(BUILD)/generated/%.inc,$(wildcard fixtures/levels/*.map))
INCLUDES += -I$(BUILD)/generated

$(BUILD)/generated/%.inc: fixtures/%.map
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/  */,/g; s/^,//; s/$$/,/' > $@.part && mv $@.part $@

$(BUILD)/sim/load/builtin_levels.o: $(LEVEL_LISTS)
