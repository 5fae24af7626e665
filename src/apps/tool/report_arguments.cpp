#include "apps/tool/report_arguments.hpp"

#include <fmt/core.h>

#include "apps/tool/options.hpp"
#include "apps/tool/result_file.hpp"
#include "apps/tool/standard_output.hpp"
#include "core/base/input_error.hpp"
#include "io/recordings/capture/folder_listing.hpp"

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
  if (draft) WriteResult(*draft, ReportHtml(report));
  WriteOutput(json_ ? ReportJson(report) : ReportText(report));
  FlushOutput();
}

void RunArguments::AddTo(CLI::App& command) {
  AddSeedOption(command, seeds, "Simulates once with each, as in 1,2,3", "--seeds")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("N,N,...");
  AddNumberOption(command, "--seconds", seconds, "How long each simulation is", 1.0, 600.0);
}

}  // namespace lookout
