#include "transports/ffi/host/coverage.h"

#include <link.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace outvote::ffi {
namespace {

constexpr std::uint32_t table_bits = 18;
constexpr std::uint32_t table_size = 1U << table_bits;
constexpr std::size_t most_modules = 256;

/// Counters that the compiler put in one module, and that its code bumps inline.
struct Region {
  std::uint8_t* counters;
  std::size_t size;
  std::uint8_t* reported;  ///< For each counter, a bit for each bucket.
};

/// Counters for the kinds of instrumentation that call back. The list spares a scan of them all.
struct Table {
  std::array<std::uint8_t, table_size> counters;
  std::array<std::uint8_t, table_size> reported;
  std::array<std::uint32_t, table_size> touched;
  std::uint32_t touched_count;
  bool any_reported;
};

/// Where some code is loaded in this process.
struct Segment {
  std::uintptr_t start;
  std::uintptr_t size;
};

/// A set of addresses, by open addressing. It takes no more once it is half full.
struct Blocks {
  std::array<std::uintptr_t, table_size> slots;
  std::array<std::uint32_t, table_size / 2> used;
  std::uint32_t count;
  bool is_noting;
};

Blocks blocks;
std::array<Region, most_modules> regions;
std::size_t region_count;
std::array<Segment, most_modules> segments;
std::size_t segment_count;
Table table;
std::uint32_t guard_count;
thread_local std::uint32_t previous_block;

std::uint32_t slot_of(std::uint64_t value) {
  return static_cast<std::uint32_t>(value * 0x9e3779b97f4a7c15 >> (64 - table_bits));
}

void bump(std::uint32_t slot) {
  std::uint8_t& counter = table.counters[slot];
  if (counter == 0) table.touched[table.touched_count++ % table_size] = slot;
  if (counter != UINT8_MAX) ++counter;
}

void note_block(std::uintptr_t address) {
  std::uint32_t slot = slot_of(address);
  while (blocks.slots[slot] != 0 && blocks.slots[slot] != address) slot = (slot + 1) % table_size;
  const std::uint32_t count = blocks.count;
  if (blocks.slots[slot] != 0 || count >= blocks.used.size()) return;
  blocks.slots[slot] = address;
  blocks.used[count] = slot;
  blocks.count = count + 1;
}

/// `data` is the room that is left.
int write_blocks_in(dl_phdr_info* module, std::size_t /*size*/, void* data) {
  auto& room = *static_cast<std::span<char>*>(data);
  const auto advance = [&](int length) {
    if (static_cast<std::size_t>(length) < room.size()) room = room.subspan(length);
  };
  bool is_named = false;
  for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    for (const std::uint32_t slot : std::span(blocks.used).first(blocks.count)) {
      // The address is that of the instruction after the call.
      const std::uintptr_t address = blocks.slots[slot] - 1 - module->dlpi_addr;
      if (header.p_type != PT_LOAD || address - header.p_vaddr >= header.p_memsz) continue;
      if (!std::exchange(is_named, true))
        advance(std::snprintf(room.data(), room.size(), "\n%s\t", module->dlpi_name));
      advance(std::snprintf(room.data(), room.size(), "%zx ", address));
    }
  }
  return 0;
}

int find_segment(dl_phdr_info* module, std::size_t /*size*/, void* data) {
  auto& wanted = *static_cast<Segment*>(data);
  for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    const std::uintptr_t start = module->dlpi_addr + header.p_vaddr;
    if (header.p_type == PT_LOAD && wanted.start - start < header.p_memsz) {
      wanted = {start, header.p_memsz};
      return 1;
    }
  }
  return 0;
}

/// A number for a place in the code that is the same wherever its module is loaded.
std::uint64_t location_of(const void* code) {
  const auto address = reinterpret_cast<std::uintptr_t>(code);
  const auto within = [&](Segment segment) {
    return segment.size << 24 ^ (address - segment.start);
  };
  for (const Segment segment : std::span(segments).first(segment_count)) {
    if (address - segment.start < segment.size) return within(segment);
  }
  Segment found{address, 1};
  dl_iterate_phdr(find_segment, &found);
  if (const std::size_t count = segment_count; count < most_modules) {
    segments[count] = found;
    segment_count = count + 1;
  }
  return within(found);
}

/// Rewards each further byte that matches a wide constant, which no edge would show.
void compare_with_constant(std::uint64_t constant, std::uint64_t value, int bytes,
                           const void* code) {
  // Other constants are mostly sizes and limits, and are compared with all the time.
  if (constant <= UINT16_MAX) return;
  std::uint64_t equal = 0;
  for (int byte = 0; byte < bytes; ++byte) {
    equal += static_cast<std::uint8_t>((constant ^ value) >> (8 * byte)) == 0 ? 1 : 0;
  }
  const std::uint32_t slot = slot_of(location_of(code) << 4 | equal);
  if (table.counters[slot] == 0) bump(slot);
}

/// Writes the features of one request.
struct Collector {
  std::uint32_t request;
  std::span<FeatureRecord> out;
  std::uint32_t count = 0;

  /// How often an edge was taken counts only by its order of magnitude.
  void take(std::uint32_t index, std::uint8_t& counter, std::uint8_t& reported) {
    const std::uint8_t hits = counter;
    if (hits == 0) return;
    counter = 0;
    const auto bucket = static_cast<std::uint32_t>(std::bit_width(hits) - 1);
    if ((reported >> bucket & 1U) != 0 || count == out.size()) return;
    reported |= 1U << bucket;
    out[count++] = {request, index * 8 + bucket};
  }

