#pragma once

#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace lookout {

// One line of Protobuf's JSON mapping, without the line end. The library's own writer prints and parses each
// float up to twice, and takes many times as long as the whole pipeline. This one knows no maps, bytes or
// well-known types, of which a snapshot has none.
std::string MessageJson(const google::protobuf::Message& message);

// In quotes.
std::string TextJson(std::string_view text);

}  // namespace lookout
