# Checks on the source and on the objects. CI runs them all.
C_FOLDERS := sim replay net render cli tests examples
C_FILES = $(sort $(shell find $(C_FOLDERS) -name '*.[ch]'))
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: format check-format lint check-warnings check-purity check-layers sanitize

format: ## Format the C files
	clang-format -i $(C_FILES)

check-format:
	@clang-format --dry-run --Werror $(C_FILES)

# The analyser follows calls only a little way, which keeps the whole tree within minutes.
TIDY = clang-tidy --quiet $(1) -- -std=c11 $(INCLUDES) $(WARNINGS) \
       -Xclang -analyzer-config -Xclang mode=shallow -fno-caret-diagnostics
FILES ?= $(call sources,$(filter-out examples,$(C_FOLDERS)))

lint: ## Run clang-tidy, on everything or on FILES="a.c b.c"
	@echo $(FILES) | xargs -n 4 -P $(JOBS) sh -c $(call quote,$(call TIDY,"$$@")) lint

check-warnings: ## Compile every file with clang, with warnings as errors
	@echo $(FILES) | xargs -n 16 -P $(JOBS) clang -std=c11 $(INCLUDES) $(WARNINGS) -Werror -fsyntax-only

check-purity: ## Prove that the step has no floats, globals, allocation or I/O
	@CC=$(call quote,$(CC)) scripts/check-purity $(BUILD)/purity $(INCLUDES)

check-layers: ## Check that includes point one way, and that files stay short
	@scripts/check-layers

sanitize: ## Run the tests under AddressSanitizer and UBSan
	@ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1 \
	    $(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize LTO=0 CFLAGS='$(SANITIZE)'
