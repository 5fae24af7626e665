#include "lookout/client/client.hpp"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "lookout/client/age_gauge.hpp"
#include "lookout/client/confirmation.hpp"
#include "lookout/client/connection.hpp"

namespace lookout {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr const char* kNoDaemon = "nothing comes; is lookoutd running?";
constexpr const char* kNotLetIn = "the connection is refused; are the keys right?";
constexpr const char* kNoSnapshots = "what is published is not a lookout.v1.Snapshot";
constexpr const char* kTooLate = "snapshots have stopped, or come too late";

// For so long a connection may give nothing fresh. One that has frozen, or is working off a backlog, is then
// replaced.
constexpr std::chrono::seconds kStalePatience{1};

// Empty if none is waiting. The limit keeps a flood from holding the reader here.
std::optional<zmq::message_t> TakeNewest(zmq::socket_t& socket) {
  constexpr int kMostSkipped = 64;
  std::optional<zmq::message_t> newest;
  zmq::message_t next;
  for (int i = 0; i < kMostSkipped && socket.recv(next, zmq::recv_flags::dontwait); ++i)
    newest.emplace().swap(next);
  return newest;
}

// Null if it is no snapshot. Its many small parts share one allocation.
std::shared_ptr<const v1::Snapshot> ParseSnapshot(const zmq::message_t& bytes) {
  constexpr std::size_t kParsedBytesPerByte = 4;
  google::protobuf::ArenaOptions options;
  options.start_block_size += kParsedBytesPerByte * bytes.size();
  options.max_block_size = options.start_block_size;
  const auto arena = std::make_shared<google::protobuf::Arena>(options);
  v1::Snapshot* const snapshot = v1::Snapshot::default_instance().New(arena.get());
  if (!snapshot->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || !snapshot->has_health())
    return nullptr;
  return {arena, snapshot};
}

}  // namespace

class Client::Listener {
 public:
  explicit Listener(Destination destination) : destination_(std::move(destination)) {
    newest_.why_stale_ = kNoDaemon;
    connection_.emplace(context_, zmq::socket_type::sub, destination_);
    thread_ = std::jthread([this] { Run(); });
  }
  ~Listener() {
    stopping_ = true;
    context_.shutdown();
  }

  Reading Take(std::chrono::milliseconds patience) {
    constexpr std::chrono::milliseconds kLongestWait = std::chrono::hours(24);
    std::unique_lock lock(mutex_);
    auto deadline = SteadyClock::now() + std::min(patience, kLongestWait);
    if (gave_fresh_) deadline = std::min(deadline, newest_.expiry_);
    if (SteadyClock::now() < deadline) changed_.wait_until(lock, deadline, [&] { return has_news_; });
    has_news_ = false;
    Reading reading = newest_;
    gave_fresh_ = reading.Fresh() != nullptr;
    if (gave_fresh_) {
      const std::uint64_t run_id = reading.snapshot_->run_id();
      reading.restarted_ = std::exchange(given_run_id_, run_id).value_or(run_id) != run_id;
    }
    return reading;
  }

  // Unlike Take, it uses up neither news nor a restart.
  Reading AwaitFresh(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return newest_.Fresh() != nullptr; });
    return newest_;
  }

  [[nodiscard]] const Destination& destination() const { return destination_; }

 private:
  void Run() {
    while (!stopping_) {
      try {
        if (!connection_) connection_.emplace(context_, zmq::socket_type::sub, destination_);
        const char* const why = Follow(*connection_);
        const std::scoped_lock lock(mutex_);
        newest_.why_stale_ = why;
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // It is being stopped, a signal came, or descriptors ran out. The reading goes stale by itself.
      }
      const bool was_brief = !connection_ || connection_->Age() < Connection::kRetryPause;
      connection_.reset();
      if (was_brief && !stopping_) std::this_thread::sleep_for(Connection::kRetryPause);
    }
  }

  // Returns why the connection is of no more use.
  const char* Follow(Connection& connection) {
    Connection::State state{};
    while ((state = connection.Check()) == Connection::State::kJoining) connection.Wait();
    if (state != Connection::State::kUp) return state == Connection::State::kRefused ? kNotLetIn : kNoDaemon;

    auto fresh_until = SteadyClock::now();
    AgeGauge gauge(fresh_until);
    connection.socket().set(zmq::sockopt::subscribe, "");
    while (SteadyClock::now() < fresh_until + kStalePatience) {
      connection.Wait();
      const std::optional<zmq::message_t> bytes = TakeNewest(connection.socket());
      const auto arrival = SteadyClock::now();
      // After a loss ZeroMQ joins again by itself, and the gauge does not hold for what comes then.
      if (connection.Check() != Connection::State::kUp) return kNoDaemon;
      if (!bytes) continue;
      auto snapshot = ParseSnapshot(*bytes);
      if (!snapshot) return kNoSnapshots;
      const auto expiry = gauge.Expiry(*snapshot, arrival);
      Offer(std::move(snapshot), expiry.value_or(arrival));
      if (!expiry) break;
      if (*expiry > arrival) fresh_until = *expiry;
    }
    return kTooLate;
  }

  void Offer(std::shared_ptr<const v1::Snapshot> snapshot, SteadyClock::time_point expiry) {
    {
      const std::scoped_lock lock(mutex_);
      newest_.snapshot_.swap(snapshot);  // The old one is freed outside the lock.
      newest_.expiry_ = expiry;
      newest_.why_stale_ = kTooLate;
      has_news_ = true;
    }
    changed_.notify_one();
  }

  const Destination destination_;
  zmq::context_t context_;
  std::optional<Connection> connection_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Reading newest_;
  bool has_news_ = false;
  bool gave_fresh_ = false;
  std::optional<std::uint64_t> given_run_id_;

  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

Client::Client(const std::string& endpoint, const std::optional<ClientKeys>& keys)
    : listener_(std::make_unique<Listener>(Destination(endpoint, keys))) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Reading Client::Latest() { return listener_->Take({}); }

Reading Client::Next(std::chrono::milliseconds patience) { return listener_->Take(patience); }

v1::ConfirmAnswer Client::Confirm(const std::string& confirm_endpoint) try {
  const auto called = SteadyClock::now();
  const Reading reading = listener_->AwaitFresh(Connection::kJoinPatience);
  const auto snapshot = reading.Fresh();
  if (!snapshot) return NotTaken(reading.why_stale());
  v1::ConfirmRequest request;
  request.set_run_id(snapshot->run_id());
  request.set_monotonic_ns(snapshot->monotonic_ns() -
                           std::chrono::nanoseconds(SteadyClock::now() - called).count());
  Destination destination = listener_->destination();
  if (confirm_endpoint.empty()) {
    destination = {LocalConfirmEndpoint(destination.endpoint, snapshot->run_id()), std::nullopt};
  } else {
    destination.endpoint = confirm_endpoint;
  }
  return AskToConfirm(destination, request, called);
} catch (const std::exception& error) {
  return NotTaken(error.what());
}

}  // namespace lookout
