// Decodes an ExecuteResponse from standard input, and encodes it to standard output.
#include <iostream>
#include <iterator>
#include <string>
#include <xlawire/xlawire.hpp>

int main() {
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  const auto response = xlawire::decode<xlawire::ExecuteResponse>(bytes).value();
  std::cout << xlawire::encode(response).value();
  return response.output ? 0 : 1;
}
