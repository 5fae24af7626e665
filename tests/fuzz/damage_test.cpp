#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/target.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

// Overwrites a byte or a number, repeats a stretch or cuts off the end, more often near the start.
void Damage(std::string& bytes) {
  const auto any_below = [](std::size_t end) {
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end));
  };
  const std::size_t at = any_below(any_below(bytes.size() + 1) + 1);
  const std::size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size());
  switch (any_below(5)) {
    case 0:
      bytes.replace(at, 1, 1, static_cast<char>(any_below(256)));
      break;
    case 1:
      bytes.replace(at, 4, 4, *rc::gen::element('\0', '\x7F', '\xFF'));
      break;
    case 2:
      bytes.replace(digit, bytes.find_first_not_of("0123456789.", digit) - digit,
                    *rc::gen::element<std::string>("0", "-1", "1e-40", "1e38", "1e308", "nan", "4294967296"));
      break;
    case 3:
      bytes.insert(at, bytes.substr(any_below(bytes.size() + 1), any_below(100)));
      break;
    default:
      bytes.resize(any_below(bytes.size() + 1));
  }
}

std::vector<std::string> TargetNames() {
  std::vector<std::string> names;
  for (const auto& [name, forms] : FuzzTargets()) names.push_back(name);
  return names;
}

using Parsers = testing::TestWithParam<std::string>;

INSTANTIATE_TEST_SUITE_P(Fuzz, Parsers, testing::ValuesIn(TargetNames()),
                         [](const auto& each) { return each.param; });

TEST_P(Parsers, ReadTheirSeedsAndReadOrRefuseAnyDamageToThem) {
  const FuzzedForms forms = FuzzTargets().at(GetParam())();
  for (const FuzzedForm& form : forms)
    ASSERT_NO_THROW(form.read(form.seed)) << "form " << &form - forms.data();
  // Each case of packets runs the whole pipeline.
  const int cases = GetParam() == "packets" ? 30 : 300;
  ExpectProperty(
      [&] {
        const FuzzedForm& form = forms[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, forms.size()))];
        std::string bytes = form.seed;
        for (int count = *rc::gen::inRange(1, 4); count > 0; --count) Damage(bytes);
        ReadOrRefuse(form, bytes);
      },
      cases);
}

}  // namespace
}  // namespace lookout
