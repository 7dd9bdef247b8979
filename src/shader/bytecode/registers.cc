#include "shader/bytecode/registers.h"

#include <cmath>

namespace soft9::shader {
namespace {

Vec4 modified(Modifier modifier, const Vec4& v) {
  return components<4>([&](size_t c) {
    switch (modifier) {
      case Modifier::Neg: return -v[c];
      case Modifier::Bias: return v[c] - 0.5F;
      case Modifier::BiasNeg: return 0.5F - v[c];
      case Modifier::Sign: return mad(v[c], 2.0F, -1.0F);
      case Modifier::SignNeg: return mad(v[c], -2.0F, 1.0F);
      case Modifier::Comp: return 1.0F - v[c];
      case Modifier::X2: return v[c] * 2.0F;
      case Modifier::X2Neg: return v[c] * -2.0F;
      case Modifier::Abs: return abs(v[c]);
      case Modifier::AbsNeg: return -abs(v[c]);
      case Modifier::Not: return negation(v[c]);
      case Modifier::Dz:
      case Modifier::Dw: {
        const Value divisor = v[modifier == Modifier::Dz ? 2 : 3];
        return select(equal(divisor, 0.0F), 1.0F, v[c] * rcp(divisor));
      }
      case Modifier::None: break;
    }
    return v[c];
  });
}

// Calls visit(name, condition) for each register that an indexed input or output may be.
template <class Visit>
void for_each_candidate(const Shader& shader, const Place& place, Value offset, const Visit& visit) {
  uint32_t seen = 0;
  for (const Declaration& declaration : shader.declarations) {
    const Register name = declaration.name;
    if (name.file != place.file || seen >> name.index & 1) continue;
    seen |= 1U << name.index;
    visit(name, equal(offset, static_cast<float>(name.index - place.index)));
  }
}

}  // namespace

Vec4 Registers::at(Register name) const {
  if (name.file != File::Const) {
    const auto found = values.find(name);
    return found == values.end() ? b_.constants(0, 0, 0, 0) : found->second;
  }
  const auto defined = shader_.floats.find(name.index);
  return components<4>([&](size_t c) {
    const Value value = defined == shader_.floats.end()
                            ? b_.uniform(Bank::Constants, size_t{4} * name.index + c)
                            : b_.constant(defined->second[c]);
    return shader_.kind == Kind::Pixel && shader_.version < Version::V2_0 ? min(max(value, -1.0F), 1.0F)
                                                                          : value;
  });
}

Vec4 Registers::unmodified(const Place& place) const {
  if (!place.relative) return at(place);
  if (place.file == File::Const) {
    const Value index = offset_of(place) + static_cast<float>(place.index);
    const float known = b_.known(index).value_or(-1);
    if (known >= 0 && known < kPixelConstants)
      return at({File::Const, static_cast<uint16_t>(known)});  // all devices have it
    return b_.read(Op::Lookup, 0, {index});
  }
  Vec4 result = b_.constants(0, 0, 0, 0);
  for_each_candidate(shader_, place, offset_of(place), [&](Register name, Value chosen) {
    result = components<4>([&](size_t c) { return select(chosen, at(name)[c], result[c]); });
  });
  return result;
}

Vec4 Registers::read(const Source& source, int row) const {
  Place place = source;
  place.index += row;
  const Vec4 v = unmodified(place);
  return modified(source.modifier, components<4>([&](size_t c) { return v[source.swizzle[c]]; }));
}

void Registers::write(const Statement& statement, const Vec4& result) {
  const Destination& to = statement.to;
  const Vec4 allowed = statement.predicate ? read(*statement.predicate) : splat(b_.condition(true));
  const auto assign = [&](Register name, Value chosen) {
    Vec4 v = at(name);
    for (size_t c = 0; c < 4; ++c) {
      if (!(to.mask >> c & 1) || !result[c]) continue;
      const Value scaled = result[c] * std::ldexp(1.0F, to.shift);
      v[c] = select(both(chosen, allowed[c]), to.saturates ? saturate(scaled) : scaled, v[c]);
    }
    values[name] = v;
  };
  if (to.relative) {
    for_each_candidate(shader_, to, offset_of(to), assign);
  } else {
    assign(to, b_.condition(true));
  }
}

}  // namespace soft9::shader
