// The four tables of stack frames that stand before a module's computations.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "xlawire/hlo/text/context.hpp"
#include "xlawire/hlo/text/syntax.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

/// XLA numbers the frames anew when it loads a module: in the order of first use, callers first,
/// without unused or equal ones. A frame that does not lead to valid entries becomes none.
class FrameNumbering {
 public:
  explicit FrameNumbering(const Links& links)
      : numbers(links.module->stack_frame_index->stack_frames.size() + 1, kNotYet),
        old_(*links.module->stack_frame_index) {
    numbers[0] = 0;
    for (Position c = 0; c != links.computations.size() && !old_.stack_frames.empty(); ++c) {
      for (const IdRow& id : links.in_id_order(c)) add(links.nodes[id.position].stack_frame_id);
    }
    for (std::int32_t& number : numbers) number = std::max(number, 0);
  }

  /// For each old number, the new one.
  std::vector<std::int32_t> numbers;
  StackFrameIndexProto tables;

 private:
  static constexpr std::int32_t kNotYet = -1;
  static constexpr std::int32_t kInvalid = -2;

  void add(std::int32_t id) {
    const auto exists = [&](std::int32_t frame) {
      return frame >= 0 && frame < std::ssize(numbers);
    };
    // Marking the chain as invalid on the way up also ends one that runs in a circle.
    for (; exists(id) && number_of(id) == kNotYet;
         id = at(old_.stack_frames, id - 1).parent_frame_id) {
      number_of(id) = kInvalid;
      chain_.push_back(id);
    }
    for (std::int32_t parent = exists(id) ? number_of(id) : kInvalid; !chain_.empty();
         chain_.pop_back()) {
      if (parent != kInvalid)
        parent = number_of(chain_.back()) =
            add_frame(at(old_.stack_frames, chain_.back() - 1), parent);
    }
  }

  std::int32_t& number_of(std::int32_t id) { return numbers[static_cast<std::size_t>(id)]; }

  std::int32_t add_frame(const StackFrameIndexProto::StackFrame& frame, std::int32_t parent) {
    const auto* place = table_entry(old_.file_locations, frame.file_location_id, 1);
    const String* file =
        place != nullptr ? table_entry(old_.file_names, place->file_name_id, 1) : nullptr;
    const String* function =
        place != nullptr ? table_entry(old_.function_names, place->function_name_id, 1) : nullptr;
    if (file == nullptr || function == nullptr) return kInvalid;
    const std::int32_t file_id = intern(files_, tables.file_names, *file, hash_of(file->view()));
    const std::int32_t function_id =
        intern(functions_, tables.function_names, *function, hash_of(function->view()));
    const std::int32_t place_id = intern(
        places_, tables.file_locations,
        {file_id, function_id, place->line, place->column, place->end_line, place->end_column},
        hash_of_all({file_id, function_id, place->line, place->column, place->end_line,
                     place->end_column}));
    return intern(frames_, tables.stack_frames, {place_id, parent},
                  hash_of_all({place_id, parent}));
  }

  static std::uint64_t hash_of_all(std::initializer_list<std::int32_t> parts) {
    std::uint64_t hash = 0;
    for (const std::int32_t part : parts) hash = hash_of(static_cast<std::uint32_t>(part), hash);
    return hash;
  }

  /// Returns the entry's number, from 1.
  template <class T>
  static std::int32_t intern(HashIndex& index, Repeated<T>& table, const T& entry,
                             std::uint64_t hash) {
    const Position found = index.insert(hash, static_cast<Position>(table.size()),
                                        [&](Position other) { return table[other] == entry; });
    if (found == kNowhere) table.push_back(entry);
    return static_cast<std::int32_t>(found == kNowhere ? table.size() : found + 1);
  }

  const StackFrameIndexProto& old_;
  std::vector<std::int32_t> chain_;
  HashIndex files_;
  HashIndex functions_;
  HashIndex places_;
  HashIndex frames_;
};

template <class T>
bool numbered_lines(Writer& out, std::string_view title, const Repeated<T>& entries,
                    const auto& each) {
  out.put('\n');
  out.put(title);
  out.put('\n');
  for (std::int64_t number = 1; const T& entry : entries) {
    out.put_integer(number++);
    out.put(' ');
    each(entry);
    out.put('\n');
  }
  return true;
}

template <class T>
bool numbered_lines(Reader& in, std::string_view title, Repeated<T>& entries, const auto& each) {
  if (!in.keyword(title)) return false;
  in.open_attribute = title;
  for (std::int64_t number = 0; is_digit(in.peek());) {
    if (!in.value(number) || !in.charge(sizeof(T)) || !each(entries.emplace_back())) return false;
  }
  return true;
}

template <TextIo Io>
bool frame_tables(Io& io, auto& tables) {
  const auto name = [&](auto& text) { return io.value(text); };
  const auto place = [&](auto& entry) {
    return io.record(" ", [&](const auto& field) {
      always(io, field, "file_name_id", entry.file_name_id);
      always(io, field, "function_name_id", entry.function_name_id);
      always(io, field, "line", entry.line);
      always(io, field, "end_line", entry.end_line);
      always(io, field, "column", entry.column);
      always(io, field, "end_column", entry.end_column);
    });
  };
  const auto frame = [&](auto& entry) {
    // The text has one more than the message, so that 1 means no parent.
    std::int64_t parent = std::int64_t{entry.parent_frame_id} + 1;
    const bool is_done = io.record(" ", [&](const auto& field) {
      always(io, field, "file_location_id", entry.file_location_id);
      always(io, field, "parent_frame_id", parent);
    });
    if constexpr (Io::kReads)
      entry.parent_frame_id = static_cast<std::int32_t>(static_cast<std::uint64_t>(parent) - 1);
    return is_done;
  };
  return numbered_lines(io, "FileNames", tables.file_names, name) &&
         numbered_lines(io, "FunctionNames", tables.function_names, name) &&
         numbered_lines(io, "FileLocations", tables.file_locations, place) &&
         numbered_lines(io, "StackFrames", tables.stack_frames, frame);
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
