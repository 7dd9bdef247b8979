// Writes random valid shaders as assembly text.
#pragma once

#include "random/generators.h"

enum class ShaderKind { Vertex, Pixel };

class ProgramWriter {
 public:
  // `version` is 0x104 for 1_4, and 0x201 for 2_x.
  ProgramWriter(Scene& scene, ShaderKind kind, int version);

  // A line that the program cannot do without, and one that is a step of the scene.
  void line(const std::string& operation, std::initializer_list<std::string> operands = {});
  void step(const std::string& operation, std::initializer_list<std::string> operands = {});

  // Creates the shader, and binds it with its constants.
  void bind();

  // The rest is for all but pixel shaders of model 1.
  void define_constants();
  void declare_sampler(int number);
  void fill_temporaries();
  void statements(int count);
  // Leaves a mixture of all the temporaries in this one, mostly inside 0..1.
  void gather(const std::string& into);

  std::string temporary(const std::string& except = "");
  std::string component();

  std::vector<std::string> inputs;    // all four components of each are declared
  std::vector<std::string> varyings;  // the inputs that are texture coordinates
  int indexable_inputs = 0;           // how many may be read as v0[aL]
  bool may_kill = false;

  static constexpr int kTemporaries = 5;
  // c0 to c3 are left for a matrix, and those from kConstants on are defined by the shader.
  static constexpr int kFirstConstant = 4, kConstants = 24;

 private:
  // An instruction may read only one constant and one input.
  struct Ports {
    std::string destination;  // not to be read, if it is named
    bool constant = false, input = false;
  };

  std::string register_to_read(Ports& ports);
  std::string source(Ports& ports);
  std::string scalar(Ports& ports);
  std::string mask();
  std::string decorated(const std::string& operation);
  std::string comparison();
  std::string condition();
  [[nodiscard]] bool has_static_flow() const;
  [[nodiscard]] bool has_dynamic_flow() const { return version_ > 0x200; }

  void arithmetic();
  void scalar_function();
  void vector_function();
  void address();
  void texture_read();
  void derivative();
  void branch();
  void loop();
  void call();

  Scene& s_;
  bool is_pixel_shader_;
  int version_;
  std::string text_, subroutines_;
  std::vector<int> samplers_;
  int depth_ = 0;
  int labels_ = 0;
  int texture_reads_ = 0;
  bool has_address_ = false, has_predicate_ = false, has_counter_ = false;
  bool may_diverge_ = false;  // the pixels of a quad may be on different paths here
  bool is_subroutine_ = false;
};

std::string numbered(const char* prefix, int number);

// pixel_model_1.cc. Each binds the textures that it reads.
void bind_ps_1_1_to_1_3(Scene& s);
void bind_ps_1_4(Scene& s);
// Only arithmetic, on the first stage's texture, which it does not bind.
void bind_ps_1_1_for_sprites(Scene& s);
