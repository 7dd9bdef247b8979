// What is accepted, what is refused, and how long a shader may take.
#include <climits>
#include <filesystem>
#include <fstream>

#include "shaders/shading.h"

namespace {

class Validator : public Shading {
 protected:
  static std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  }
  Result create(const std::vector<DWORD>& code, bool vertex) {
    VertexShader vertex_made;
    PixelShader pixel_made;
    soft9_clear_last_refusal();
    return explained(vertex ? device->CreateVertexShader(code.data(), vertex_made.out())
                            : device->CreatePixelShader(code.data(), pixel_made.out()));
  }
  Result create(const std::string& text) { return create(assemble(text), text[0] == 'v'); }
  static constexpr Result kAccepted = {D3D_OK}, kRefused = {D3DERR_INVALIDCALL, "bad-shader"};

  // The largest number if the message names none.
  static size_t blamed_token() {
    const char* const found = std::strstr(last_message(), "token ");
    return found && std::isdigit(found[6]) ? std::strtoul(found + 6, nullptr, 10) : SIZE_MAX;
  }

  // The refusal must name a token of an instruction that is marked with '>'. A '>' at the end marks the end
  // token.
  void expect_refused(std::initializer_list<std::string> marked_texts) {
    for (const std::string& marked : marked_texts) {
      std::string text = marked;
      std::ranges::replace(text, '>', ' ');
      const Result outcome = create(text);
      EXPECT_EQ(outcome, kRefused) << marked;
      if (outcome != kRefused) continue;
      const auto tokens_before = [&](size_t place) { return assemble(text.substr(0, place)).size() - 1; };
      const size_t blamed = blamed_token();
      bool is_marked = false;
      for (size_t at = marked.find('>'); at != std::string::npos; at = marked.find('>', at + 1)) {
        const size_t first = tokens_before(at), end = tokens_before(marked.find('|', at));
        is_marked |= blamed == first || (blamed > first && blamed < end);
      }
      EXPECT_TRUE(is_marked) << marked << "\n" << last_message();
    }
  }

  // Each of `depth` subroutines calls the next `calls` times, and the last adds c0 to r0.
  static std::string call_tree(int depth, int calls) {
    std::ostringstream text;
    text << "ps_3_0 | mov r0, c1 | call l1 | mov oC0, r0 | ret";
    for (int i = 1; i < depth; ++i)
      text << "| label l" << i << repeated("| call l" + std::to_string(i + 1), calls) << "| ret";
    text << "| label l" << depth << "| add r0, r0, c0 | ret";
    return text.str();
  }
};

TEST_F(Validator, SkipsCommentsWhereverTheyAre) {
  // A constant table with no entries, and a preshader, which has a version and an end token of its own.
  const std::string table =
      "| 0x000AFFFE, 0x42415443, 0x1C, 0x1C, 0xFFFF0200, 0x0, 0x0, 0x100, 0x20, 0x0, 0x0";
  const std::string preshader =
      "| 0x0006FFFE, 0x53455250, 0x46580201, 0x0002FFFE, 0x434C5846, 0x0, 0x0000FFFF";
  const std::string empty = "| 0x0000FFFE", longest = "| 0x7FFFFFFE" + repeated(", 0xFFFF", 0x7FFF);
  set_ps_constants(0, {splat(0.25)});
  for (const std::string& comment : {table, preshader, empty, longest})
    for (const char* lines :
         {"ps_1_1 | mov r0.rgb, c0 | +mov r0.a, c0", "ps_2_0 | dcl t0 | mov r0, c0 | mov oC0, r0",
          "ps_3_0 | call l0 | mov oC0, r0 | ret | label l0 | mov r0, c0 | ret"}) {
      std::string text;
      for (const char c : std::string(lines) + "|") text += c == '|' ? comment + "|" : std::string(1, c);
      use_pixel_shader(text);
      EXPECT_TRUE(drawn().is(splat(0.25))) << lines << comment.substr(0, 40);
    }
}

TEST_F(Validator, TakesDefinitionsThatLookLikeOtherTokens) {
  for (const char* text :
       {"ps_1_1 | 0x51, 0xA00F0000, 0x0000FFFF, 0x7FFFFFFE, 0x0, 0x3F000000 | mov r0, c0.a",
        "ps_2_0 | 0x05000051, 0xA00F0000, 0x0000FFFF, 0x7FFFFFFE, 0x0, 0x3F000000 |"
        "mov r0, c0.a | mov oC0, r0"}) {
    use_pixel_shader(text);
    EXPECT_TRUE(drawn().is(splat(0.5))) << text;
  }
}

