// Dear ImGui's demo window through its own DirectX 9 back end, unchanged.
// Usage: imgui_demo, for a window; imgui_demo OUT.bmp, for a picture without one.
#include <imgui.h>
#include <imgui_impl_dx9.h>

#include "common.h"
#include "window.h"

int main(int argc, char** argv) {
  constexpr SIZE kSize{900, 520};
  HWND window = argc > 1 ? nullptr : create_window("Dear ImGui on soft9", kSize.cx, kSize.cy);
  const auto device = create_device(window, kSize);
  const auto video = create_video_surface(*device);
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {kSize.cx, kSize.cy};
  ImGui_ImplDX9_Init(device.get());

  SIZE shown = kSize;
  for (int frame = 0; window ? poll_window(window, shown) : frame < 3; ++frame) {
    int x = 0, y = 0;
    io.MouseDown[0] = SDL_GetMouseState(&x, &y) & SDL_BUTTON_LMASK;
    io.MousePos = {static_cast<float>(x * kSize.cx) / static_cast<float>(shown.cx),
                   static_cast<float>(y * kSize.cy) / static_cast<float>(shown.cy)};
    ImGui_ImplDX9_NewFrame();
    ImGui::NewFrame();
    ImGui::ShowDemoWindow();
    if (frame == 0) {
      ImGui::SetWindowPos("Dear ImGui Demo", {16, 16});
      ImGui::SetWindowSize("Dear ImGui Demo", {330, 300});
    }
    ImGui::SetNextWindowPos({590, 190}, ImGuiCond_Once);
    static float colour[4] = {0.9F, 0.5F, 0.2F, 0.8F};
    ImGui::Begin("Drawn on the CPU", nullptr, ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::ColorPicker4("##colour", colour,
                        ImGuiColorEditFlags_PickerHueWheel | ImGuiColorEditFlags_AlphaBar);
    ImGui::End();
    ImGui::Render();

    decode_frame(*video, frame);
    check(device->StretchRect(video.get(), nullptr, back_buffer(*device).get(), nullptr, D3DTEXF_LINEAR));
    check(device->BeginScene());
    ImGui_ImplDX9_RenderDrawData(ImGui::GetDrawData());
    check(device->EndScene());
    check(device->Present(nullptr, nullptr, nullptr, nullptr));
  }
  if (argc > 1) save(*back_buffer(*device), argv[1]);
  ImGui_ImplDX9_Shutdown();
  ImGui::DestroyContext();
}
