#include "apps/setup/check.hpp"

#include <algorithm>

#include "apps/setup/body_check.hpp"
#include "apps/setup/camera_check.hpp"
#include "apps/setup/listening.hpp"
#include "apps/setup/mount_survey.hpp"
#include "apps/setup/packet_check.hpp"
#include "apps/setup/zone_check.hpp"
#include "io/recordings/capture/recording.hpp"
#include "io/wire/bound_socket.hpp"

namespace lookout {
namespace {

Findings FindingsOf(const Config& config) {
  Findings findings(config);
  findings.About("configuration");
  findings.Fine("It is valid.");
  return findings;
}

// The daemon would refuse these only at its start.
void CheckKeys(const Config& config, Findings& findings) {
  const bool takes_odometry = config.perception.motion_source == MotionSource::kExternal;
  for (const std::string& endpoint :
       {config.endpoint, takes_odometry ? config.odometry_endpoint : "",
        config.teacher.is_external ? config.teacher.endpoint : "", config.teacher.frames_endpoint}) {
    if (!endpoint.empty() && !IsLocalEndpoint(endpoint) && config.keys.secret.empty())
      findings.Fault("Other computers can reach " + endpoint +
                     ", which needs 'keys'. Make them with 'lookout keys new'.");
  }
}

}  // namespace

void CheckSurvey(const Config& config, const Survey& survey, Findings& findings) {
  for (std::size_t i = 0; i < survey.lidars().size(); ++i) {
    findings.AboutLidar(i);
    CheckPackets(config.perception.lidars[i], survey.lidars()[i], findings);
  }
  const std::optional<float> floor_m = CheckMounts(config, survey, findings);
  const bool has_returns =
      std::ranges::any_of(survey.lidars(), [](const LidarSurvey& lidar) { return !lidar.turns.empty(); });
  if (floor_m && has_returns) CheckBody(findings.Fixed(), survey, *floor_m, findings);
  CheckZones(findings.Fixed(), &survey, floor_m, findings);
}

Findings CheckInstallation(const Config& config, std::optional<Duration> listening) {
  Findings findings = FindingsOf(config);
  CheckKeys(config, findings);
  if (listening) {
    Survey survey(config);
    Listen(config, *listening, survey, findings);
    CheckSurvey(config, survey, findings);
  } else {
    findings.Note("With --listen-seconds 3 the lidars are checked too.");
    const bool is_mounted = config.perception.lidars.front().segmenter.mount.position_m.z() > 0;
    CheckZones(config, nullptr, is_mounted ? std::optional(0.0F) : std::nullopt, findings);
  }
  VideoSystem video;
  CheckCameras(config, video, "/dev", findings);
  CheckReceiveBuffer(findings);
  return findings;
}

Findings CheckRecording(const Config& config, const std::filesystem::path& input) {
  Findings findings = FindingsOf(config);
  Survey survey(config);
  const std::unique_ptr<Recording> recording = OpenRecording(input, config);
  while (const std::optional<Input> next = recording->Next()) {
    if (const auto* datagram = std::get_if<Datagram>(&*next)) survey.Add(*datagram);
    if (const auto* cloud = std::get_if<Cloud>(&*next)) survey.Add(*cloud);
  }
  survey.Finish();
  findings.About("recording");
  for (const std::string& warning : recording->Warnings()) findings.Note(warning);
  for (std::size_t i = 0; i < survey.lidars().size(); ++i) {
    findings.AboutLidar(i);
    if (survey.lidars()[i].turns.empty() && survey.lidars()[i].data_packets == 0)
      findings.Fault("The recording holds none of its returns.");
  }
  CheckSurvey(config, survey, findings);
  return findings;
}

}  // namespace lookout
