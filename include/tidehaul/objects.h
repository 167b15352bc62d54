// Collision detection for game objects in a world: trees, items, characters, projectiles and
// trigger zones. The world moves them, runs a broad phase and exact overlap tests, and reports when
// contacts begin and end. There is no collision response: objects push nothing, and vehicles do not
// avoid them.
//
// A static object (one without `moving`) has no per-tick cost, and is never tested against another
// static object.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_OBJECTS_H
#define TIDEHAUL_OBJECTS_H

#include <tidehaul/cells.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_OBJECTS = 16000000,   ///< In loaded cells.
    THL_MAX_OBJECT_REACH = 4000,  ///< The maximum half size plus radius, in metres.
    THL_MAX_OBJECT_SPEED = 10000, ///< In metres per second, along each axis.
};

/// An object handle, which stays valid across a save and load, and across its cell's unloading and
/// reloading. 0 is the null handle, and ids are never reused. The handle of an object that was
/// removed, or whose cell is unloaded, is rejected.
typedef struct thl_object {
    uint64_t id;
} thl_object;

/// The shape is an axis-aligned box (AABB) expanded by `radius`: a box has zero radius, and a
/// circle has zero half size. Lengths are rounded to fixed point, in steps of less than a
/// millimetre.
typedef struct thl_object_desc {
    thl_point position; ///< Its centre. The object belongs to the cell that contains this point.
    float half_size[2]; ///< Along x and z.
    float radius;
    /// Collision filter: two objects make contact only if each has a bit of its `layers` in the
    /// other's `mask`.
    uint32_t layers, mask;
    bool moving;
    /// The velocity of a moving object, in m/s along x and z. It waits at the edge of an unloaded
    /// cell.
    float velocity[2];
    /// Attaches the object to this vehicle, trailer or train section, which is how those contact
    /// objects. An attached object is moving, always due and never unloaded. It is removed in the
    /// step after its vehicle is.
    thl_vehicle vehicle;
    uint64_t user_value; ///< User data. It is saved, and reported in events.
} thl_object_desc;

/// The two objects are in order of creation.
typedef struct thl_contact_event {
    thl_object objects[2];
    uint64_t user_values[2];
    thl_vehicle vehicles[2]; ///< The vehicles that they are attached to.
    /// If false, the contact ended: they separated, one was removed or unloaded, or both are now
    /// static.
    bool began;
} thl_contact_event;

/// An object that is due for a game-logic update in this tick.
typedef struct thl_due_object {
    thl_object object;
    uint64_t user_value;
    thl_point position;
    uint32_t ticks; ///< The number of ticks that this update covers: more than 1 in a slow cell.
    bool moving;
} thl_due_object;

/// Returns a descriptor for a static point at (0, 0), in layer 1, whose mask has every layer.
thl_object_desc thl_object_defaults(void);

/// Adds an object, and writes its handle to `object`, which may be NULL. Fails if its cell is not
/// loaded.
thl_status thl_world_add_object(thl_world *world, const thl_object_desc *desc, thl_object *object,
                                thl_error *error);

/// Removes `object`. The next step reports the end of its contacts.
thl_status thl_world_remove_object(thl_world *world, thl_object object, thl_error *error);

/// Replaces all properties of `object` with `desc`. Contacts that still apply continue
/// uninterrupted.
thl_status thl_world_set_object(thl_world *world, thl_object object, const thl_object_desc *desc,
                                thl_error *error);

/// Writes the current properties of `object` to `desc`.
thl_status thl_world_get_object(const thl_world *world, thl_object object, thl_object_desc *desc,
                                thl_error *error);

/// Sets the `position` of a moving object that is not attached to a vehicle. Faster than
/// thl_world_set_object.
thl_status thl_world_move_object(thl_world *world, thl_object object, thl_point position,
                                 thl_error *error);

/// Sets the velocity, in m/s, of a moving object that is not attached to a vehicle. Faster than
/// thl_world_set_object.
thl_status thl_world_set_object_velocity(thl_world *world, thl_object object, float velocity_x,
                                         float velocity_z, thl_error *error);

/// Returns the contact events of the last step, including contacts ended by calls before it, and
/// writes their number to `count`. The world owns the array, which is valid until the next step.
/// Detection is discrete, at each tick's final positions, so a fast object can tunnel through a
/// thin one.
const thl_contact_event *thl_world_contacts(const thl_world *world, uint32_t *count);

/// Lists the moving objects that were due in the last step and, if `include_static` is true, the
/// static objects of the cells that were due. Writes the array to `due` and its length to `count`.
/// The world owns the array, which is valid until the next call of this function. The game may add,
/// change and remove objects while iterating over it.
thl_status thl_world_list_due(thl_world *world, bool include_static, const thl_due_object **due,
                              uint32_t *count, thl_error *error);

/// Finds the objects that overlap `shape`, in order of creation. Writes up to `capacity` handles to
/// `objects`, and their total number to `count`. Only the position, size, layers and mask of
/// `shape` are used.
thl_status thl_world_find_objects(thl_world *world, const thl_object_desc *shape,
                                  thl_object *objects, uint32_t capacity, uint32_t *count,
                                  thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
