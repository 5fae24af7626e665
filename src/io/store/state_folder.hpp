#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/learning/learned_state.hpp"
#include "core/perception/learning_update.hpp"
#include "io/store/open_file.hpp"

namespace lookout {

// One file of learned state. No number is used twice.
struct Generation {
  enum class Standing : std::uint8_t { kCurrent, kRolledBack, kDamaged };

  std::uint32_t number = 0;
  Standing standing = Standing::kCurrent;

  [[nodiscard]] std::string FileName() const;
  bool operator==(const Generation&) const = default;
};

// The newest generation that can be used. With none, it is the built-in model.
struct StoredLearnedState {
  LearnedState learned_state{};
  std::uint32_t generation = 0;
  std::vector<std::string> refusals{};   // Why each later one was passed over, in words.
  std::vector<std::uint32_t> damaged{};  // Those of them that are to be set aside.

  [[nodiscard]] LearningStatus Status() const;
};

// Of its file. Null stands for the built-in model, which gives 0.
std::uint32_t ChecksumOf(const std::shared_ptr<const Model>& model);

// A daemon saves whenever it is asked to, so a freeze keeps the model that it has. A replay saves only at its
// end, and not into a folder that is frozen by then.
enum class Claimant : std::uint8_t { kDaemon, kReplay };

// The folder of docs/models.md. Reading takes no lock, changes nothing and does not fail.
class StateFolder {
 public:
  explicit StateFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Newest first.
  [[nodiscard]] std::vector<Generation> List() const;
  [[nodiscard]] std::uint32_t NextNumber() const;
  [[nodiscard]] StoredLearnedState Read() const;
  [[nodiscard]] bool IsFrozen() const;

  // Makes this the folder's one daemon, for as long as the result exists. Null if there is another. Throws
  // std::system_error if the folder cannot be made or written.
  [[nodiscard]] std::unique_ptr<OpenFile> Claim(Claimant claimant = Claimant::kDaemon) const;
  [[nodiscard]] bool IsClaimed() const;
  [[nodiscard]] bool IsClaimedByDaemon() const;

  // Has its daemon save what it has in memory, and returns whether it did so within a few seconds.
  [[nodiscard]] bool AskToSave() const;
  [[nodiscard]] bool IsAskedToSave() const;
  void ConfirmSaved() const;

 private:
  std::filesystem::path path_;
};

// The sole right to change a folder's generations, which is to be held briefly. Any call may throw
// std::system_error, and leaves a folder that loads.
class FolderEdit {
 public:
  static constexpr std::size_t kKeptGenerations = 8;

  // Makes the folder, and waits a few seconds for another edit to end.
  explicit FolderEdit(StateFolder folder);

  void SetAside(std::span<const std::uint32_t> damaged) const;

  // Returns its number. The oldest are deleted, but none that this release cannot use.
  // NOLINTNEXTLINE(modernize-use-nodiscard): not everyone needs the number.
  std::uint32_t Append(std::span<const std::byte> learned_state) const;

  void RollBack(std::uint32_t number) const;
  void SetFrozen(bool is_frozen) const;

 private:
  void Mark(std::uint32_t number, Generation::Standing standing) const;
  void DeleteOldest() const;

  StateFolder folder_;
  std::unique_ptr<OpenFile> lock_;
};

}  // namespace lookout
