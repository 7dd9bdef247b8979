// libavformat, which sees an Input's bytes and nothing else: it gets no name, and may open nothing.
#include <cmath>
#include <exception>

#include "cli/error.h"
#include "cli/packets.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

// libavformat refuses long headers and mixed interlacing, and reads "W1e9" as 1.
void tidy_y4m_header(Input& input) {
  constexpr size_t kLongest = 4096;
  size_t length = 1;
  for (; !input.peek(length).ends_with('\n'); ++length) {
    if (input.peek(length).size() < length) fail(input.name(), " is truncated: it ends inside its header");
    if (length == kLongest) fail(input.name(), " is damaged: its header is over ", kLongest, " bytes");
  }
  std::istringstream tags{std::string(input.peek(length))};
  std::string header;
  tags >> header;
  int64_t width = 0;
  int64_t height = 0;
  for (std::string tag; tags >> tag;) {
    if (lower_case(tag) == "xcolorrange=full") header += " XCOLORRANGE=FULL";
    if (tag.find_first_of("WHFAC") != 0) continue;
    if (!matches(tag, R"([WH]\d{1,9}|[FA]\d{1,9}(:\d{1,9})?|C\w+)"))
      fail(input.name(), " has a bad tag in its header: ", tag);
    if (tag[0] == 'W') width = std::stoi(tag.substr(1));
    if (tag[0] == 'H') height = std::stoi(tag.substr(1));
    header.append(" ").append(1, tag[0]).append(lower_case(tag.substr(1)));
    if (matches(tag, R"([FA]\d+)")) header += ":1";
  }
  check_size(width, height, "the size in the header of " + input.name());
  input.replace_next(length, header + '\n');
}

// Null unless libavformat's probe would miss the file: a JPEG with much metadata, or a Netpbm header that is
// laid out otherwise than FFmpeg's own.
const AVInputFormat* format_by_signature(Input& input) {
  if (input.peek(2) == kJpegSignature) return av_find_input_format("jpeg_pipe");
  return matches(std::string(input.peek(3)), R"(P[1-7]\s)") ? av_find_input_format("ppm_pipe") : nullptr;
}

const uint8_t* display_matrix_of(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100)
  const AVPacketSideData* const found = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return found ? found->data : nullptr;
#else
  return av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
}

class Container final : public Packets {
 public:
  explicit Container(Input& input) : input_(input), is_y4m_(input.peek(9) == "YUV4MPEG2") {
    if (is_y4m_) tidy_y4m_header(input);
    open_format();
    end_of_packets_ = avio_tell(io_.get());
    // A failure here shows again, with a better message, when the packets are read.
    if (!is_y4m_) avformat_find_stream_info(format_.get(), nullptr);
    choose_stream();
  }

  bool read(AVPacket& packet) override {
    for (;; av_packet_unref(&packet)) {
      take_av_message();
      if (const int result = av_read_frame(format_.get(), &packet); result < 0) {
        check_end(result);
        return false;
      }
      if (packet.stream_index != stream_->index || is_trailer(packet)) continue;
      if ((packet.flags & AV_PKT_FLAG_CORRUPT) || (is_named("jpeg_pipe") && !is_whole_jpeg(bytes_of(packet))))
        fail(input_.name(), " is truncated or damaged in frame ", packets_ + 1);
      ++packets_;
      packet_bytes_ += packet.size;
      end_of_packets_ = packet.pos + packet.size;
      if (!states_length_ && packet_bytes_ > 0)
        expected_frames = input_.size().value_or(0) / divide_up(packet_bytes_, packets_);
      return true;
    }
  }

 private:
  static int read_bytes(void* opaque, uint8_t* out, int count) noexcept {
    auto& self = *static_cast<Container*>(opaque);
    try {
      const size_t got = self.input_.read_some({out, static_cast<size_t>(count)});
      return got ? static_cast<int>(got) : AVERROR_EOF;
    } catch (...) {
      self.read_error_ = std::current_exception();
      return AVERROR(EIO);
    }
  }

  static int64_t seek_bytes(void* opaque, int64_t offset, int whence) noexcept {
    Input& input = static_cast<Container*>(opaque)->input_;
    if (whence == AVSEEK_SIZE) return *input.size();
    return whence == SEEK_SET && input.seek(offset) ? offset : AVERROR(EINVAL);
  }