  void take(const Region& region, std::uint32_t first_index) {
    for (std::size_t at = 0; at < region.size; at += sizeof(std::uint64_t)) {
      std::uint64_t word = 1;
      if (at + sizeof word <= region.size) std::memcpy(&word, region.counters + at, sizeof word);
      if (word == 0) continue;
      for (std::size_t i = at; i < std::min(at + sizeof word, region.size); ++i) {
        take(first_index + i, region.counters[i], region.reported[i]);
      }
    }
  }
};

std::span<const std::uint32_t> take_touched() {
  const std::uint32_t count = std::min(table.touched_count, table_size);
  table.touched_count = 0;
  previous_block = 0;
  return std::span(table.touched).first(count);
}

}  // namespace

void reset_coverage() {
  for (const Region& region : std::span(regions).first(region_count)) {
    std::memset(region.counters, 0, region.size);
    std::memset(region.reported, 0, region.size);
  }
  for (const std::uint32_t slot : take_touched()) table.counters[slot] = 0;
  if (table.any_reported) table.reported.fill(0);
  table.any_reported = false;
}

std::uint32_t collect_coverage(std::uint32_t request, std::span<FeatureRecord> out) {
  Collector collector{request, out};
  for (const std::uint32_t slot : take_touched()) {
    collector.take(slot, table.counters[slot], table.reported[slot]);
    table.any_reported = true;
  }
  std::uint32_t first_index = table_size;
  for (const Region& region : std::span(regions).first(region_count)) {
    collector.take(region, first_index);
    first_index += region.size;
  }
  return collector.count;
}

void start_noting_blocks() {
  for (const std::uint32_t slot : std::span(blocks.used).first(blocks.count))
    blocks.slots[slot] = 0;
  blocks.count = 0;
  blocks.is_noting = true;
}

std::size_t write_blocks(std::span<char> out) {
  blocks.is_noting = false;
  std::span<char> room = out;
  dl_iterate_phdr(write_blocks_in, &room);
  return out.size() - room.size();
}

// The compilers fix these names and signatures.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-non-const-parameter,readability-named-parameter)
extern "C" {

void __sanitizer_cov_8bit_counters_init(std::uint8_t* start, std::uint8_t* end) {
  const auto known = std::span(regions).first(region_count);
  if (std::ranges::find(known, start, &Region::counters) != known.end()) return;
  if (start == end || region_count == most_modules) return;
  const auto size = static_cast<std::size_t>(end - start);
  if (auto* reported = static_cast<std::uint8_t*>(std::calloc(size, 1))) {
    regions[region_count++] = {start, size, reported};
  }
}

void __sanitizer_cov_trace_pc_guard_init(std::uint32_t* start, std::uint32_t* end) {
  if (start == end || *start != 0) return;
  for (std::uint32_t& guard : std::span(start, end)) guard = ++guard_count;
}

void __sanitizer_cov_trace_pc_guard(std::uint32_t* guard) {
  bump(*guard % table_size);
}

/// GCC marks blocks, not edges, so an edge is a block with the one before it.
void __sanitizer_cov_trace_pc() {
  if (blocks.is_noting)
    return note_block(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)));
  const std::uint32_t block = slot_of(location_of(__builtin_return_address(0)));
  bump(block ^ previous_block);
  previous_block = block >> 1;
}

void __sanitizer_cov_trace_const_cmp4(std::uint32_t constant, std::uint32_t value) {
  compare_with_constant(constant, value, 4, __builtin_return_address(0));
}

void __sanitizer_cov_trace_const_cmp8(std::uint64_t constant, std::uint64_t value) {
  compare_with_constant(constant, value, 8, __builtin_return_address(0));
}

// Unused, but a library that was built for libFuzzer does not load without them.
thread_local std::uintptr_t __sancov_lowest_stack;
void __sanitizer_cov_pcs_init(const std::uintptr_t*, const std::uintptr_t*) {}
void __sanitizer_cov_bool_flag_init(bool*, bool*) {}
void __sanitizer_cov_trace_pc_indir(std::uintptr_t) {}
void __sanitizer_cov_trace_cmp1(std::uint8_t, std::uint8_t) {}
void __sanitizer_cov_trace_cmp2(std::uint16_t, std::uint16_t) {}
void __sanitizer_cov_trace_cmp4(std::uint32_t, std::uint32_t) {}
void __sanitizer_cov_trace_cmp8(std::uint64_t, std::uint64_t) {}
void __sanitizer_cov_trace_const_cmp1(std::uint8_t, std::uint8_t) {}
void __sanitizer_cov_trace_const_cmp2(std::uint16_t, std::uint16_t) {}
void __sanitizer_cov_trace_cmpf(float, float) {}
void __sanitizer_cov_trace_cmpd(double, double) {}
void __sanitizer_cov_trace_switch(std::uint64_t, std::uint64_t*) {}
void __sanitizer_cov_trace_div4(std::uint32_t) {}
void __sanitizer_cov_trace_div8(std::uint64_t) {}
void __sanitizer_cov_trace_gep(std::uintptr_t) {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-non-const-parameter,readability-named-parameter)

}  // namespace outvote::ffi
