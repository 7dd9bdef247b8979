// The device's state as a draw needs it, with the resources that it uses.
#pragma once

#include "geometry/draw_call.h"
#include "runtime/resource.h"

namespace soft9 {

struct SampledTexture {
  Resource* texture;
  Resource* texels;  // the same, or its snapshot
  shader::Kind stage;
  std::shared_ptr<DecodedPages> pages;
};

struct Attachment {
  const Surface* surface = nullptr;  // whether or not this draw uses it, so that a pass can go on
  bool is_read = false;
  bool is_written = false;
};

struct DrawSetup {
  static constexpr size_t kDepthStencil = shader::kTargets;

  Pipeline pipeline;
  PipelineVersion version{};
  std::shared_ptr<const LinkedProgram> program;
  std::array<Attachment, shader::kTargets + 1> attachments;
  std::vector<Sampler> samplers;         // the pixel program's, and then the vertex program's
  std::vector<SampledTexture> textures;  // one for each
  std::vector<std::shared_ptr<SampleCount>> counts;
  std::vector<const SharedStorage*> steady_buffers;  // of the latest call's streams

  void note_change() { version = PipelineVersion{static_cast<uint64_t>(version) + 1}; }
};

}  // namespace soft9
