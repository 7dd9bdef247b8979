// Microsoft's shader assembly, from vs_1_1 and ps_1_1 to vs_3_0 and ps_3_0.
#pragma once

#include <d3d9.h>

#include <string_view>
#include <vector>

// One instruction a line, or several separated by '|'; the end token is added. A line of hexadecimal numbers
// ("0x0001FFFE, 0x12345678") stands for those tokens. Throws std::invalid_argument for text that it cannot
// read, and validates nothing else, so that tests can write malformed shaders.
std::vector<DWORD> assemble(std::string_view text);
