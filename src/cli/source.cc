#include "cli/source.h"

#include "cli/error.h"
#include "cli/packets.h"

namespace soft9::cli {

std::unique_ptr<Source> open_source(Input& input) {
  if (input.at_end()) fail(input.name(), " is empty");
  return input.peek(4) == "DDS " ? open_dds(input) : open_media(input);
}

std::unique_ptr<Source> open_media(Input& input) {
  std::unique_ptr<Packets> picture = open_picture_file(input);
  return open_decoder(input.name(), picture ? std::move(picture) : open_container(input));
}

}  // namespace soft9::cli
