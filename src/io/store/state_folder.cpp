#include "io/store/state_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>
#include <thread>

#include "core/base/input_error.hpp"
#include "core/base/model_bytes.hpp"
#include "core/classification/model.hpp"
#include "io/host/input_file.hpp"

namespace lookout {
namespace {

namespace fs = std::filesystem;
using Standing = Generation::Standing;

constexpr std::string_view kGenerationPrefix = "generation-";
constexpr std::array kEndings{"learned", "rolled-back", "damaged"};  // By Standing.
constexpr const char* kLockName = "lock";
constexpr const char* kFrozenName = "frozen";
constexpr const char* kRequestName = "please-save";

constexpr int kClaimantsByte = 0;
constexpr int kEditorsByte = 1;
constexpr int kReplaysByte = 2;  // Held beside the claimant's.

bool Exists(const fs::path& path) {
  std::error_code as_if_absent;
  return fs::exists(path, as_if_absent);
}

bool ComesTrueSoon(const auto& question) {
  constexpr int kTries = 500;
  for (int i = 0; i < kTries; ++i) {
    if (question()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

std::unique_ptr<OpenFile> OpenLock(const fs::path& folder) {
  MakeFolderDurably(folder);
  return std::make_unique<OpenFile>(folder / kLockName, O_RDWR | O_CREAT);
}

bool IsLocked(const fs::path& folder, int byte) {
  try {
    return OpenFile(folder / kLockName, O_RDONLY).IsLockedByAnother(byte);
  } catch (const std::system_error&) {
    return false;
  }
}

std::optional<Generation> GenerationNamed(std::string_view name) {
  if (!name.starts_with(kGenerationPrefix)) return std::nullopt;
  Generation generation;
  std::from_chars(name.data() + kGenerationPrefix.size(), name.data() + name.size(), generation.number);
  for (const Standing standing : {Standing::kCurrent, Standing::kRolledBack, Standing::kDamaged}) {
    generation.standing = standing;
    if (generation.number > 0 && generation.FileName() == name) return generation;
  }
  return std::nullopt;
}

std::vector<Generation> ListGenerations(const fs::path& folder, std::error_code& error) {
  std::vector<Generation> generations;
  for (fs::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    if (const auto named = GenerationNamed(file->path().filename().string())) generations.push_back(*named);
  }
  std::ranges::sort(generations, std::greater(), &Generation::number);
  return generations;
}

struct Inspection {
  std::optional<LearnedState> learned_state{};
  bool is_damaged = false;
  std::string refusal{};
};

// Only a wrong checksum proves damage. Whatever else this release cannot use may be good to another.
Inspection Inspect(const fs::path& file) {
  try {
    const std::uintmax_t size = fs::file_size(file);
    if (size > kMaxModelFileBytes) throw InputError("it is larger than any model");
    std::vector<std::byte> bytes(size);
    if (size > 0 && std::fread(bytes.data(), size, 1, OpenInputFile(file).get()) != 1)
      throw InputError("it cannot be read to its end");
    if (SealOf(bytes)) return {ParseLearnedState(bytes)};
    return {.is_damaged = true, .refusal = file.string() + " is damaged: it was cut short or altered"};
  } catch (const std::runtime_error& error) {
    return {.refusal = fmt::format("{} is left as it is: {}", file.string(), error.what())};
  }
}

}  // namespace

std::string Generation::FileName() const {
  return fmt::format("{}{:06}.{}", kGenerationPrefix, number, kEndings[static_cast<std::size_t>(standing)]);
}

std::uint32_t ChecksumOf(const std::shared_ptr<const Model>& model) {
  return model ? SealOf(SerialiseModel(*model)).value_or(0) : 0;
}

LearningStatus StoredLearnedState::Status() const {
  const auto* const pool = learned_state.model ? std::get_if<Pool>(&learned_state.model->method()) : nullptr;
  return {.model = {learned_state.model ? generation : 0, ChecksumOf(learned_state.model)},
          .is_fallback = !refusals.empty(),
          .progress = {.sites = pool != nullptr ? static_cast<std::uint32_t>(pool->experts.size()) : 0}};
}

std::vector<Generation> StateFolder::List() const {
  std::error_code told_by_read;
  return ListGenerations(path_, told_by_read);
}

std::uint32_t StateFolder::NextNumber() const {
  const std::vector<Generation> generations = List();
  return generations.empty() ? 1 : generations.front().number + 1;
}

StoredLearnedState StateFolder::Read() const {
  StoredLearnedState stored;
  std::error_code error;
  for (const Generation& generation : ListGenerations(path_, error)) {
    if (generation.standing != Standing::kCurrent) continue;
    Inspection found = Inspect(path_ / generation.FileName());
    if (found.learned_state) {
      stored.learned_state = std::move(*found.learned_state);
      stored.generation = generation.number;
      break;
    }
    stored.refusals.push_back(found.refusal);
    if (found.is_damaged) stored.damaged.push_back(generation.number);
  }
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
    stored.refusals.push_back(fmt::format("cannot read {}: {}", path_.string(), error.message()));
  return stored;
}

bool StateFolder::IsFrozen() const { return Exists(path_ / kFrozenName); }

std::unique_ptr<OpenFile> StateFolder::Claim(Claimant claimant) const {
  std::unique_ptr<OpenFile> lock = OpenLock(path_);
  if (claimant == Claimant::kReplay && !lock->TryLock(kReplaysByte)) return nullptr;
  return lock->TryLock(kClaimantsByte) ? std::move(lock) : nullptr;
}

bool StateFolder::IsClaimed() const { return IsLocked(path_, kClaimantsByte); }

bool StateFolder::IsClaimedByDaemon() const { return IsClaimed() && !IsLocked(path_, kReplaysByte); }

bool StateFolder::AskToSave() const {
  try {
    const OpenFile request(path_ / kRequestName, O_WRONLY | O_CREAT);
  } catch (const std::system_error&) {
    return false;
  }
  if (ComesTrueSoon([this] { return !IsAskedToSave(); })) return true;
  ConfirmSaved();  // Withdraws it.
  return false;
}

bool StateFolder::IsAskedToSave() const { return Exists(path_ / kRequestName); }

void StateFolder::ConfirmSaved() const {
  std::error_code the_asker_gives_up;
  fs::remove(path_ / kRequestName, the_asker_gives_up);
}

FolderEdit::FolderEdit(StateFolder folder) : folder_(std::move(folder)), lock_(OpenLock(folder_.path())) {
  if (!ComesTrueSoon([this] { return lock_->TryLock(kEditorsByte); })) {
    throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy),
                            "another program is changing " + folder_.path().string());
  }
}

void FolderEdit::SetAside(std::span<const std::uint32_t> damaged) const {
  for (const std::uint32_t number : damaged) Mark(number, Standing::kDamaged);
}

std::uint32_t FolderEdit::Append(std::span<const std::byte> learned_state) const {
  const Generation generation{folder_.NextNumber()};
  WriteDurably(folder_.path() / generation.FileName(), learned_state);
  DeleteOldest();
  return generation.number;
}

void FolderEdit::RollBack(std::uint32_t number) const { Mark(number, Standing::kRolledBack); }

void FolderEdit::SetFrozen(bool is_frozen) const {
  if (is_frozen) return WriteDurably(folder_.path() / kFrozenName, {});
  fs::remove(folder_.path() / kFrozenName);
  SyncFolder(folder_.path());
}

void FolderEdit::Mark(std::uint32_t number, Standing standing) const {
  fs::rename(folder_.path() / Generation{number}.FileName(),
             folder_.path() / Generation{number, standing}.FileName());
  SyncFolder(folder_.path());
}

void FolderEdit::DeleteOldest() const {
  std::size_t kept = 0;
  for (const Generation& generation : folder_.List()) {
    const fs::path file = folder_.path() / generation.FileName();
    if (kept < kKeptGenerations) {
      kept += generation.standing == Standing::kCurrent ? 1 : 0;
    } else if (generation.standing != Standing::kDamaged && Inspect(file).learned_state) {
      std::error_code tried_again_next_time;
      fs::remove(file, tried_again_next_time);
    }
  }
}

}  // namespace lookout
