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
  NotImplemented,
};

struct Reason {
  const char* id;
  const char* sentence;
  Status status = Status::InvalidCall;
};

namespace reason {

// Any call.
inline constexpr Reason kNullArgument{"null-argument", "a required pointer is NULL"};
inline constexpr Reason kBadArgument{"bad-argument", "an argument is out of range"};
inline constexpr Reason kOtherDevice{"other-device", "the resource belongs to another device"};
inline constexpr Reason kUnsupported{"unsupported", "soft9 does not implement this", Status::NotAvailable};
inline constexpr Reason kOutOfMemory{"out-of-memory", "the system has no memory left", Status::OutOfMemory};
inline constexpr Reason kInternalError{"internal-error", "soft9 has a fault; please report it",
                                       Status::Failed};
inline constexpr Reason kDeviceLost{"device-lost", "the device is lost", Status::DeviceLost};
inline constexpr Reason kNothingThere{"nothing-there", "nothing is stored there", Status::NotFound};
inline constexpr Reason kBufferTooSmall{"buffer-too-small", "the buffer is too small", Status::MoreData};

// Rectangles and the state of a surface.
inline constexpr Reason kRectInverted{"rect-inverted", "the rectangle is inverted"};
inline constexpr Reason kRectOutside{"rect-outside", "the rectangle is not inside the surface"};
inline constexpr Reason kRectEmpty{"rect-empty", "the rectangle is empty"};
inline constexpr Reason kRectOffGrid{"rect-off-grid", "the rectangle is not on the format's grid of blocks"};
inline constexpr Reason kLocked{"surface-locked", "the surface is locked"};
inline constexpr Reason kDcOutstanding{"dc-outstanding",
                                       "a device context of the resource has not been released"};
inline constexpr Reason kNotDefaultPool{"not-default-pool", "the resource must be in D3DPOOL_DEFAULT"};
inline constexpr Reason kNotSystemPool{"not-system-pool", "the resource must be in D3DPOOL_SYSTEMMEM"};
inline constexpr Reason kFormatsDiffer{"formats-differ", "the formats must be the same"};
inline constexpr Reason kSizesDiffer{"sizes-differ", "the sizes must be the same"};
inline constexpr Reason kMultisampled{"multisampled", "the surface must not be multisampled"};
inline constexpr Reason kNotRenderTarget{"not-render-target", "the surface is not a render target"};
inline constexpr Reason kNotDepthStencil{"not-depth-stencil", "the surface is not a depth-stencil surface"};
inline constexpr Reason kDepthFormat{"depth-format", "the call does not take this depth format"};

// StretchRect.
inline constexpr Reason kBadFilter{"bad-filter", "the filter must be NONE, POINT or LINEAR"};
inline constexpr Reason kFilterNotInCaps{"filter-not-in-caps", "StretchRectFilterCaps lacks the filter"};
inline constexpr Reason kKindsRefused{"kinds-refused",
                                      "the driver cannot copy between these kinds of surface"};
inline constexpr Reason kKindsCannotStretch{"kinds-cannot-stretch",
                                            "these kinds of surface can only be copied at equal size"};
inline constexpr Reason kSameSurface{"same-surface", "the source and the destination are one surface"};
inline constexpr Reason kStretchWithinSurface{"stretch-within-surface",
                                              "a surface cannot be stretched onto itself"};
inline constexpr Reason kMultisampledSource{"multisampled-source",
                                            "the driver cannot resolve a multisampled source"};
inline constexpr Reason kStretchCompressed{"stretch-compressed", "a compressed surface cannot be stretched"};
inline constexpr Reason kNoConversion{"no-conversion", "the one format does not convert to the other"};
inline constexpr Reason kDepthWithColour{"depth-with-colour", "depth cannot be copied to or from colour"};
inline constexpr Reason kDepthNeedsCap{"depth-needs-cap",
                                       "copying depth needs D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES"};
inline constexpr Reason kDepthNotStandAlone{
    "depth-not-stand-alone", "depth is copied only between surfaces from CreateDepthStencilSurface"};
inline constexpr Reason kDepthAutomatic{"depth-automatic",
                                        "the driver cannot copy the automatic depth buffer"};
inline constexpr Reason kDepthDiscardable{"depth-discardable",
                                          "a discardable depth surface cannot be copied"};
inline constexpr Reason kDepthSubRect{"depth-sub-rect", "only whole depth surfaces can be copied"};
inline constexpr Reason kInsideScene{"inside-scene",
                                     "the call is not allowed between BeginScene and EndScene"};

// Locks and device contexts.
inline constexpr Reason kNotLockable{"not-lockable", "the surface cannot be locked"};
inline constexpr Reason kNotLocked{"not-locked", "the surface is not locked"};
inline constexpr Reason kLockFlags{"lock-flags", "DISCARD and READONLY exclude each other"};
inline constexpr Reason kStillDrawing{"still-drawing", "queued work still uses the surface",
                                      Status::StillDrawing};
inline constexpr Reason kDcFormat{"dc-format", "GDI cannot draw on this format"};
inline constexpr Reason kDcScratch{"dc-scratch", "a surface in D3DPOOL_SCRATCH has no device context"};
inline constexpr Reason kWrongDc{"wrong-dc", "this is not the device context that GetDC returned"};
inline constexpr Reason kContainerLacksInterface{"container-interface", "the container lacks the interface",
                                                 Status::NoInterface};
inline constexpr Reason kContainerInvalid{kContainerLacksInterface.id, kContainerLacksInterface.sentence};

// Creation.
inline constexpr Reason kBadSize{"bad-size", "each side must be from 1 to 16384"};
inline constexpr Reason kSizeOffGrid{"size-off-grid",
                                     "the sides of a compressed surface must be multiples of 4"};
inline constexpr Reason kBadFormat{"bad-format", "the format is not offered for this kind of resource"};
inline constexpr Reason kBadPool{"bad-pool", "the pool is not allowed for this resource"};
inline constexpr Reason kBadUsage{"bad-usage", "the usage is not allowed for this resource"};
inline constexpr Reason kBadLevels{"bad-levels", "a texture with automatic mips must ask for 0 or 1 levels"};
inline constexpr Reason kBadMultisample{"bad-multisample", "the sample count or quality is not offered"};
inline constexpr Reason kBadSharing{"bad-sharing",
                                    "the resource cannot be shared, or take the caller's memory"};
inline constexpr Reason kSharingNotImplemented{kBadSharing.id, kBadSharing.sentence, Status::NotImplemented};
inline constexpr Reason kSharingNotAvailable{kBadSharing.id, kBadSharing.sentence, Status::NotAvailable};
inline constexpr Reason kOverBudget{"over-budget", "the video memory budget, SOFT9_MEMORY_MB, is used up",
                                    Status::OutOfVideoMemory};

// Other copies and fills.
inline constexpr Reason kNotFillable{"not-fillable",
                                     "only render targets and off-screen plain surfaces can be filled"};
inline constexpr Reason kTexturesDiffer{"textures-differ", "the textures differ in type"};
inline constexpr Reason kNoDepthBuffer{"no-depth-buffer",
                                       "no depth-stencil surface with those bits is bound"};

// The device and its swap chains.
inline constexpr Reason kBadAdapter{"bad-adapter", "there is one adapter, number 0"};
inline constexpr Reason kBadDeviceType{"bad-device-type", "the device type must be HAL, REF or NULLREF",
                                       Status::NotAvailable};
inline constexpr Reason kBadPresentParameters{"bad-present-parameters",
                                              "the presentation parameters are not valid"};
inline constexpr Reason kNotADisplayMode{"not-a-display-mode",
                                         "a full-screen size must be one of the adapter's modes"};
inline constexpr Reason kFullScreenChain{"full-screen-chain",
                                         "an additional swap chain and its device must be windowed"};
inline constexpr Reason kNoWindowSystem{"no-window-system", "the window is not an SDL window of this process",
                                        Status::NotAvailable};
inline constexpr Reason kOutsideScene{"outside-scene", "there is no open scene"};
inline constexpr Reason kResourcesHeld{
    "resources-held", "D3DPOOL_DEFAULT resources, swap chains and state blocks must be released first"};
inline constexpr Reason kWrongThread{"wrong-thread", "only the thread that created the device may reset it"};

// Drawing.
inline constexpr Reason kRecording{"recording", "a state block is being recorded"};
inline constexpr Reason kNotRecording{"not-recording", "no state block is being recorded"};
inline constexpr Reason kBadDeclaration{"bad-declaration", "the vertex layout is not valid"};
inline constexpr Reason kBadElement{kBadDeclaration.id, kBadDeclaration.sentence, Status::Failed};
inline constexpr Reason kAboveShaderModel{"above-shader-model",
                                          "the shader's version is above SOFT9_SHADER_MODEL"};
inline constexpr Reason kBadShader{"bad-shader", "the shader's bytecode is not valid"};
inline constexpr Reason kNeedsSoftware{"needs-software",
                                       "the vertex shader needs software vertex processing"};
inline constexpr Reason kNoVertices{"no-vertices",
                                    "the draw lacks a vertex layout, a position, a stream or indices"};
inline constexpr Reason kPastBuffer{"past-buffer", "the range runs past the end of the buffer"};
inline constexpr Reason kDrawIgnores{"draw-ignores", "soft9 lacks a feature that is enabled",
                                     Status::NotAvailable};

}  // namespace reason
}  // namespace soft9