TEST_F(Validator, RefusesOtherVersionsAtTheFirstToken) {
  const std::pair<DWORD, bool> versions[] = {{0, false},         {0x0000FFFF, true},  {0x43425844, false},
                                             {0xFFFF0200, true}, {0xFFFE0200, false}, {0xFFFF0105, false},
                                             {0xFFFE0102, true}, {0xFFFF0202, false}, {0xFFFE0000, true}};
  for (const auto& [version, vertex] : versions) {
    EXPECT_EQ(create({version, 0x0000FFFF}, vertex), kRefused) << std::hex << version;
    EXPECT_EQ(blamed_token(), 0U) << std::hex << version;
  }
  EXPECT_EQ(create({0xFFFF0400, 0x0000FFFF}, false).code, D3DERR_INVALIDCALL);
}

TEST_F(Validator, RefusesBrokenTokens) {
  expect_refused({
      "ps_2_0 | mov oC0, c0 | >0x00000031",  // in a gap between the opcodes
      "ps_2_0 | >0x00001234 | mov oC0, c0",
      "ps_1_1 | mov r0, c0 | >0x800F0000",             // a parameter in an instruction's place
      "ps_2_0 | >0x02000001, 0x800F0800, 0x20E40000",  // and the reverse
      "ps_2_0 | >0x01000001, 0x800F0800, 0xA0E40000",  // too short a length
      "ps_2_0 | >mov oC0, c0, c1", "ps_2_0 | >add r0, c0 | >mov oC0, r0",
      "ps_2_0 | mov oC0, c0 | >def c1, 1, 2 | >", "vs_1_1 | >mov oPos | >",
      "ps_2_0 | >0x02000001, 0xF00F1800, 0xA0E40000",                        // register type 31
      "ps_2_0 | >0x02000001, 0x800F0800, 0xAEE40000",                        // source modifier 14
      "ps_3_0 | >0x02000029, 0xA0000000, 0xA0000000 | endif | mov oC0, c0",  // comparison 0
      "ps_3_0 | >0x02070029, 0xA0000000, 0xA0000000 | endif | mov oC0, c0",
      "ps_2_0 | >0x0200001F, 0xB8000000, 0xA00F0800 | mov oC0, c0",   // sampler type 7
      "vs_2_0 | >0x0200001F, 0x8000000F, 0x900F0000 | mov oPos, c0",  // usage 15
      "vs_2_0 | >0x02000001, 0xC00F0000, 0xA0E42000 | >",             // relative, without an index
  });
}

TEST_F(Validator, RefusesInstructionsOfOtherVersions) {
  expect_refused({
      "vs_1_1 | >abs oPos, c0",
      "vs_1_1 | >mova a0.x, c0.x | mov oPos, c0",
      "vs_1_1 | >if b0 | endif | mov oPos, c0",
      "vs_2_0 | mov r0, c0 | >if_gt r0.x, r0.y | endif | mov oPos, c0",
      "vs_2_0 | mov r0, c0 | >cmp oPos, r0, r0, r0",
      "vs_2_0 | mov r0, c0 | >texkill r0 | mov oPos, c0",
      "vs_3_0 | dcl_position o0 | mov r0, c0 | >dsx o0, r0",
      "vs_3_0 | dcl_position o0 | dcl_2d s0 | mov r0, c0 | >texld r0, r0, s0 | mov o0, r0",
      "ps_1_1 | >dp4 r0, v0, v1",
      "ps_1_1 | >rcp r0, v0.a",
      "ps_1_3 | >phase | mov r0, c0",
      "ps_1_3 | mov r0, c0 | >bem r0.rg, r0, r0",
      "ps_1_4 | >texbem r0, t0",
      "ps_2_0 | mov r0, c0 | >cnd r0, r0, r0, r0 | mov oC0, r0",
      "ps_2_0 | mov r0, c0 | >lit r0, r0 | mov oC0, r0",
      "ps_2_0 | mov r0, c0 | >dsx r0, r0 | mov oC0, r0",
      "ps_2_0 | >rep i0 | endrep | mov oC0, c0",
      "ps_2_x | >loop aL, i0 | endloop | mov oC0, c0",
      "ps_2_0 | dcl t0 | dcl_2d s0 | >texldl r0, t0, s0 | mov oC0, r0",
      "ps_3_0 | mov r0, c0 | >sincos r0.x, r0.x, c0, c1 | mov oC0, r0",
  });
}

