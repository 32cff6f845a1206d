// The instructions of a module have few different shapes and metadata, so those are not read or
// spelled anew each time.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "xlawire/hlo/text/cursor.hpp"
#include "xlawire/storage/shared_box.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// The texts of structs that several boxes share. It keeps one for each of its slots.
class PrintedRepeats {
 public:
  /// For so many instructions. It remembers nothing before this call.
  void prepare(std::size_t count) {
    constexpr std::size_t kMostSlots = 2048;
    constexpr std::size_t kUsesOfOne = 16;
    slots_.resize(std::min(std::bit_floor(count / kUsesOfOne), kMostSlots));
  }

  /// `write()` must put the same for the same struct.
  template <class T>
  void put(ChunkWriter& out, const Box<T>& box, const std::invocable auto& write) {
    const Handle handle = handle_at(&box);
    if (slots_.empty() || !handle.has(Handle::kShared) || !handle.has_node()) return write();
    Slot& slot = slots_[hash_of(handle.bits()) & (slots_.size() - 1)];
    if (slot.value == handle.data()) return out.put(slot.text);
    slot.text = out.echo(write);
    slot.value = slot.text.empty() ? nullptr : handle.data();
  }

 private:
  struct Slot {
    const Byte* value = nullptr;
    std::string text{};
  };
  std::vector<Slot> slots_;
};

/// Makes the boxes of equal texts share one struct, as they do after a decode.
template <class T>
class ParsedRepeats {
 public:
  /// `text` starts at the cursor, and is a guess at all that `parse(value)` will read. Nothing
  /// after it may bear on the value.
  bool read(Cursor& in, std::string_view text, Box<T>& box, const std::invocable<T&> auto& parse) {
    const Position known = texts_.find_or_add(text);
    if (known == kNowhere) {
      values_.emplace_back();  // Sharing costs a copy, which a text that occurs once is spared.
    } else if (values_[known]) {
      box = values_[known].another();
      in.skip(text);
      return true;
    }
    const std::size_t skipped_before = in.skipped_count();
    if (!parse(box.mut())) return false;
    const bool is_guess_right = in.position() == in.token_from(text.data() + text.size());
    if (known != kNowhere && is_guess_right && in.skipped_count() == skipped_before) {
      values_[known] = SharedBox<T>(box);
    }
    return true;
  }

 private:
  NameIndex texts_;
  std::vector<SharedBox<T>> values_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
