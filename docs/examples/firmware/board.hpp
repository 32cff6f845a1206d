// What board.S gives a program, and what it calls.
#pragma once

#include <cstddef>
#include <span>

extern "C" {
/// The program. Returns whether it succeeded. The board then sends `stack_used()`, and stops.
bool serve();

void send_byte(unsigned char byte);
/// Sends four bytes, the lowest first.
void send_number(std::size_t number);
/// The most that the stack has held so far.
std::size_t stack_used();

extern const unsigned char kRequestStart[];
extern const unsigned char kRequestEnd[];
}

/// An encoded `ExecuteGraphRequest` in flash.
inline std::span<const unsigned char> request_bytes() { return {kRequestStart, kRequestEnd}; }

inline void send(std::span<const unsigned char> bytes) {
  for (const unsigned char byte : bytes) send_byte(byte);
}
