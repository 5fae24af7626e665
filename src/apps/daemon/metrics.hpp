#pragma once

#include <optional>
#include <string>
#include <utility>

#include "apps/daemon/fresh_queue.hpp"
#include "apps/daemon/page_server.hpp"
#include "apps/daemon/summary.hpp"
#include "io/host/address.hpp"

namespace lookout {

class Log;

// In Prometheus's text format, version 0.0.4.
std::string MetricsText(const Summary& summary, Instant now);

// Serves the metrics of the snapshots that it is shown.
class Metrics {
 public:
  explicit Metrics(HostAndPort address) : address_(std::move(address)) {}

  // For one thread. It neither waits nor allocates.
  void Add(const Snapshot& snapshot, Instant sent) {
    summary_.Add(snapshot, sent);
    newest_.Push(summary_);
  }

  // For one other thread, again and again. An address that cannot be had yet is no reason not to perceive.
  void Listen(Log& log);

 private:
  std::string Page();

  const HostAndPort address_;
  Summary summary_;
  FreshQueue<Summary> newest_{1};
  Summary served_;
  std::optional<PageServer> server_;
};

}  // namespace lookout
