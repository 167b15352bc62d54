// Surface paints shared by the models.
#ifndef SCENES_PALETTE_H
#define SCENES_PALETTE_H

#include "examples/scenes/mesh_builder.h"

static constexpr surface_paint RUBBER = {0x232426, FINISH_MATT, false};
static constexpr surface_paint IRON = {0x3E4247, FINISH_MATT, false};
static constexpr surface_paint STEEL = {0x9AA0A6, FINISH_PAINTED, false};
static constexpr surface_paint WHITE = {0xE4E4DF, FINISH_PAINTED, false};
static constexpr surface_paint WINDOW = {0x16242F, FINISH_GLASS, false};
static constexpr surface_paint HEADLAMP = {0xFFF2C8, FINISH_LAMP, false};
static constexpr surface_paint TAIL_LAMP = {0xC81E14, FINISH_LAMP, false};
static constexpr surface_paint TIMBER = {0x7A5A3C, FINISH_MATT, false};
static constexpr surface_paint ORE = {0x77604C, FINISH_MATT, false};
static constexpr surface_paint BALLAST = {0x77726A, FINISH_MATT, false};
static constexpr surface_paint CONCRETE = {0x9C9A94, FINISH_MATT, false};

/// Glossy paint that an instance's tint replaces.
#define TINTED_PAINT(rgb) ((surface_paint){rgb, FINISH_PAINTED, true})
#define FIXED_PAINT(rgb) ((surface_paint){rgb, FINISH_PAINTED, false})

#endif