TEST_F(Validator, RefusesRegistersPastTheLast) {
  expect_refused({
      "vs_1_1 | >mov r32, c0 | mov oPos, c0",
      "vs_1_1 | >dcl_position v16 | mov oPos, c0",
      "vs_1_1 | >mov oPos, c256",
      "vs_1_1 | >def c256, 0, 0, 0, 0 | mov oPos, c0",
      "vs_1_1 | mov r0, c0 | >m4x4 oPos, r0, c253",
      "vs_1_1 | mov oPos, c0 | >mov oD2, c0",
      "vs_1_1 | mov oPos, c0 | >mov oT8, c0",
      "vs_1_1 | mov oPos, c0 | >0x1, 0xC00F0003, 0xA0E40000",  // after oPos, oFog and oPts
      "vs_2_0 | >mova a1.x, c0.x | mov oPos, c0",
      "vs_2_0 | >rep i16 | endrep | mov oPos, c0",
      "vs_2_0 | >if b16 | endif | mov oPos, c0",
      "vs_3_0 | >dcl_position o12 | mov o12, c0",
      "vs_3_0 | dcl_position o0 | >dcl_2d s4 | mov o0, c0",
      "ps_1_1 | >mov r2, c0 | mov r0, c0",
      "ps_1_1 | >tex t4 | mov r0, c0",
      "ps_1_1 | >mov r0, v2",
      "ps_1_1 | >mov r0, c8",
      "ps_1_4 | >mov r6, c0 | mov r0, c0",
      "ps_1_4 | >texld r0, t6",
      "ps_2_0 | >dcl t8 | mov oC0, c0",
      "ps_2_0 | >dcl v2 | mov oC0, c0",
      "ps_2_0 | >dcl_2d s16 | mov oC0, c0",
      "ps_2_0 | >mov oC0, c32",
      "ps_2_0 | mov oC0, c0 | >mov oC4, c0",
      "ps_3_0 | >mov oC0, c224",
      "ps_3_0 | >mov r32, c0 | mov oC0, c0",
      "ps_3_0 | mov r0, c0 | mov r31, c0 | >m3x2 r1.xy, r0, r31 | mov oC0, c0",
      "ps_3_0 | >dcl_texcoord v10 | mov oC0, c0",
      "ps_3_0 | >defi i16, 0, 0, 0, 0 | mov oC0, c0",
      "ps_3_0 | >setp_gt p1, c0, c0 | mov oC0, c0",
  });
}

TEST_F(Validator, RefusesRegistersInTheWrongPlace) {
  expect_refused({
      "vs_1_1 | >mov c0, c1 | mov oPos, c0",
      "vs_1_1 | dcl_position v0 | >mov v0, c0 | mov oPos, c0",
      "vs_1_1 | mov oPos, c0 | >mov oT0, oPos",
      "vs_1_1 | mov oPos, c0 | >mov oC0, c0",
      "vs_2_0 | >mov oPos, i0",
      "vs_2_0 | >mova r0, c0 | mov oPos, c0",
      "vs_2_0 | >rep c0 | endrep | mov oPos, c0",
      "vs_2_0 | >if c0 | endif | mov oPos, c0",
      "vs_2_0 | >call c0 | mov oPos, c0",
      "vs_2_0 | >def r0, 0, 0, 0, 0 | mov oPos, c0",
      "ps_2_0 | >mov oPos, c0 | mov oC0, c0",
      "ps_2_0 | dcl t0 | >mov t0, c0 | mov oC0, c0",
      "ps_2_0 | dcl_2d s0 | >mov oC0, s0",
      "ps_2_0 | dcl t0 | >texld r0, t0, c0 | mov oC0, r0",
      "ps_2_0 | >dcl vPos.xy | mov oC0, c0",
      "ps_3_0 | >dcl t0 | mov oC0, c0",
      "ps_3_0 | >setp_gt r0, c0, c0 | mov oC0, c0",
      "ps_3_0 | >defb i0, true | mov oC0, c0",
  });
}

TEST_F(Validator, RefusesWhatWasNotDeclared) {
  expect_refused({
      "vs_2_0 | >mov oPos, v0",
      "vs_3_0 | dcl_position o0 | mov o0, c0 | >mov o1, c0",
      "ps_3_0 | >mov oC0, v0",
  });
}

