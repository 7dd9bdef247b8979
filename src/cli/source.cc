// Chooses a file's reader. FFmpeg misreads some ordinary stills: SDL reads BMP, since it alone follows the
// channels' masks, and GraphicsMagick the others.
#include <Magick++.h>
#include <SDL.h>
#include <magic.h>
#include <sys/mman.h>

#include <map>

#include "cli/frame_source.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

// The MIME type of what comes next.
std::string kind_of(Input& input) {
  static const Owned<magic_set, magic_close> kMagic(magic_open(MAGIC_MIME_TYPE));
  static const bool kIsLoaded = magic_load(kMagic.get(), nullptr) == 0;
  const std::string_view start = input.peek(2048);
  const char* const kind = kIsLoaded ? magic_buffer(kMagic.get(), start.data(), start.size()) : nullptr;
  if (!kind) fail("cannot tell what kind of file ", input.name, " is: ", magic_error(kMagic.get()));
  return kind;
}

// The coder has GraphicsMagick's name.
class Stills final : public FrameSource {
 public:
  Stills(Input& input, std::string coder) : input_(input), coder_(std::move(coder)) {
    MagickLib::InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, nullptr);
    for (const auto side : {MagickLib::WidthResource, MagickLib::HeightResource})
      SetMagickResourceLimit(side, kMaxSide);
  }

  bool advance() override {
    if (frame_->width > 0 && (!may_be_series_ || kind_of(input_) != kind_)) return false;
    // Only the decoder knows where a picture of a series ends, so it is shown more until it has enough.
    for (;; window_ *= 2) {
      const std::string_view bytes = input_.peek(window_);
      try {
        input_.skip(coder_ == "BMP" ? read_by_sdl(bytes) : read_by_magick(bytes));
        if (input_.peek(kTgaFooter).find("TRUEVISION-XFILE.") == 8) input_.skip(kTgaFooter);
        return true;
      } catch (const Magick::Exception& error) {
        if (bytes.size() < window_)
          fail(input_.name, " is truncated or cannot be decoded: ",
               replaced(printable(error.what()), R"(Magick: | \(picture\).*| reported by .*)", ""));
      }
    }
  }

 private:
  // These two return the number of bytes that they took.
  size_t read_by_sdl(std::string_view bytes) {
    using SdlSurface = Owned<SDL_Surface, SDL_FreeSurface>;
    const Owned<SDL_RWops, SDL_RWclose> file(
        SDL_RWFromConstMem(bytes.data(), static_cast<int>(bytes.size())));
    const SdlSurface stored(SDL_LoadBMP_RW(file.get(), 0));
    const SdlSurface plain(stored ? SDL_ConvertSurfaceFormat(stored.get(), SDL_PIXELFORMAT_BGRA32, 0)
                                  : nullptr);
    if (!plain) throw Magick::Error(SDL_GetError());
    start_frame(AV_PIX_FMT_BGRA, plain->w, plain->h, stored->format->Amask != 0);
    av_image_copy_plane(frame_->data[0], frame_->linesize[0], static_cast<const uint8_t*>(plain->pixels),
                        plain->pitch, 4 * plain->w, plain->h);
    // Padding or a profile may follow the pixels. Some writers give no size.
    return std::max<size_t>(SDL_RWtell(file.get()), input_.peek(AV_RL32(&bytes[2])).size());
  }

  size_t read_by_magick(std::string_view bytes) {
    const Owned<FILE, fclose> file(fdopen(memfd_create("picture", 0), "w+"));
    if (!file || std::fwrite(bytes.data(), bytes.size(), 1, file.get()) != 1) throw std::bad_alloc();
    std::rewind(file.get());
    Magick::Image image;
    image.imageInfo()->file = file.get();
    image.subRange(1);
    try {
      image.read(coder_ + ":picture");
    } catch (const Magick::Warning& flaw) {
      // Most are of unknown tags, but libjpeg also makes up the missing end of a file.
      if (std::strstr(flaw.what(), "remature")) throw;
    }
    if (image.colorSpace() == Magick::LABColorspace) fail(input_.name, " has Lab colours; save it as RGB");
    image.colorSpace(Magick::RGBColorspace);
    image.autoOrient();
    if (coder_ == "TGA" && bytes.at(17) & 0x10) image.flop();  // it misses the flag for right to left
    const bool is_deep = image.depth() > 8;
    start_frame(is_deep ? AV_PIX_FMT_RGBA64LE : AV_PIX_FMT_BGRA, image.columns(), image.rows(),
                image.matte());
    if (info.opaque) image.opacity(0);  // which a palette leaves undefined
    // GraphicsMagick does not pass on these two of HEIF's boxes.
    const auto boxes = bytes.substr(0, bytes.substr(0, 8).ends_with("ftyp") ? bytes.find("mdat") : 0);
    info.premultiplied = boxes.find("prem") != std::string::npos;
    if (const size_t at = boxes.find("colrnclx"); at != std::string::npos)
      warn_if_hdr(input_, bytes.at(at + 11));
    for (int y = 0; y < frame_->height; ++y)
      image.write(0, y, image.columns(), 1, is_deep ? "RGBA" : "BGRA",
                  is_deep ? Magick::ShortPixel : Magick::CharPixel,
                  frame_->data[0] + ptrdiff_t{frame_->linesize[0]} * y);
    return std::ftell(file.get());
  }

  void start_frame(AVPixelFormat format, int64_t width, int64_t height, bool has_alpha) {
    frame_ = new_frame(format, checked_size(width, height, input_.name));
    describe_frame(/*grey_is_luma=*/false, /*is_photograph=*/false);
    info.opaque = !has_alpha;
  }

  static constexpr size_t kTgaFooter = 26;
  Input& input_;
  std::string coder_, kind_ = kind_of(input_);
  bool may_be_series_ = coder_ == "BMP" || coder_ == "TGA";
  size_t window_ = may_be_series_ ? 1 << 16 : SIZE_MAX;
};

}  // namespace

std::unique_ptr<Source> open_source(Input& input) {
  using namespace std::string_view_literals;
  const std::map<std::string, const char*> coders{{"image/bmp", "BMP"},   {"image/x-tga", "TGA"},
                                                  {"image/tiff", "TIFF"}, {"image/avif", "AVIF"},
                                                  {"image/heic", "HEIC"}, {"image/heif", "HEIC"}};
  if (input.peek(1).empty()) fail(input.name, " is empty");
  if (input.peek(4) == "DDS ") return open_dds(input);
  const std::string kind = kind_of(input);
  // Cameras append previews, gain maps and clips, which are not further frames. But a pipe of photographs
  // without an index of such things is a time lapse.
  const std::string_view mark = input.size ? "Exif\0"sv : "MPF\0"sv;
  if (kind == "image/jpeg"sv && input.peek(1 << 17).find(mark) != std::string::npos)
    return std::make_unique<Stills>(input, "JPEG");
  if (input.peek(12).ends_with("ftypavis")) return open_video(input, nullptr);  // animated AVIF
  if (coders.contains(kind)) return std::make_unique<Stills>(input, coders.at(kind));
  // FFmpeg takes some of these for something else.
  if (kind.starts_with("image/x-portable-")) return open_video(input, "ppm_pipe");
  return open_video(input, kind == "image/jpeg" ? "jpeg_pipe" : nullptr);
}

}  // namespace soft9::cli
