#include "shaders/shading.h"

namespace {

// Stream 0 is the top left pixel. Each instance moves it by stream 1, and colours it by stream 2.
class Instancing : public Shading {
 protected:
  Instancing() {
    use("vs_3_0 | dcl_position v0 | dcl_position1 v1 | dcl_color v2 | dcl_position o0 | dcl_texcoord o1 |"
        "mov r0, v0 | add o0, r0, v1 | mov o1, v2",
        kShowTexcoord3);
    declare({{0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITION, 0},
             {1, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITION, 1},
             {2, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_COLOR, 0}});
    Places places = {{99, 99}};  // skipped by the base vertex
    for (const auto& corner : corners(-0.5, -0.5, 0.5, 0.5)) places.push_back(corner);
    std::vector<Vec4> moves, numbers = {splat(-1)};  // skipped by the stream's offset
    for (int i = 0; i < 64; ++i) {
      moves.push_back(vec(i % 8 / 4.0, -std::floor(i / 8.0) / 4, 0, 0));
      numbers.push_back(splat(i));
    }
    EXPECT_OK(device->SetStreamSource(0, vertex_buffer(vertices({position()}, places)), 0, 16));
    EXPECT_OK(device->SetStreamSource(1, vertex_buffer(moves), 0, 16));
    EXPECT_OK(device->SetStreamSource(2, vertex_buffer(numbers), 16, 16));

    const WORD order[] = {0, 1, 2, 2, 1, 3};
    Com<IDirect3DIndexBuffer9> indices;
    void* data = nullptr;
    if (FAILED(device->CreateIndexBuffer(sizeof order, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, indices.out(),
                                         nullptr)) ||
        FAILED(indices->Lock(0, 0, &data, 0)))
      throw std::runtime_error("no index buffer");
    std::memcpy(data, order, sizeof order);
    indices->Unlock();
    EXPECT_OK(device->SetIndices(indices));
  }

  void set_frequencies(UINT instances, UINT instances_per_colour) {
    EXPECT_OK(device->SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | instances));
    EXPECT_OK(device->SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 1));
    EXPECT_OK(device->SetStreamSourceFreq(2, D3DSTREAMSOURCE_INSTANCEDATA | instances_per_colour));
  }
  Image instances() {
    clear();
    EXPECT_OK(device->DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 1, 0, 4, 0, 2));
    return result();
  }
  static Field numbered(float count, float instances_per_colour = 1) {
    return [=](float x, float y) {
      return 8 * y + x < count ? splat(std::floor((8 * y + x) / instances_per_colour)) : kCleared;
    };
  }
  UINT frequency(UINT stream) {
    UINT value = 0;
    EXPECT_OK(device->GetStreamSourceFreq(stream, &value));
    return value;
  }
};

TEST_F(Instancing, RepeatsTheIndexedStreamAndStepsTheOthers) {
  EXPECT_OK(offered(four_cc("INST"), 0, D3DRTYPE_SURFACE));
  for (const auto& [count, per_colour] : {std::pair{1, 1}, {64, 1}, {37, 3}}) {
    set_frequencies(count, per_colour);
    EXPECT_TRUE(instances().is(numbered(count, per_colour))) << count;
  }
}

TEST_F(Instancing, DrawsInOrder) {
  ASSERT_OK(device->SetStreamSource(1, vertex_buffer(std::vector<Vec4>(64, kZeros)), 0, 16));
  set_frequencies(50, 1);
  EXPECT_EQ(instances()(0, 0), splat(49));
}

TEST_F(Instancing, RepeatsThoughNoInstanceDataReachesTheTarget) {
  use("vs_3_0 | dcl_position v0 | dcl_color v2 | dcl_position o0 | dcl_texcoord o1 | mov o0, v0 | mov o1, v2",
      "ps_3_0 | def c0, 1, 1, 1, 1 | mov oC0, c0");
  set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  set_frequencies(9, 1);
  clear(0);
  ASSERT_OK(device->DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 1, 0, 4, 0, 2));
  EXPECT_EQ(result()(0, 0), splat(9));
}

TEST_F(Instancing, DrawsOnceWithoutIndices) {
  ASSERT_OK(device->SetStreamSource(1, vertex_buffer(std::vector<Vec4>(9, kZeros)), 0, 16));
  ASSERT_OK(device->SetStreamSource(2, vertex_buffer(std::vector<Vec4>(9, kOnes)), 0, 16));
  set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  set_frequencies(9, 1);
  clear(0);
  ASSERT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 1, 2));
  EXPECT_EQ(result()(0, 0), kOnes);
}

TEST_F(Instancing, FrequenciesAreCheckedAndKept) {
  EXPECT_EQ(frequency(15), 1U);
  set_frequencies(9, 2);
  const std::pair<UINT, UINT> wrong[] = {{0, D3DSTREAMSOURCE_INSTANCEDATA | 1},
                                         {1, D3DSTREAMSOURCE_INSTANCEDATA | D3DSTREAMSOURCE_INDEXEDDATA | 1},
                                         {1, 0}};
  for (const auto& [stream, value] : wrong)
    EXPECT_RESULT(device->SetStreamSourceFreq(stream, value), D3DERR_INVALIDCALL) << stream << " " << value;
  EXPECT_EQ(frequency(0), D3DSTREAMSOURCE_INDEXEDDATA | 9U);
  EXPECT_EQ(frequency(2), D3DSTREAMSOURCE_INSTANCEDATA | 2U);
}

TEST_F(Instancing, FrequenciesAreVertexState) {
  set_frequencies(9, 2);
  Com<IDirect3DStateBlock9> block;
  ASSERT_OK(device->CreateStateBlock(D3DSBT_VERTEXSTATE, block.out()));
  for (const UINT stream : {0, 1, 2}) ASSERT_OK(device->SetStreamSourceFreq(stream, 1));
  ASSERT_OK(block->Apply());
  EXPECT_TRUE(instances().is(numbered(9, 2)));
}

TEST_F(Instancing, NeverReadsPastAStream) {
  set_frequencies(5000, 1);
  EXPECT_TRUE(instances().is(numbered(64)));
}

}  // namespace
