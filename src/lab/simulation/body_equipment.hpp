#pragma once

#include "lab/simulation/body_builder.hpp"

// What stands about in warehouses and yards.

namespace lookout {

// These are drawn at their usual size, and stretched.
void SculptPallet(const BodyBuilder& builder, const Material& wood);
void SculptForklift(const BodyBuilder& builder, const Material& paint, float fork_height);

// These are drawn at their real size: a longer one has more parts, not thicker ones.
void SculptLyingCylinder(const Appearance& looks, Body& body);
void SculptRack(const Appearance& looks, Body& body);
void SculptChain(const Appearance& looks, Body& body);
void SculptMeshFence(const Appearance& looks, Body& body);
void SculptPane(const Appearance& looks, Body& body);

}  // namespace lookout
