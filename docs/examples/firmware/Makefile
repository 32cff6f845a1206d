# Builds the programs for a Cortex-M4 and runs them under QEMU. OUT/NAME.out is what one has sent.
ROOT = ../../..
OUT = $(ROOT)/build-firmware
REQUEST = $(ROOT)/tests/data/corpus/autoencoder.ExecuteGraphRequest.pb

CXX = arm-none-eabi-g++
CPU = -mcpu=cortex-m4 -mthumb
CXXFLAGS = -std=c++20 -Os -DXLAWIRE_NO_HEAP -fno-exceptions -fno-rtti \
  -ffunction-sections -fdata-sections -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
LDFLAGS = --specs=nano.specs -nostartfiles -Wl,--gc-sections -T board.ld

all: $(OUT)/by_views.out $(OUT)/by_decoding.out

$(OUT)/%.out: $(OUT)/%.elf
	timeout 60 qemu-system-arm -machine mps2-an386 -display none -serial none -monitor none \
	  -chardev file,id=host,path=$@ -semihosting-config enable=on,chardev=host -kernel $<

$(OUT)/%.elf: $(OUT)/%.o $(OUT)/board.o board.ld
	$(CXX) $(CPU) $(LDFLAGS) $< $(OUT)/board.o -o $@

$(OUT)/%.o: %.cpp | $(OUT)
	$(CXX) $(CPU) $(CXXFLAGS) -I. -I$(ROOT)/include -MMD -MP -c $< -o $@

$(OUT)/board.o: board.S $(REQUEST) | $(OUT)
	$(CXX) $(CPU) -DREQUEST='"$(REQUEST)"' -c $< -o $@

$(OUT):
	mkdir -p $@

.SECONDARY:
.DELETE_ON_ERROR:
-include $(wildcard $(OUT)/*.d)
