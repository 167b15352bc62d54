// A traffic fixture with a railway. Each tick is also checked against the invariants of trains.
#ifndef TESTS_RAIL_FIXTURE_H
#define TESTS_RAIL_FIXTURE_H

#include "tests/support/traffic_fixture.h"

/// Type indices that follow the traffic fixture's types.
enum {
    LOCOMOTIVE = THL_VEHICLE_SHIP + 1,
    WAGON,
    TRAILER,
    TRACTOR,
    TRAIN_EVENT_KIND_COUNT = THL_TRAIN_EVENT_DEADLOCKED + 1,
};

/// The state and history of the train in one slot.
typedef struct train_record {
    thl_train handle;
    thl_train_state state;
    uint32_t event_counts[TRAIN_EVENT_KIND_COUNT];
    thl_train_event last_event;
    float top_speed;
    double distance_driven;
} train_record;

typedef struct rail_fixture {
    traffic_fixture *traffic;
    thl_world *world;
    train_record *trains;
    /// Ticks between collision checks; its square between reservation checks. Default 1.
    int check_interval;
    /// Disables the braking check, for a test that changes a train's mass while it brakes.
    bool allows_instant_stop;
    uint32_t near_pair_count; ///< Train pairs that were near enough for a section-by-section check.
    struct train_bounds *bounds;
    uint32_t *reservation_stamps;
} rail_fixture;

/// Creates land of `tiles` by `tiles`, at LAND_HEIGHT.
rail_fixture *create_rail_fixture(int32_t tiles);
rail_fixture *create_rail_fixture_from(thl_world_desc desc, int32_t tiles);

rail_fixture *attach_rail_fixture(traffic_fixture *traffic);

/// Builds track pieces end to end.
typedef struct track_builder {
    rail_fixture *fixture;
    thl_track_point end;
    thl_track_rules rules;
} track_builder;

/// Returns a builder that starts at LAND_HEIGHT.
track_builder start_track(rail_fixture *fixture, double x, double z, float heading);

thl_piece build_piece(track_builder *line, float length, float turn, float rise);
thl_piece build_straight(track_builder *line, float length);
thl_piece build_crossing(track_builder *line, float length);

/// Builds two curves that shift the line by `lateral_offset` metres, toward a greater heading, over
/// `forward_distance` metres.
void build_s_curve(track_builder *line, float forward_distance, float lateral_offset);

void add_signals(rail_fixture *fixture, thl_piece piece, bool at_start, bool at_end);

thl_station add_station(rail_fixture *fixture, thl_piece piece, float distance);

/// `sections` has one character per section, from the front: L for a locomotive, W for a wagon,
/// lower case if reversed, or a type index from 0 to 9.
thl_train_desc get_train_desc(const char *sections, thl_track_place front);

train_record *add_train(rail_fixture *fixture, const char *sections, thl_track_place front);

train_record *get_train_record(rail_fixture *fixture, thl_train handle);

void set_stops(rail_fixture *fixture, const train_record *train, const thl_stop *stops,
               uint32_t count, bool repeats);

/// Schedules one stop at `station`, where the train waits until it is released.
void send_train(rail_fixture *fixture, const train_record *train, thl_station station);

thl_vehicle get_section(const rail_fixture *fixture, const train_record *train, uint32_t index);

thl_piece_state get_piece_state(const rail_fixture *fixture, thl_piece piece);

uint32_t count_reserved_pieces(const rail_fixture *fixture);

/// Checks the tick that was just stepped, and updates the train records.
void check_rail_invariants(rail_fixture *fixture);

void run_rail_ticks(rail_fixture *fixture, int ticks);

/// Runs until `train` has one more event of `kind`, which must occur within `timeout_seconds`.
/// Returns the elapsed seconds.
double run_until_event(rail_fixture *fixture, const train_record *train, thl_train_event_kind kind,
                       double timeout_seconds);

#endif
