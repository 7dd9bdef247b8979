#include <cstdio>
#include <cstring>
#include <map>

#include "model/model.h"
#include "suites.h"

namespace bench {
namespace {

// A peer that is this far off on a smooth picture, in 8-bit codes on average, has not done the job.
constexpr double kWrongPicture = 6;

model::Picture whole_picture(IDirect3DSurface9* surface) {
  D3DSURFACE_DESC desc{};
  surface->GetDesc(&desc);
  const D3DLOCKED_RECT locked = memory_of(surface);
  const auto formats = model::colour_formats();
  return {&*std::ranges::find(formats, desc.Format, &model::Spec::id), static_cast<int>(desc.Width),
          static_cast<int>(desc.Height), static_cast<size_t>(locked.Pitch),
          static_cast<uint8_t*>(locked.pBits)};
}

// Slow waves, different in each channel. On these a slight shift is a slight error, as it is not on noise.
void paint_smoothly(IDirect3DSurface9* surface) {
  const model::Picture p = whole_picture(surface);
  const auto format = static_cast<D3DFORMAT>(p.format->id);
  const Picture planes = Picture::in(memory_of(surface), format, p.height, {0, 0, p.width, p.height});
  for (int plane = 0; plane < 3 && planes.planes[plane]; ++plane) {
    const Size size = planes.plane_size(plane);
    const auto wave = [&](int x, int y, int channel) {
      return 70 + std::abs((x * 300 / size.width + y * 200 / size.height + 47 * (channel + 2 * plane)) % 232 -
                           116);
    };
    for (int y = 0; y < size.height; ++y) {
      uint8_t* const row = planes.planes[plane] + static_cast<size_t>(y) * planes.pitches[plane];
      for (int x = 0; x < size.width; ++x) {
        int channel = format == D3DFMT_X8R8G8B8 || (format == D3DFMT_YUY2 && x % 2) ? x % 4 : 0;
        if (plane == 1 && format != kYv12) channel = format == kP010 ? x / 2 % 2 : x % 2;
        const int rgb565 =
            wave(x & ~1, y, 0) / 8 << 11 | wave(x & ~1, y, 1) / 4 << 5 | wave(x & ~1, y, 2) / 8;
        row[x] = static_cast<uint8_t>(format == D3DFMT_R5G6B5 ? rgb565 >> (x % 2 * 8) : wave(x, y, channel));
      }
    }
  }
}

model::Errors errors_of(const Contender& contender, const Ring& ring, size_t turn) {
  const model::Picture dst = whole_picture(ring.frame(turn).dst.get());
  std::memset(dst.data, 0, dst.pitch * dst.height);
  contender.run(turn);
  const auto box = [](const RECT& r) { return model::Box{r.left, r.top, r.right, r.bottom}; };
  return model::sample_errors({whole_picture(ring.frame(turn).src.get()), box(ring.src_rect()), dst,
                               box(ring.dst_rect(turn)), ring.workload.filter == D3DTEXF_LINEAR});
}

struct Entry : Contender {
  double smooth_error = 0, noise_error = 0;  // the worst
};
using Entries = std::vector<Entry>;

Entries entries_for(const Routes& routes, const Ring& ring) {
  std::vector<Task> tasks;
  for (size_t turn = 0; turn < ring.turns(); ++turn) tasks.push_back(task_for(ring, turn));
  Entries entries;
  for (const Route& route : routes)
    entries.push_back(
        {{route.name, [tasks, run = route.run](size_t turn) { run(tasks[turn].src, tasks[turn].dst); }}});
  return entries;
}

// Frame 0 is smooth, and the others are noise.
bool does_the_job(Entry& entry, const Ring& ring) try {
  const model::Errors smooth = errors_of(entry, ring, 0);
  const double codes = ring.workload.to == D3DFMT_A2R10G10B10 ? 4 : 1;
  succeeds(smooth.mean < kWrongPicture * codes, "the check of its picture");
  entry.smooth_error = smooth.worst;
  entry.noise_error = errors_of(entry, ring, 1).worst;
  entry.seconds = std::min(seconds_for([&] { entry.run(2); }), seconds_for([&] { entry.run(3); }));
  return true;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s is left out of %s: %s\n", entry.name.c_str(), ring.workload.name.c_str(),
               error.what());
  return false;
}

class Table {
 public:
  explicit Table(const Options& options) : options_(options) {
    std::printf(
        "| Workload | Best peer | Peer, ms | soft9, ms | Floor, ms | Speed | Of the floor | Warm speed | 2 "
        "threads, ms | Floor on 2, ms | Speed, 2 against 2 | Worst errors |\n"
        "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  }

  void add(const Workload& w) {
    const Ring ring(one_.get(), w, options_.frames), shared_ring(two_.get(), w, options_.frames);
    Entry alone = soft9_entry("soft9", ring), together = soft9_entry("soft9, 2 threads", shared_ring);
    Entries peers = leading_peers(ring, 1), pairs = leading_peers(shared_ring, 2);
    Entries floors = entries_for(floor_routes(task_for(ring, 0)), ring);
    Entries shared_floors = entries_for(in_two_bands(floor_routes, task_for(shared_ring, 0)), shared_ring);

    std::vector<Contender*> all{&alone, &together};
    for (Entries* group : {&peers, &pairs, &floors, &shared_floors})
      for (Entry& entry : *group) all.push_back(&entry);
    race_and_show(all, ring.turns(), "");
    const Entry peer = fastest(peers);
    const double time = alone.seconds, floor = fastest(floors).seconds;
    speeds_.push_back(peer.seconds / time);
    shared_speeds_.push_back(fastest(pairs).seconds / together.seconds);
    if (speeds_.back() < 0.95 || (speeds_.back() < 1.7 && time > 1.2 * floor))
      short_rows_ += "- One thread: " + w.name + "\n";
    if (peer.seconds < 3 * together.seconds && together.seconds > 0.7 * floor)
      short_rows_ += "- Two threads: " + w.name + "\n";

    all = {&alone};
    for (Entry& entry : peers) all.push_back(&entry);
    race_and_show(all, 1, ", warm");
    warm_speeds_.push_back(fastest(peers).seconds / alone.seconds);
    std::printf(
        "| %s | %s | %.3f | %.3f | %.3f | %.2fx | %.2f | %.2fx | %.3f | %.3f | %.2fx | %.0f, %.0f |\n",
        w.name.c_str(), peer.name.c_str(), peer.seconds * 1e3, time * 1e3, floor * 1e3, speeds_.back(),
        time / floor, warm_speeds_.back(), together.seconds * 1e3, fastest(shared_floors).seconds * 1e3,
        shared_speeds_.back(), alone.noise_error, peer.noise_error);
    std::fflush(stdout);
  }

  void finish() const {
    if (speeds_.empty()) return;
    const auto line = [&](const char* name, const auto& of) {
      std::printf("| **%s** | | | | | **%.2fx** | | **%.2fx** | | | **%.2fx** | |\n", name, of(speeds_),
                  of(warm_speeds_), of(shared_speeds_));
    };
    line("Median", median);
    line("Worst", [](const std::vector<double>& values) { return std::ranges::min(values); });
    std::printf("\nShort of the targets:\n%s\nWorst error on a smooth picture, and on noise:",
                short_rows_.c_str());
    for (const auto& [library, errors] : errors_)
      std::printf(" %s %.0f, %.0f;", library.c_str(), errors.first, errors.second);
    std::printf("\n\n");
  }

 private:
  static const Entry& fastest(const Entries& entries) {
    return *std::ranges::min_element(entries, {}, &Entry::seconds);
  }

  void race_and_show(const std::vector<Contender*>& all, size_t turns, const char* suffix) const {
    race(all, turns, options_.rounds);
    if (!options_.verbose) return;
    for (const Contender* c : all)
      std::fprintf(stderr, "  %8.3f ms  %s%s\n", c->seconds * 1e3, c->name.c_str(), suffix);
  }

  Entry soft9_entry(const char* name, const Ring& ring) {
    paint_smoothly(ring.frame(0).src.get());
    Entry entry{{name, [&ring](size_t turn) { ring.run(turn); }}};
    succeeds(does_the_job(entry, ring) && std::max(entry.noise_error, entry.smooth_error) <= 1,
             "soft9's check");
    note_errors(entry);
    return entry;
  }

  // Those that have a chance, by a first timing.
  Entries leading_peers(const Ring& ring, int threads) {
    Task task = task_for(ring, 0);
    task.threads = threads;
    Entries right;
    for (Entry& entry : entries_for(peer_routes(task), ring)) {
      if (!does_the_job(entry, ring)) continue;
      note_errors(entry);
      right.push_back(entry);
    }
    const double best = fastest(right).seconds;
    std::erase_if(right, [&](const Entry& entry) { return entry.seconds > 1.6 * best; });
    return right;
  }

  void note_errors(const Entry& entry) {
    auto& [smooth, noise] = errors_[entry.name.substr(0, entry.name.find(','))];
    smooth = std::max(smooth, entry.smooth_error);
    noise = std::max(noise, entry.noise_error);
    if (options_.verbose)
      std::fprintf(stderr, "  about %.3f ms, errors %.0f and %.0f: %s\n", entry.seconds * 1e3,
                   entry.smooth_error, entry.noise_error, entry.name.c_str());
  }

  const Options& options_;
  Com<IDirect3DDevice9> one_ = device_with_threads("1"), two_ = device_with_threads("2");
  std::vector<double> speeds_, warm_speeds_, shared_speeds_;
  std::string short_rows_;
  std::map<std::string, std::pair<double, double>> errors_;
};

}  // namespace

Task task_for(const Ring& ring, size_t turn) {
  const Workload& w = ring.workload;
  const Ring::Frame& frame = ring.frame(turn);
  D3DSURFACE_DESC desc{};
  frame.src->GetDesc(&desc);
  return {Picture::in(memory_of(frame.src.get()), w.from, static_cast<int>(desc.Height), ring.src_rect()),
          Picture::in(memory_of(frame.dst.get()), w.to, 0, ring.dst_rect(turn)), w.filter == D3DTEXF_LINEAR};
}

void against_peers(const std::vector<Workload>& workloads, const Options& options) {
  Table table(options);
  for (const Workload& w : workloads)
    if (w.name.find(options.match) != std::string::npos) table.add(w);
  table.finish();
}

}  // namespace bench