  void open_format() {
    const AVInputFormat* const known = format_by_signature(input_);
    constexpr int kBufferBytes = 1 << 16;
    auto* const buffer = static_cast<uint8_t*>(av_malloc(kBufferBytes));
    if (!buffer) throw std::bad_alloc();
    const bool seeks = input_.size() && !is_y4m_;
    io_ = owned(
        avio_alloc_context(buffer, kBufferBytes, 0, this, read_bytes, nullptr, seeks ? seek_bytes : nullptr));

    AVFormatContext* format = owned(avformat_alloc_context()).release();
    format->pb = io_.get();
    format->flags |= AVFMT_FLAG_CUSTOM_IO;
    format->protocol_whitelist = av_strdup("none");  // playlists name other files, and hosts
    capture_av_log();
    const int result =
        format->protocol_whitelist ? avformat_open_input(&format, "input", known, nullptr) : AVERROR(ENOMEM);
    format_.reset(format);
    if (read_error_) std::rethrow_exception(read_error_);
    if (result < 0)
      fail(input_.name(), " is not a picture or a video that can be read (", av_cause(result),
           "). For raw frames give --in-format and --in-size");
  }

  void choose_stream() {
    const int index = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0)
      fail(input_.name(), " has no picture or video. For raw frames give --in-format and --in-size");
    stream_ = format_->streams[index];
    for (AVStream* const other : std::span(format_->streams, format_->nb_streams))
      if (other != stream_) other->discard = AVDISCARD_ALL;
    if (avcodec_parameters_to_context(codec.get(), stream_->codecpar) < 0) throw std::bad_alloc();
    codec->pkt_timebase = stream_->time_base;

    std::array rates{stream_->r_frame_rate, stream_->avg_frame_rate};  // the last is best
    // FFmpeg 7 gives a GIF's first delay as its average.
    if (codec->codec_id == AV_CODEC_ID_GIF) std::ranges::reverse(rates);
    for (const AVRational stated : rates)
      if (stated.num > 0 && stated.den > 0) rate = stated;
    const double seconds = static_cast<double>(format_->duration) / AV_TIME_BASE;
    expected_frames = std::llround(std::clamp(seconds * av_q2d(rate), 0.0, 1e15));
    states_length_ = expected_frames > 1;

    // A picture's density is for printers, and viewers ignore it.
    const bool is_picture = is_named("png_pipe,apng,jpeg_pipe");
    pixel_aspect = is_picture ? AVRational{1, 1} : stream_->sample_aspect_ratio;
    if (const uint8_t* const matrix = display_matrix_of(*stream_)) orientation = orientation_of(matrix);
    grey_is_luma = is_y4m_;
  }

  [[nodiscard]] bool is_named(const char* names) const {
    return av_match_name(format_->iformat->name, names);
  }

  // What follows a picture is another picture, or is of no concern.
  [[nodiscard]] bool is_trailer(const AVPacket& packet) const {
    if (is_named("png_pipe")) return !bytes_of(packet).starts_with("\x89PNG");
    return is_named("jpeg_pipe") && !bytes_of(packet).starts_with(kJpegSignature);
  }

  // Demuxers take a cut for the end: some say so in the log, and Y4M's says nothing.
  void check_end(int result) const {
    if (read_error_) std::rethrow_exception(read_error_);
    if (packets_ == 0 && !input_.size() && std::string_view(format_->iformat->name).starts_with("mov,"))
      fail("no frames came from ", input_.name(),
           ": an MP4 with its index at the end must be a file, not a pipe");
    if (result != AVERROR_EOF)
      fail(input_.name(), " is truncated or damaged at frame ", packets_ + 1, ": ", av_cause(result));
    if (const std::string message = take_av_message(); !message.empty())
      fail(input_.name(), " is truncated after frame ", packets_, ": ", message);
    if (is_y4m_ && avio_tell(io_.get()) > end_of_packets_)
      fail(input_.name(), " is truncated: it ends inside frame ", packets_ + 1);
  }

  Input& input_;
  bool is_y4m_;
  std::exception_ptr read_error_;
  Av<AVIOContext> io_;
  Av<AVFormatContext> format_;
  AVStream* stream_ = nullptr;
  bool states_length_ = false;
  int64_t packets_ = 0;
  int64_t packet_bytes_ = 0;
  int64_t end_of_packets_ = 0;
};

}  // namespace

std::unique_ptr<Packets> open_container(Input& input) { return std::make_unique<Container>(input); }

}  // namespace soft9::cli
