// Every reason for which soft9 refuses a call. Programs match on the identifiers: never change one.
#pragma once

#include <cstdint>

namespace soft9 {

enum class Status : uint8_t {
  InvalidCall,
  NotAvailable,
  NotFound,
  MoreData,
  OutOfVideoMemory,
  OutOfMemory,
  DeviceLost,
  StillDrawing,
  NoInterface,
  Failed,
};

struct Rule {
  const char* id;
  const char* sentence;
  Status status = Status::InvalidCall;
};

namespace rule {

// Any call.
inline constexpr Rule kNullArgument{"null-argument", "a required pointer is NULL"};
inline constexpr Rule kBadArgument{"bad-argument", "an argument is out of range"};
inline constexpr Rule kOtherDevice{"other-device", "the resource belongs to another device"};
inline constexpr Rule kUnsupported{"unsupported", "soft9 does not implement this", Status::NotAvailable};
inline constexpr Rule kOutOfMemory{"out-of-memory", "the system has no memory left", Status::OutOfMemory};
inline constexpr Rule kDeviceLost{"device-lost", "the device is lost", Status::DeviceLost};
inline constexpr Rule kNothingThere{"nothing-there", "nothing is stored there", Status::NotFound};
inline constexpr Rule kBufferTooSmall{"buffer-too-small", "the buffer is too small", Status::MoreData};

// Rectangles and the state of a surface.
inline constexpr Rule kRectInverted{"rect-inverted", "the rectangle is inverted"};
inline constexpr Rule kRectOutside{"rect-outside", "the rectangle is not inside the surface"};
inline constexpr Rule kRectEmpty{"rect-empty", "the rectangle is empty"};
inline constexpr Rule kRectOffGrid{"rect-off-grid", "the rectangle is not on the format's grid of blocks"};
inline constexpr Rule kLocked{"surface-locked", "the surface is locked"};
inline constexpr Rule kDcOutstanding{"dc-outstanding",
                                     "a device context of the resource has not been released"};
inline constexpr Rule kNotDefaultPool{"not-default-pool", "the resource must be in D3DPOOL_DEFAULT"};
inline constexpr Rule kNotSystemPool{"not-system-pool", "the resource must be in D3DPOOL_SYSTEMMEM"};
inline constexpr Rule kFormatsDiffer{"formats-differ", "the formats must be the same"};
inline constexpr Rule kSizesDiffer{"sizes-differ", "the sizes must be the same"};
inline constexpr Rule kMultisampled{"multisampled", "the surface must not be multisampled"};
inline constexpr Rule kNotRenderTarget{"not-render-target", "the surface is not a render target"};
inline constexpr Rule kNotDepthStencil{"not-depth-stencil", "the surface is not a depth-stencil surface"};
inline constexpr Rule kDepthFormat{"depth-format", "the call does not take this depth format"};

// StretchRect.
inline constexpr Rule kBadFilter{"bad-filter", "the filter must be NONE, POINT or LINEAR"};
inline constexpr Rule kFilterNotInCaps{"filter-not-in-caps", "StretchRectFilterCaps lacks the filter"};
inline constexpr Rule kKindsRefused{"kinds-refused", "the driver cannot copy between these kinds of surface"};
inline constexpr Rule kKindsCannotStretch{"kinds-cannot-stretch",
                                          "these kinds of surface can only be copied at equal size"};
inline constexpr Rule kSameSurface{"same-surface", "the source and the destination are one surface"};
inline constexpr Rule kStretchWithinSurface{"stretch-within-surface",
                                            "a surface cannot be stretched onto itself"};
inline constexpr Rule kMultisampledSource{"multisampled-source",
                                          "the driver cannot resolve a multisampled source"};
inline constexpr Rule kStretchCompressed{"stretch-compressed", "a compressed surface cannot be stretched"};
inline constexpr Rule kNoConversion{"no-conversion", "the one format does not convert to the other"};
inline constexpr Rule kDepthWithColour{"depth-with-colour", "depth cannot be copied to or from colour"};
inline constexpr Rule kDepthNeedsCap{"depth-needs-cap",
                                     "copying depth needs D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES"};
inline constexpr Rule kDepthNotStandAlone{
    "depth-not-stand-alone", "depth is copied only between surfaces from CreateDepthStencilSurface"};
inline constexpr Rule kDepthAutomatic{"depth-automatic", "the driver cannot copy the automatic depth buffer"};
inline constexpr Rule kDepthDiscardable{"depth-discardable", "a discardable depth surface cannot be copied"};
inline constexpr Rule kDepthSubRect{"depth-sub-rect", "only whole depth surfaces can be copied"};
inline constexpr Rule kInsideScene{"inside-scene", "the call is not allowed between BeginScene and EndScene"};

// Locks and device contexts.
inline constexpr Rule kNotLockable{"not-lockable", "the surface cannot be locked"};
inline constexpr Rule kNotLocked{"not-locked", "the surface is not locked"};
inline constexpr Rule kLockFlags{"lock-flags", "DISCARD and READONLY exclude each other"};
inline constexpr Rule kStillDrawing{"still-drawing", "queued work still uses the surface",
                                    Status::StillDrawing};
inline constexpr Rule kDcFormat{"dc-format", "GDI cannot draw on this format"};
inline constexpr Rule kDcScratch{"dc-scratch", "a surface in D3DPOOL_SCRATCH has no device context"};
inline constexpr Rule kWrongDc{"wrong-dc", "this is not the device context that GetDC returned"};
inline constexpr Rule kContainerLacksInterface{"container-interface", "the container lacks the interface",
                                               Status::NoInterface};
inline constexpr Rule kContainerInvalid{kContainerLacksInterface.id, kContainerLacksInterface.sentence};

// Creation.
inline constexpr Rule kBadSize{"bad-size", "each side must be from 1 to 16384"};
inline constexpr Rule kSizeOffGrid{"size-off-grid",
                                   "the sides of a compressed surface must be multiples of 4"};
inline constexpr Rule kBadFormat{"bad-format", "the format is not offered for this kind of resource"};
inline constexpr Rule kBadPool{"bad-pool", "the pool is not allowed for this resource"};
inline constexpr Rule kBadUsage{"bad-usage", "the usage is not allowed for this resource"};
inline constexpr Rule kBadLevels{"bad-levels", "a texture with automatic mips must ask for 0 or 1 levels"};
inline constexpr Rule kBadMultisample{"bad-multisample", "the sample count or quality is not offered"};
inline constexpr Rule kBadSharing{"bad-sharing",
                                  "the resource cannot be shared, or take the caller's memory"};
inline constexpr Rule kOverBudget{"over-budget", "the video memory budget, SOFT9_MEMORY_MB, is used up",
                                  Status::OutOfVideoMemory};

// Other copies and fills.
inline constexpr Rule kNotFillable{"not-fillable",
                                   "only render targets and off-screen plain surfaces can be filled"};
inline constexpr Rule kTexturesDiffer{"textures-differ", "the textures differ in type"};
inline constexpr Rule kNoDepthBuffer{"no-depth-buffer", "no depth-stencil surface with those bits is bound"};

// The device and its swap chains.
inline constexpr Rule kBadAdapter{"bad-adapter", "there is one adapter, number 0"};
inline constexpr Rule kBadDeviceType{"bad-device-type", "the device type must be HAL, REF or NULLREF",
                                     Status::NotAvailable};
inline constexpr Rule kBadPresentParameters{"bad-present-parameters",
                                            "the presentation parameters are not valid"};
inline constexpr Rule kNotADisplayMode{"not-a-display-mode",
                                       "a full-screen size must be one of the adapter's modes"};
inline constexpr Rule kFullScreenChain{"full-screen-chain",
                                       "an additional swap chain and its device must be windowed"};
inline constexpr Rule kNoWindowSystem{"no-window-system", "the window is not an SDL window of this process",
                                      Status::NotAvailable};
inline constexpr Rule kOutsideScene{"outside-scene", "there is no open scene"};
inline constexpr Rule kResourcesHeld{
    "resources-held", "D3DPOOL_DEFAULT resources, swap chains and state blocks must be released first"};
inline constexpr Rule kWrongThread{"wrong-thread", "only the thread that created the device may reset it"};

// Drawing.
inline constexpr Rule kRecording{"recording", "a state block is being recorded"};
inline constexpr Rule kNotRecording{"not-recording", "no state block is being recorded"};
inline constexpr Rule kBadDeclaration{"bad-declaration", "the vertex layout is not valid"};
inline constexpr Rule kBadElement{kBadDeclaration.id, kBadDeclaration.sentence, Status::Failed};
inline constexpr Rule kNoShaders{"no-shaders", "the shader's version is above SOFT9_SHADER_MODEL"};
inline constexpr Rule kBadShader{"bad-shader", "the shader's bytecode is not valid"};
inline constexpr Rule kNeedsSoftware{"needs-software", "the vertex shader needs software vertex processing"};
inline constexpr Rule kNoVertices{"no-vertices",
                                  "the draw lacks a vertex layout, a position, a stream or indices"};
inline constexpr Rule kPastBuffer{"past-buffer", "the range runs past the end of the buffer"};
inline constexpr Rule kDrawIgnores{"draw-ignores", "soft9 lacks a feature that is enabled",
                                   Status::NotAvailable};

}  // namespace rule
}  // namespace soft9
