// The HUD's letters: seven rows of five dots each, the left dot in the highest bit.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace soft9 {

using Glyph = std::array<uint8_t, 7>;

inline constexpr std::string_view kGlyphLetters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.,_";
inline constexpr std::array<Glyph, kGlyphLetters.size()> kGlyphs{{
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 20, 4, 4, 4, 31},     {14, 17, 1, 6, 8, 16, 31},
    {30, 1, 1, 14, 1, 1, 30},     {18, 18, 18, 31, 2, 2, 2},    {31, 16, 16, 30, 1, 1, 30},
    {14, 16, 16, 30, 17, 17, 14}, {31, 1, 2, 2, 4, 4, 4},       {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 1, 14},   {14, 17, 17, 31, 17, 17, 17}, {30, 17, 17, 30, 17, 17, 30},
    {15, 16, 16, 16, 16, 16, 15}, {30, 17, 17, 17, 17, 17, 30}, {31, 16, 16, 30, 16, 16, 31},
    {31, 16, 16, 30, 16, 16, 16}, {15, 16, 16, 19, 17, 17, 15}, {17, 17, 17, 31, 17, 17, 17},
    {31, 4, 4, 4, 4, 4, 31},      {1, 1, 1, 1, 1, 17, 14},      {17, 18, 20, 24, 20, 18, 17},
    {16, 16, 16, 16, 16, 16, 31}, {17, 27, 21, 21, 17, 17, 17}, {17, 25, 25, 21, 19, 19, 17},
    {14, 17, 17, 17, 17, 17, 14}, {30, 17, 17, 30, 16, 16, 16}, {14, 17, 17, 17, 21, 18, 13},
    {30, 17, 17, 30, 18, 17, 17}, {15, 16, 16, 14, 1, 1, 30},   {31, 4, 4, 4, 4, 4, 4},
    {17, 17, 17, 17, 17, 17, 14}, {17, 17, 17, 10, 10, 4, 4},   {17, 17, 17, 21, 21, 27, 17},
    {17, 17, 10, 4, 10, 17, 17},  {17, 17, 10, 4, 4, 4, 4},     {31, 1, 2, 4, 8, 16, 31},
    {0, 0, 0, 0, 0, 12, 12},      {0, 0, 0, 0, 12, 4, 8},       {0, 0, 0, 0, 0, 0, 31},
}};

// A letter that the font lacks is blank.
constexpr Glyph glyph_of(char letter) {
  const size_t index =
      kGlyphLetters.find(static_cast<char>(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter));
  return index < kGlyphs.size() ? kGlyphs[index] : Glyph{};
}

}  // namespace soft9
