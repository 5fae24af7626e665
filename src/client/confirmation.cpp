#include "lookout/client/confirmation.hpp"

#include <optional>
#include <tuple>

namespace lookout {
namespace {

constexpr auto kAnswerPatience = kConfirmationLife + std::chrono::seconds(1);

// Nothing if there is none yet.
std::optional<v1::ConfirmAnswer> TakeAnswer(zmq::socket_t& socket) {
  zmq::message_t bytes;
  if (!socket.recv(bytes, zmq::recv_flags::dontwait)) return std::nullopt;
  v1::ConfirmAnswer answer;
  const bool is_answer = answer.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  return is_answer ? answer : NotTaken("what came back is not a lookout.v1.ConfirmAnswer");
}

}  // namespace

std::string LocalConfirmEndpoint(const std::string& endpoint, std::uint64_t run_id) {
  return endpoint.starts_with("ipc://") ? endpoint + ".confirm"
                                        : "ipc://@lookout-confirm-" + std::to_string(run_id);
}

v1::ConfirmAnswer AskToConfirm(const Destination& destination, const v1::ConfirmRequest& request,
                               std::chrono::steady_clock::time_point called) {
  zmq::context_t context;
  Connection connection(context, zmq::socket_type::req, destination);
  const std::string bytes = request.SerializeAsString();
  std::ignore = connection.socket().send(zmq::buffer(bytes), zmq::send_flags::dontwait);
  while (std::chrono::steady_clock::now() < called + kAnswerPatience) {
    connection.Wait();
    const Connection::State state = connection.Check();
    if (const auto answer = TakeAnswer(connection.socket())) return *answer;
    if (state == Connection::State::kRefused)
      return NotTaken("the connection is refused; is this key among the daemon's keys.confirmers?");
    if (state == Connection::State::kUnanswered)
      return NotTaken("nothing listens for it; from another computer, name the daemon's confirm.endpoint");
  }
  return NotTaken("the daemon gave no answer");
}

v1::ConfirmAnswer NotTaken(const std::string& why) {
  v1::ConfirmAnswer answer;
  answer.set_why_not(why);
  return answer;
}

}  // namespace lookout
