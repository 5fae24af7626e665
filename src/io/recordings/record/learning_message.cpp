#include "io/recordings/record/learning_message.hpp"

#include <zstd.h>

#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/base/model_bytes.hpp"
#include "core/classification/model.hpp"

namespace lookout {
namespace {

std::string MakePatch(std::span<const std::byte> before, std::span<const std::byte> after) {
  constexpr int kWindowLog = 26;  // Reaches back over the largest model.
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, kWindowLog);
  ZSTD_CCtx_refPrefix(context.get(), before.data(), before.size());
  std::string patch(ZSTD_compressBound(after.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), patch.data(), patch.size(), after.data(), after.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  patch.resize(size);
  return patch;
}

std::vector<std::byte> ApplyPatch(std::span<const std::byte> before, const std::string& patch) {
  const std::uint64_t size = ZSTD_getFrameContentSize(patch.data(), patch.size());
  RequireIntact(size <= kMaxModelFileBytes, "its recorded size is impossible");
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_refPrefix(context.get(), before.data(), before.size());
  std::vector<std::byte> after(size);
  RequireIntact(ZSTD_decompressDCtx(context.get(), after.data(), size, patch.data(), patch.size()) == size,
                "it does not follow from the one recorded before");
  return after;
}

}  // namespace

v1::RecordedLearning LearningEncoder::Encode(const LearningUpdate& update) {
  v1::RecordedLearning message;
  if (std::exchange(model_, update.model) != update.model) {
    std::vector<std::byte> bytes;
    if (model_ != BuiltInModel()) bytes = SerialiseModel(*model_);
    message.set_model_patch(MakePatch(bytes_, bytes));
    bytes_ = std::move(bytes);
  }
  const LearningStatus& status = update.status;
  message.set_generation(status.model.generation);
  message.set_checksum(status.model.checksum);
  message.set_state(static_cast<std::uint32_t>(status.state));
  message.set_saving(static_cast<std::uint32_t>(status.saving));
  message.set_fallback(status.is_fallback);
  message.set_teacher_distrusted(!status.progress.trusts_teacher);
  message.set_sites(status.progress.sites);
  message.set_samples(status.progress.samples);
  message.set_rounds(status.progress.rounds);
  message.set_adoptions(status.progress.adoptions);
  return message;
}

LearningUpdate LearningDecoder::Decode(const v1::RecordedLearning& message, Instant arrival) {
  if (!message.model_patch().empty()) {
    bytes_ = ApplyPatch(bytes_, message.model_patch());
    model_ = bytes_.empty() ? BuiltInModel() : ParseModel(bytes_);
  }
  RequireIntact(model_ != nullptr, "it is missing from the recording");
  RequireIntact(message.state() <= static_cast<std::uint32_t>(LearningState::kFailed) &&
                    message.saving() <= static_cast<std::uint32_t>(SavingState::kFailed),
                "its recorded state is impossible");
  const auto state = static_cast<LearningState>(message.state());
  return {.model = model_,
          .status = {.model = {message.generation(), message.checksum()},
                     .state = state,
                     .saving = static_cast<SavingState>(message.saving()),
                     .is_fallback = message.fallback(),
                     .progress = {.is_resting = state == LearningState::kResting,
                                  .trusts_teacher = !message.teacher_distrusted(),
                                  .sites = message.sites(),
                                  .samples = message.samples(),
                                  .rounds = message.rounds(),
                                  .adoptions = message.adoptions()}},
          .arrival = arrival};
}

}  // namespace lookout
