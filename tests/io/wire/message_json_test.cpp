#include "io/wire/message_json.hpp"

#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include <cmath>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {
namespace {

TEST(MessageJson, IsReadBackByProtobufAsTheSameMessage) {
  v1::Snapshot snapshot;
  snapshot.set_run_id(UINT64_MAX);
  snapshot.set_time_ns(-1);
  snapshot.mutable_ego()->set_heading(0.1 + 0.2);
  snapshot.mutable_health()->add_reasons(v1::REASON_NO_DATA);
  snapshot.mutable_health()->add_reasons(static_cast<v1::Reason>(999));
  snapshot.mutable_health()->add_observed(false);
  snapshot.add_zones()->set_name("a \"b\"\\\n\u00e4");
  snapshot.add_zones()->set_nearest_distance(0);
  v1::Track& track = *snapshot.add_tracks();
  track.mutable_velocity();
  for (const float value : {0.0F, 1.0F / 3, -1e-30F, 1e20F, INFINITY, -INFINITY, NAN})
    track.add_covariance(value);

  const std::string json = MessageJson(snapshot);
  v1::Snapshot read;
  ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(json, &read).ok()) << json;
  EXPECT_EQ(read.SerializeAsString(), snapshot.SerializeAsString());
  EXPECT_THAT(json, testing::HasSubstr(R"("runId":"18446744073709551615")"));
  EXPECT_THAT(json, testing::HasSubstr(R"(["REASON_NO_DATA",999])"));
}

}  // namespace
}  // namespace lookout
