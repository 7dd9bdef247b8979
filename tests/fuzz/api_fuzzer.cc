#include "fuzz/api_calls.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  // The first byte chooses the device.
  constexpr const char* kProfiles[] = {"windows", "wine", "documented", "dx9.0", "dx8"};
  const bool extended = data[0] % 2;
  const char* const threads = data[0] / 2 % 2 ? "2" : "1";
  ApiCalls(extended, kProfiles[data[0] / 4 % std::size(kProfiles)], threads).run({data + 1, size - 1});
  return 0;
}
