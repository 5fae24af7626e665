#pragma once

#include <filesystem>
#include <string_view>

#include "lab/simulation/scene.hpp"

namespace lookout {

// Reads the YAML that docs/simulator.md describes. Throws InputError naming the file, the line and the key.
Scene LoadScene(const std::filesystem::path& file);

// etc/scenes/square.yaml, as it was when the program was built.
Scene BuiltInScene();

// As a scene file spells it.
std::string_view ShapeName(Shape shape);

}  // namespace lookout