TEST_F(Validator, TakesUndeclaredRegistersWhoseNumberSaysWhatTheyAre) {
  use("vs_1_1 | mov oPos, v0 | mad oT0, v5, v3, v8", "ps_2_0 | mov oC0, t0");
  const Attribute normal{D3DDECLUSAGE_NORMAL, 0, splat(3)};
  EXPECT_TRUE(
      drawn({position(), normal, colour(0, splat(0.5)), texcoord(0, splat(100)), texcoord(1, splat(7))})
          .is(splat(8.5)));

  bind(0, solid(splat(0.25)));
  use_pixel_shader("ps_2_0 | texld r0, t0, s0 | mov oC0, r0");
  EXPECT_TRUE(drawn().is(splat(0.25)));
  use_pixel_shader("ps_3_0 | mov oC0, vPos.x");
  EXPECT_TRUE(drawn().is([](float x, float) { return splat(x); }));
}

TEST_F(Validator, LetsASubroutineUseItsCallersLoopCounter) {
  const std::string subroutine = "| ret | label l0 | >mov oPos, c[aL] | ret";
  std::string in_loop = "vs_2_0 | loop aL, i0 | call l0 | endloop" + subroutine;
  std::ranges::replace(in_loop, '>', ' ');
  EXPECT_EQ(create(in_loop), kAccepted);
  expect_refused({"vs_2_0 | rep i0 | call l0 | endrep" + subroutine});
}

TEST_F(Validator, RefusesModifiersAndIndicesOfOtherVersions) {
  expect_refused({
      "vs_1_1 | mov r0, c0 | >mov oPos, r0_bx2",
      "vs_2_0 | >mov_x2 oPos, c0",
      "ps_2_0 | mov r0, c0 | >mov r0, 1-r0 | mov oC0, r0",
      "ps_2_0 | mov r0.rgb, c0 | >+mov r0.a, c0 | mov oC0, r0",
      "ps_2_0 | >(p0) mov r0, c0 | mov oC0, c0",
      "ps_3_0 | mov r0, c0 | >mov oC0, !r0",
      "ps_1_1 | >+mov r0, c0",
      "ps_1_1 | >mov r0, c[a0.x]",
      "vs_2_0 | mova a0.x, c0.x | mov r0, c0 | >mov oPos, r0[a0.x]",
      "vs_2_0 | mov r0, c0 | >0x03000001, 0xC00F0000, 0xA0E42000, 0x80000000",  // c[r0.x]
      "vs_2_0 | >mov oPos, c[aL]",
      "ps_3_0 | loop aL, i0 | >mov r0[aL], c0 | endloop | mov oC0, c0",
  });
}

TEST_F(Validator, RefusesBrokenFlow) {
  expect_refused({
      "ps_3_0 | mov oC0, c0 | >endif",
      "ps_3_0 | mov oC0, c0 | >else | endif",
      "ps_3_0 | mov oC0, c0 | if b0 | else | >else | endif",
      "ps_3_0 | mov oC0, c0 | >if b0 | nop | >",
      "ps_3_0 | mov oC0, c0 | >endrep",
      "ps_3_0 | mov oC0, c0 | >rep i0 | nop | >",
      "ps_3_0 | mov oC0, c0 | rep i0 | >endloop",
      "ps_3_0 | mov oC0, c0 | rep i0 | if b0 | >endrep | endif",
      "ps_3_0 | mov oC0, c0 | >break",
      "ps_3_0 | mov oC0, c0 | if b0 | >break_gt c0.x, c0.y | endif",
      "ps_3_0 | mov oC0, c0 | rep i0 | call l0 | endrep | ret | label l0 | >break | ret",
      "ps_3_0 | mov oC0, c0 | >call l0 | ret",
      "ps_3_0 | mov oC0, c0 | call l0 | >label l0 | ret",
      "ps_3_0 | mov oC0, c0 | call l0 | ret | label l0 | ret | >label l0 | ret",
      "ps_3_0 | mov oC0, c0 | call l0 | ret | label l0 | >call l0 | ret",
      "ps_3_0 | mov oC0, c0 | call l0 | ret | label l0 | >call l1 | ret | label l1 | >call l0 | ret",
      "ps_3_0 | mov oC0, c0 | >if b0 | call l0 | >ret | >label l0 | >endif | ret",
  });
}

TEST_F(Validator, RefusesBrokenSequencesOfModel1) {
  expect_refused({
      "ps_1_1 | tex t0 | >texm3x2tex t1, t0 | mov r0, t1",
      "ps_1_1 | tex t0 | texm3x3pad t1, t0 | >texm3x3tex t2, t0 | mov r0, t2",
      "ps_1_1 | tex t1 | >texm3x3vspec t0, t1 | mov r0, t0",
      "ps_1_4 | phase | >phase | mov r0, c0",
      "ps_1_4 | mov r1, c0 | phase | >texdepth r1 | mov r0, c0",
  });
}

