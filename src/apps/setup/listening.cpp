#include "apps/setup/listening.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <thread>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/receiver.hpp"
#include "apps/setup/stray_packets.hpp"
#include "core/base/input_error.hpp"
#include "io/host/address.hpp"
#include "io/wire/stream_tap.hpp"
#include "lookout/client/client.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// Who sent to one lidar's port.
struct Senders {
  std::optional<std::uint32_t> own;
  std::string stranger;
};

std::vector<Senders> ListenOnPorts(Receiver& receiver, Duration length, Survey& survey) {
  std::vector<Senders> senders(survey.lidars().size());
  const std::jthread timer([&] {
    std::this_thread::sleep_for(length);
    receiver.Stop();
  });
  const Duration unix_offset = UnixOffset();
  receiver.Run([&](Receiver::Batch batch) {
    for (const ReceivedDatagram* datagram : batch) {
      if (HoldsRays(datagram->payload)) senders[datagram->lidar].own = datagram->sender;
      survey.Add(Datagram{datagram->lidar, datagram->payload, datagram->arrival + unix_offset, {}});
    }
    return Now();
  });
  for (std::size_t i = 0; i < senders.size(); ++i) {
    if (receiver.strangers(i).packets > 0) senders[i].stranger = Ipv4Text(receiver.strangers(i).last_address);
  }
  return senders;
}

// Nothing unless a daemon on this computer answers.
std::optional<std::vector<Senders>> ListenThroughDaemon(const Config& config, Duration length,
                                                        Survey& survey) {
  const bool is_local = config.endpoint.starts_with("ipc://") || config.endpoint.starts_with("tcp://127.");
  if (!is_local) return std::nullopt;
  Client client(config.endpoint);
  std::shared_ptr<const v1::Snapshot> snapshot;
  for (const Instant end = Now() + 1s; !snapshot && Now() < end;) snapshot = client.Next().Fresh();
  if (!snapshot || std::cmp_not_equal(snapshot->health().lidars_size(), survey.lidars().size()))
    return std::nullopt;

  StreamTap tap(StreamEndpoint(config.endpoint, snapshot->stream_port()), std::nullopt);
  const Duration unix_offset = UnixOffset();
  for (const Instant end = Now() + length; Now() < end;) {
    const v1::SensorStream message = tap.Receive(100ms).value_or(v1::SensorStream());
    for (const v1::RecordedInput& input : message.inputs()) {
      survey.Add(Datagram{input.datagram().lidar(),
                          std::as_bytes(std::span(input.datagram().payload())),
                          Instant(Duration(input.monotonic_ns()) + unix_offset),
                          {}});
    }
  }
  std::vector<Senders> senders(survey.lidars().size());
  const auto last = client.Latest().last_heard();
  for (int i = 0; last->run_id() == snapshot->run_id() && i < last->health().lidars_size(); ++i) {
    const v1::LidarHealth& lidar = last->health().lidars(i);
    if (lidar.packets_from_strangers() > snapshot->health().lidars(i).packets_from_strangers())
      senders[i].stranger = lidar.stranger();
  }
  return senders;
}

void TellOfSenders(const LidarInlet& inlet, const Senders& senders, bool is_heard, Findings& findings) {
  if (senders.own)
    findings.Fine(
        fmt::format("Packets arrive on port {} from {}.", inlet.listen.port, Ipv4Text(*senders.own)));
  if (senders.stranger.empty()) return;
  if (!is_heard && inlet.sender) {
    findings.Fault(fmt::format("Packets arrive on port {} from {}, but 'sender' is {}, so they are left out.",
                               inlet.listen.port, senders.stranger, Ipv4Text(*inlet.sender)));
    findings.Set("sender", senders.stranger);
  } else if (inlet.sender) {
    findings.Note(
        fmt::format("Another lidar, at {}, sends to this port too, and is left out.", senders.stranger));
  } else {
    findings.Fault(
        fmt::format("Another lidar, at {}, sends to this port too, and whichever is heard first is used. "
                    "Give each an entry in 'lidars' with its own 'sender'.",
                    senders.stranger));
    if (senders.own) findings.Set("sender", Ipv4Text(*senders.own));
  }
}

