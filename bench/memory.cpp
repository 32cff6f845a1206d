#include <sys/mman.h>

#include <cstddef>
#include <fstream>
#include <span>
#include <string>

#include "job.hpp"
#include "support/process_memory.hpp"

namespace bench {

std::span<char> arena_block(Block block) {
  constexpr std::size_t kSize = std::size_t{1} << 30;
  static void* const start = mmap(nullptr, 2 * kSize, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(start != MAP_FAILED, "map the arena blocks");
  return {static_cast<char*>(start) + (block == Block::kLasting ? 0 : kSize), kSize};
}

void use_huge_pages_for_arena_blocks() {
  for (const Block block : {Block::kLasting, Block::kScratch}) {
    madvise(arena_block(block).data(), arena_block(block).size(), MADV_HUGEPAGE);
  }
}

std::size_t reserved_bytes() { return xlawire::testing::process_bytes("VmData"); }

std::size_t resident_bytes() {
  std::ifstream summary("/proc/self/smaps_rollup");
  std::size_t kibibytes = 0;
  for (std::string word; summary >> word && word != "Anonymous:";) {
  }
  require(static_cast<bool>(summary >> kibibytes), "read the resident size");
  return kibibytes * 1024;
}

}  // namespace bench
