#include "fuzz/api_calls.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const char* const profiles[] = {"windows", "windows", "dx9.0", "dx8"};
  ApiCalls(data[0] & 1, profiles[data[0] >> 1 & 3], data[0] & 8 ? "2" : "1").run({data + 1, size - 1});
  return 0;
}
