// The binding points of the ground and the sea. A game can choose its own by defining
// THL_SCENE_BINDING and THL_FIRST_UNIT before this source, and passing the same values to
// thl_lift_bind_sampling.
#ifndef THL_SHADERS_SCENE_BINDINGS_H
#define THL_SHADERS_SCENE_BINDINGS_H

#ifndef THL_SCENE_BINDING
#define THL_SCENE_BINDING 0 // A uniform buffer.
#endif
#ifndef THL_FIRST_UNIT
#define THL_FIRST_UNIT 0 // The first of six texture units.
#endif

#define THL_PAGES_UNIT (THL_FIRST_UNIT + 0)
#define THL_HEIGHTS_UNIT (THL_FIRST_UNIT + 1)
#define THL_TILE_FLAGS_UNIT (THL_FIRST_UNIT + 2)
#define THL_DECKS_UNIT (THL_FIRST_UNIT + 3)
#define THL_DISPLACEMENT_UNIT (THL_FIRST_UNIT + 4)
#define THL_DERIVATIVES_UNIT (THL_FIRST_UNIT + 5)

// The width of the page table, and the tile flag that follows the deck flags of
// sim/ground/heightfield.h.
#define THL_PAGE_TABLE_COLUMNS 16
#define THL_TILE_WET 1024U

#endif
