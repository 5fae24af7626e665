#include "lookout/client/grid_client.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lookout/client/connection.hpp"
#include "lookout/client/side_endpoint.hpp"

namespace lookout {
namespace {

// Both are stamped on the daemon's clock.
bool IsFreshBeside(const v1::Grid& grid, const v1::Snapshot& snapshot) {
  const double age_ns =
      static_cast<double>(snapshot.monotonic_ns()) - static_cast<double>(grid.monotonic_ns());
  return grid.run_id() == snapshot.run_id() && age_ns < 1e6 * grid.valid_for_ms();
}

}  // namespace

struct GridClient::Link {
  explicit Link(Destination where) : daemon(std::move(where)) {}

  void Join(const v1::Snapshot& snapshot) {
    Destination destination = daemon;
    destination.endpoint = GridEndpoint(daemon.endpoint, snapshot.grid_port());
    connection.emplace(context, zmq::socket_type::sub, destination, Connection::Keeps::kNewest);
    connection->socket().set(zmq::sockopt::subscribe, "");
    run_id = snapshot.run_id();
  }

  void Receive(zmq::socket_t& socket) {
    zmq::message_t bytes;
    if (zmq_msg_recv(bytes.handle(), socket.handle(), ZMQ_DONTWAIT) < 0) return;
    const auto parsed = std::make_shared<v1::Grid>();
    if (parsed->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) grid = parsed;
  }

  const Destination daemon;
  zmq::context_t context;
  std::optional<Connection> connection;
  std::uint64_t run_id = 0;  // That `connection` was made for.
  std::shared_ptr<const v1::Grid> grid;
};

GridClient::GridClient(const std::string& endpoint, const std::optional<ClientKeys>& keys)
    : link_(std::make_unique<Link>(Destination(endpoint, keys))) {}
GridClient::GridClient(GridClient&&) noexcept = default;
GridClient& GridClient::operator=(GridClient&&) noexcept = default;
GridClient::~GridClient() = default;

std::shared_ptr<const v1::Grid> GridClient::Latest(const Reading& reading) {
  const auto snapshot = reading.Fresh();
  if (!snapshot) return nullptr;
  if (link_->connection && link_->run_id == snapshot->run_id()) {
    link_->Receive(link_->connection->socket());
    if (link_->grid && IsFreshBeside(*link_->grid, *snapshot)) return link_->grid;
    if (link_->connection->Age() < Connection::kJoinPatience) return nullptr;
  }
  link_->Join(*snapshot);
  return nullptr;
}

GridCell CellAt(const v1::Grid& grid, double x_m, double y_m) {
  const double cosine = std::cos(grid.heading());
  const double sine = std::sin(grid.heading());
  const double dx_m = x_m - grid.corner_x();
  const double dy_m = y_m - grid.corner_y();
  const double column = (cosine * dx_m + sine * dy_m) / grid.cell_size();
  const double row = (cosine * dy_m - sine * dx_m) / grid.cell_size();
  const bool is_inside = column >= 0 && column < grid.columns() && row >= 0 && row < grid.rows();
  if (!is_inside) return {};
  const std::size_t cell = static_cast<std::size_t>(row) * grid.columns() + static_cast<std::size_t>(column);
  if (cell >= std::min(grid.states().size(), grid.heights_cm().size())) return {};
  const int state = static_cast<unsigned char>(grid.states()[cell]);
  if (!v1::CellState_IsValid(state)) return {};
  return {static_cast<v1::CellState>(state),
          static_cast<float>(static_cast<unsigned char>(grid.heights_cm()[cell])) / 100};
}

}  // namespace lookout
