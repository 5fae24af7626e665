#include "io/wire/message_json.hpp"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <array>
#include <charconv>
#include <cmath>
#include <deque>
#include <type_traits>
#include <vector>

namespace lookout {
namespace {

using google::protobuf::FieldDescriptor, google::protobuf::Message, google::protobuf::Reflection;

class JsonWriter {
 public:
  void AddMessage(const Message& message, std::size_t depth) {
    if (depth == fields_by_depth_.size()) fields_by_depth_.emplace_back();
    std::vector<const FieldDescriptor*>& fields = fields_by_depth_[depth];
    const Reflection& reflection = *message.GetReflection();
    reflection.ListFields(message, &fields);
    Add('{');
    for (const FieldDescriptor* const field : fields) {
      if (field != fields.front()) Add(',');
      Add('"');
      Add(field->json_name());
      Add("\":");
      AddField(message, reflection, *field, depth);
    }
    Add('}');
  }

  void AddText(std::string_view text) {
    Add('"');
    for (const char letter : text) {
      if (letter == '"' || letter == '\\') Add('\\');
      if (static_cast<unsigned char>(letter) < ' ') {
        Add(fmt::format("\\u{:04x}", static_cast<int>(letter)));
      } else {
        Add(letter);
      }
    }
    Add('"');
  }

  [[nodiscard]] std::string Text() const { return fmt::to_string(json_); }

 private:
  void Add(char letter) { json_.push_back(letter); }
  void Add(std::string_view text) { json_.append(text); }

  // A float gets the fewest digits that read back as the same value.
  template <typename Number>
  void AddNumber(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      if (std::isnan(number)) return AddText("NaN");
      if (std::isinf(number)) return AddText(number > 0 ? "Infinity" : "-Infinity");
    }
    // JavaScript would round a 64-bit integer, so the mapping quotes it.
    constexpr bool kIsQuoted = std::is_integral_v<Number> && sizeof(Number) == 8;
    if (kIsQuoted) Add('"');
    std::array<char, 32> digits;
    json_.append(digits.data(), std::to_chars(digits.data(), &digits.back(), number).ptr);
    if (kIsQuoted) Add('"');
  }

  void AddField(const Message& message, const Reflection& reflection, const FieldDescriptor& field,
                std::size_t depth) {
    const auto add_all = [&](auto get_single, auto get_repeated, auto add) {
      if (!field.is_repeated()) return add((reflection.*get_single)(message, &field));
      Add('[');
      for (int i = 0, count = reflection.FieldSize(message, &field); i < count; ++i) {
        if (i > 0) Add(',');
        add((reflection.*get_repeated)(message, &field, i));
      }
      Add(']');
    };
    const auto add_number = [&](auto number) { AddNumber(number); };
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_FLOAT:
        return add_all(&Reflection::GetFloat, &Reflection::GetRepeatedFloat, add_number);
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return add_all(&Reflection::GetDouble, &Reflection::GetRepeatedDouble, add_number);
      case FieldDescriptor::CPPTYPE_INT32:
        return add_all(&Reflection::GetInt32, &Reflection::GetRepeatedInt32, add_number);
      case FieldDescriptor::CPPTYPE_UINT32:
        return add_all(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32, add_number);
      case FieldDescriptor::CPPTYPE_INT64:
        return add_all(&Reflection::GetInt64, &Reflection::GetRepeatedInt64, add_number);
      case FieldDescriptor::CPPTYPE_UINT64:
        return add_all(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64, add_number);
      case FieldDescriptor::CPPTYPE_BOOL:
        return add_all(&Reflection::GetBool, &Reflection::GetRepeatedBool,
                       [&](bool truth) { Add(truth ? "true" : "false"); });
      case FieldDescriptor::CPPTYPE_STRING:
        return add_all(&Reflection::GetString, &Reflection::GetRepeatedString,
                       [&](const std::string& text) { AddText(text); });
      case FieldDescriptor::CPPTYPE_ENUM:
        return add_all(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue, [&](int number) {
          // A value from a newer daemon has no name.
          const auto* const value = field.enum_type()->FindValueByNumber(number);
          value != nullptr ? AddText(value->name()) : AddNumber(number);
        });
      case FieldDescriptor::CPPTYPE_MESSAGE:
        if (!field.is_repeated()) return AddMessage(reflection.GetMessage(message, &field), depth + 1);
        Add('[');
        for (int i = 0; i < reflection.FieldSize(message, &field); ++i) {
          if (i > 0) Add(',');
          AddMessage(reflection.GetRepeatedMessage(message, &field, i), depth + 1);
        }
        return Add(']');
    }
  }

  fmt::memory_buffer json_;
  std::deque<std::vector<const FieldDescriptor*>> fields_by_depth_;  // Kept, so that no track allocates.
};

}  // namespace

std::string MessageJson(const Message& message) {
  JsonWriter writer;
  writer.AddMessage(message, 0);
  return writer.Text();
}

std::string TextJson(std::string_view text) {
  JsonWriter writer;
  writer.AddText(text);
  return writer.Text();
}

}  // namespace lookout
