#include "core/camera/smoke_model.hpp"

namespace lookout {
namespace {

constexpr ModelFormat kSmokeFormat{"LKTSMOKE", 1,
                                   "this is not a Lookout smoke model; `lookout train smoke` makes one"};

}  // namespace

std::vector<std::byte> SerialiseSmokeModel(const SmokeModel& model) {
  std::vector<std::byte> body;
  model.tiles.AppendTo(body);
  model.strips.AppendTo(body);
  return SealModel(kSmokeFormat, body);
}

std::shared_ptr<const SmokeModel> ParseSmokeModel(std::span<const std::byte> bytes) {
  ModelReader reader(UnsealModel(kSmokeFormat, bytes));
  auto model =
      std::make_shared<SmokeModel>(SmokeModel{NeighbourVote::Read(reader, TileFeatures::SizeAtCompileTime),
                                              NeighbourVote::Read(reader, StripFeatures::SizeAtCompileTime)});
  RequireIntact(reader.left() == 0, "something follows its end");
  return model;
}

}  // namespace lookout