void TellWhyNothingArrives(const ListenAddress& listen, std::vector<StrayPackets>& strays,
                           Findings& findings) {
  const auto data = std::ranges::find(strays, true, &StrayPackets::are_data);
  if (data != strays.end() && data->port != listen.port) {
    findings.Fault(fmt::format("Nothing arrives on port {}, but the {} at {} sends its data to port {}.",
                               listen.port, data->maker, Ipv4Text(data->sender), data->port));
    findings.Set("listen", fmt::format("{}:{}", listen.host, data->port));
    strays.erase(data);
  } else if (data != strays.end()) {
    findings.Fault(fmt::format(
        "Packets from {} for port {} reach this computer, but not a program that listens on {}. They are for "
        "an address that it does not have, or a firewall drops them. Give this computer an address in the "
        "sensor's subnet, set the sensor's destination to that, and listen on 0.0.0.0.",
        Ipv4Text(data->sender), data->port, listen.host));
  } else if (!strays.empty()) {
    findings.Fault(fmt::format(
        "Only position or IMU packets arrive, from {} on port {}. The cable and the addresses are "
        "right: on the sensor's web page, turn the laser on and set the data port to {}.",
        Ipv4Text(strays.front().sender), strays.front().port, listen.port));
  } else {
    findings.Fault(fmt::format(
        "Nothing arrives on {}:{}. Check the sensor's power and cable, that this computer has an address in "
        "its subnet (as shipped, a Velodyne is 192.168.1.201), and the firewall.{}{}",
        listen.host, listen.port,
        listen.host == ListenAddress().host ? "" : " Broadcasts are heard only on 0.0.0.0.",
        geteuid() == 0 ? "" : " Run as root, this check also hears packets for any other port or address."));
  }
}

}  // namespace

void Listen(const Config& config, Duration length, Survey& survey, Findings& findings) {
  std::optional<std::vector<Senders>> senders;
  findings.About("listening");
  try {
    Receiver receiver(config.inlets);
    for (const BoundPort& port : receiver.ports()) {
      if (port.lacks_address)
        findings.Fault(
            fmt::format("No interface of this computer has the address {}. 'listen' takes its own address, "
                        "not the sensor's; 0.0.0.0 always does.",
                        port.address.host));
    }
    senders = ListenOnPorts(receiver, length, survey);
  } catch (const InputError& refusal) {
    senders = ListenThroughDaemon(config, length, survey);
    if (!senders)
      return findings.Fault(
          fmt::format("{}. If lookoutd or another driver has that port, stop it first.", refusal.what()));
    findings.Note(
        "The daemon has the ports, so this is what reaches it under the configuration that it started with.");
  }
  survey.Finish();

  std::optional<std::vector<StrayPackets>> strays;
  for (std::size_t i = 0; i < senders->size(); ++i) {
    const LidarSurvey& lidar = survey.lidars()[i];
    findings.AboutLidar(i);
    TellOfSenders(config.inlets[i], (*senders)[i], lidar.data_packets > 0, findings);
    if (lidar.data_packets + lidar.side_packets + lidar.other_datagrams > 0 ||
        !(*senders)[i].stranger.empty())
      continue;
    if (!strays) {
      strays = FindStrayPackets(config.inlets[i].listen);
      std::erase_if(*strays, [&](const StrayPackets& stray) {
        for (std::size_t other = 0; other < senders->size(); ++other) {
          if (survey.lidars()[other].data_packets > 0 &&
              (*senders)[other].own.value_or(stray.sender) == stray.sender &&
              (!stray.are_data || stray.port == config.inlets[other].listen.port))
            return true;
        }
        return false;
      });
    }
    TellWhyNothingArrives(config.inlets[i].listen, *strays, findings);
  }
}

}  // namespace lookout
