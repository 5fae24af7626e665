#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace lookout {

// Base of the tests on real recordings, which are skipped unless LOOKOUT_DATA names their folder.
class RealDataTest : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("LOOKOUT_DATA");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    if (folder == nullptr) GTEST_SKIP() << "LOOKOUT_DATA is not set";
    folder_ = folder;
  }

  [[nodiscard]] std::filesystem::path Data(const std::filesystem::path& relative) const {
    return folder_ / relative;
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace lookout
