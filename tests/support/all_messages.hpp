// Every XLA message and enum as a list of types, for tests that visit them all.
#pragma once

#include "xlawire/xla/message_list.hpp"

namespace xlawire::testing {

template <class... Ts>
struct TypeList {};

using AllMessages = WithAllMessages<TypeList>;

using AllEnums = WithAllEnums<TypeList>;

}  // namespace xlawire::testing
