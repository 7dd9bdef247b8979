#include "cli/libav.h"

#include <array>
#include <cstdio>

namespace soft9::cli {
namespace {

thread_local std::array<char, 200> t_av_message;

void keep_error(void* /*context*/, int level, const char* format, va_list arguments) {
  if (level <= AV_LOG_ERROR && t_av_message[0] == 0)
    std::vsnprintf(t_av_message.data(), t_av_message.size(), format, arguments);
}

}  // namespace

void capture_av_log() {
  av_log_set_callback(keep_error);
  take_av_message();
}

std::string take_av_message() {
  std::string message = t_av_message.data();
  t_av_message[0] = 0;
  // A message may quote the file, whose control characters are not for a terminal.
  std::erase_if(message, [](unsigned char c) { return c < ' '; });
  return message;
}

std::string av_cause(int error) {
  if (error == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (std::string message = take_av_message(); !message.empty()) return message;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  return av_make_error_string(text.data(), text.size(), error);
}

}  // namespace soft9::cli
