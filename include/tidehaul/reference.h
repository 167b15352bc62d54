// The CPU back end of the lift (pose solver). Link tidehaul::reference.
#ifndef TIDEHAUL_REFERENCE_H
#define TIDEHAUL_REFERENCE_H

#include <tidehaul/lift.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Creates a lift that runs on the CPU and needs no OpenGL. Each batch is finished when its update
/// returns. It evaluates lazily: only the keyframes and cascades that a floating pose or a query
/// needs. Returns NULL on failure. Free the result with thl_lift_destroy.
thl_lift *thl_lift_create_reference(const thl_lift_desc *desc, thl_error *error);

/// Parallelises a reference lift's cascades, poses and queries over `tasks`. Results are unchanged.
/// The lift then computes waves whenever any pose type floats, even if no pose is afloat. An
/// all-zero `tasks` restores single-threaded operation. Frame thread.
thl_status thl_lift_set_tasks(thl_lift *lift, thl_tasks tasks, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
