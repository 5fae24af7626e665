#include "tool/report_arguments.hpp"

#include <fmt/core.h>

#include <fstream>

#include "base/input_error.hpp"
#include "capture/draft_file.hpp"
#include "capture/folder_listing.hpp"
#include "tool/standard_output.hpp"

namespace lookout {

void ReportArguments::AddTo(CLI::App& command) {
  command.add_flag("--json", json_, "Prints one JSON object instead of tables");
  command.add_option("--html", html_, "Also writes a report with plots and the worst cases")
      ->type_name("FILE");
  config_.AddTo(command);
}

void ReportArguments::Deliver(const std::function<Report(const Config&)>& evaluate) const {
  std::optional<DraftFile> draft;
  if (html_) {
    // A slip of the hand must not cost a scene or a file of labels.
    if (std::filesystem::is_regular_file(*html_) && !HasExtension(*html_, {".html", ".htm"})) {
      throw InputError(fmt::format("--html would replace {}, which is not named .html", *html_));
    }
    draft.emplace(*html_);
  }
  const Report report = evaluate(config_.Load());
  if (draft) {
    std::ofstream file(draft->path(), std::ios::binary);
    file << ReportHtml(report);
    file.close();
    if (!file) draft->ThrowCannotWrite();
    draft->Commit();
  }
  WriteOutput(json_ ? ReportJson(report) : ReportText(report));
  FlushOutput();
}

void RunArguments::AddTo(CLI::App& command) {
  command.add_option("--seeds", seeds, "Simulates once with each, as in 1,2,3")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--seconds", seconds, "How long each simulation is")
      ->capture_default_str()
      ->check(CLI::Range(1.0, 600.0));
}

Duration RunArguments::Length() const {
  if (std::isnan(seconds)) throw InputError("--seconds must be a number");
  return FromSeconds(seconds);
}

}  // namespace lookout