TEST_F(Validator, LimitsNesting) {
  const auto nested = [](const char* opening, const char* closing, int depth) {
    return "ps_3_0 | mov oC0, c0" + repeated(opening, depth) + repeated(closing, depth);
  };
  EXPECT_EQ(create(nested("| if_gt c0.x, c0.y", "| endif", 24)), kAccepted);
  EXPECT_EQ(create(nested("| if_gt c0.x, c0.y", "| endif", 25)), kRefused);
  EXPECT_EQ(create(nested("| if b0", "| endif", 10000)), kRefused);
  EXPECT_EQ(create(nested("| rep i0", "| endrep", 4)), kAccepted);
  EXPECT_EQ(create(nested("| loop aL, i0", "| endloop", 5)), kRefused);
  EXPECT_EQ(create(call_tree(4, 1)), kAccepted);
  EXPECT_EQ(create(call_tree(5, 1)), kRefused);
  EXPECT_EQ(
      create("ps_3_0 | mov oC0, c0 | rep i0 | rep i0 | rep i0 | call l0 | endrep | endrep | endrep | ret |"
             "label l0 | rep i0 | rep i0 | endrep | endrep | ret"),
      kRefused);
}

TEST_F(Validator, LimitsLength) {
  set_ps_constants(0, {kOnes});
  const auto counting = [](int additions) {
    return "ps_3_0 | mov r0, c1" + repeated("| add r0, r0, c0", additions) + "| mov oC0, r0";
  };
  use_pixel_shader(counting(32766));
  EXPECT_TRUE(drawn().is(splat(32766), 0));
  EXPECT_EQ(create(counting(32767)), kRefused);

  use_pixel_shader(call_tree(4, 20));
  EXPECT_TRUE(drawn().is(splat(8000), 0));
  EXPECT_EQ(create(call_tree(4, 41)), kRefused);
  EXPECT_EQ(create(call_tree(4, 10000)), kRefused);
}

// The comments would lead a reader out of the buffer.
TEST_F(Validator, NeverReadsPastTheLimitOfTokens) {
  std::vector<DWORD> code(1 << 20, 0x0000FFFE);
  code[0] = D3DPS_VERSION(3, 0);
  EXPECT_EQ(create(code, false), kRefused);
  code[code.size() - 2] = 0x7FFFFFFE;
  EXPECT_EQ(create(code, false), kRefused);
}

TEST_F(Validator, EndlessLoopsStopAndSaySo) {
  const std::string endless = "| def c0, 0, 1, 0, 0 | defi i0, 255, 0, 0, 0 | mov r0, c0.x" +
                              repeated("| rep i0", 4) + "| add r0, r0, c0.y" + repeated("| endrep", 4);
  const std::string path =
      testing::TempDir() + "soft9-loops-" + std::to_string(std::random_device()()) + ".log";
  ASSERT_OK(soft9_set_setting("log_file", path.c_str()));
  use_pixel_shader("ps_3_0" + endless + "| mov oC0, r0");
  const float by_pixels = drawn()(0, 0)[0];
  use("vs_3_0 | dcl_position v0 | dcl_position o0 | dcl_texcoord o1" + endless + "| mov o0, v0 | mov o1, r0",
      kShowTexcoord3);
  const float by_vertices = drawn()(0, 0)[0];
  soft9_set_setting("log_file", nullptr);

  for (const float additions : {by_pixels, by_vertices}) {
    EXPECT_GE(additions, 30000);
    EXPECT_LE(additions, 131072);
  }
  std::ostringstream log;
  log << std::ifstream(path).rdbuf();
  EXPECT_NE(log.str().find("instruction limit"), std::string::npos) << log.str();
  std::filesystem::remove(path);
}

TEST_F(Validator, WildLoopCountsAreBoundedToo) {
  use_pixel_shader(
      "ps_3_0 | def c0, 0, 1, 0, 0 | dcl_texcoord v0 | mov r0, c0.x | loop aL, i0 | add r0.x, r0, c0.y |"
      "add r0.y, r0, v0[aL] | endloop | mov oC0, r0");
  for (const int wild : {INT_MAX, INT_MIN, -1}) {
    const int counts[] = {wild, wild, wild, 0};
    ASSERT_OK(device->SetPixelShaderConstantI(0, counts, 1));
    const Vec4 pixel = drawn()(0, 0);
    EXPECT_LE(pixel[0], 131072) << wild;
    EXPECT_EQ(pixel[1], 0) << wild;
  }
}

}  // namespace
