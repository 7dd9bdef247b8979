// Blits through nothing but Direct3D 9, so that one program times the Linux library, both DLLs and Wine's own
// d3d9. Prints "milliseconds<TAB>name" lines; compare_wine.py makes the table.
#include "timer.h"

int main() {
  using namespace bench;
  const auto device = make_hidden_device();
  const Timer timer(*device);
  for (const Workload& w : twelve_workloads()) {
    try {
      const Ring ring(device.get(), w, kFrames);
      timer.time(w.name, [&](size_t turn) { ring.start(turn); });
    } catch (const std::runtime_error&) {
      std::printf("0\t%s\n", w.name.c_str());  // Wine lacks some formats
    }
  }
}
