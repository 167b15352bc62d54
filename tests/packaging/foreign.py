"""Lifts a truck on a slope through the shared libraries alone: no header, and no C compiler."""

import ctypes as c
import math
import sys


def struct(**fields):
    return type("Struct", (c.Structure,), {"_fields_": list(fields.items())})


Pointer = c.c_void_p
Callbacks = Pointer * 3
Error = struct(status=c.c_int, message=c.c_char * 252)
GroundDesc = struct(tile_size=c.c_double, sea_level=c.c_float, margin=c.c_float, allocator=Callbacks)
Rect = struct(column=c.c_int32, row=c.c_int32, columns=c.c_int32, rows=c.c_int32)
LiftDesc = struct(ground=Pointer, sea=Pointer, allocator=Callbacks)
Write = c.CFUNCTYPE(None, Pointer, c.c_int, c.c_char_p)
GpuDesc = struct(loader=Pointer, own_context=Pointer, options=c.c_bool * 7, max_wait=c.c_double,
                 write=Write, user=Pointer)
PoseType = struct(contacts=c.c_float * 8, floats=c.c_bool, draft=c.c_float)
Pose2 = struct(x=c.c_double, z=c.c_double, heading=c.c_float, heights=c.c_float * 2, type=c.c_uint16,
               generation=c.c_uint16, carrier=c.c_uint8, teleported=c.c_bool)
Pose3 = struct(position=c.c_float * 3, generation=c.c_uint16, flags=c.c_uint16, rotation=c.c_float * 4)
HandOver = struct(tick=c.c_int64, types=c.POINTER(PoseType), type_count=c.c_uint32,
                  poses=c.POINTER(Pose2), pose_count=c.c_uint32, patch=c.c_bool, slots=Pointer)
Time = struct(tick=c.c_int64, fraction=c.c_float)
Batch = struct(tick=c.c_int64, origin=c.c_double * 2, poses=c.POINTER(Pose3), count=c.c_uint32,
               loan=c.c_uint32)

# This library loads its dependencies from its own directory, and symbol lookup searches them too.
library = c.CDLL(f"{sys.argv[1]}/libtidehaul_context.so")
error = Error()


def call(name, result, *arguments):
    function = library[f"thl_{name}"]
    function.restype = result
    return function(*arguments)


def create(name, *descs):
    handle = call(name, Pointer, *map(c.byref, descs), c.byref(error))
    assert handle, error.message
    return Pointer(handle)


def run(name, *arguments):
    assert call(name, c.c_int, *arguments, c.byref(error)) == 0, error.message


assert call("version", c.c_char_p).decode() == sys.argv[2]
ground = create("ground_create", call("ground_defaults", GroundDesc))
heights = (c.c_float * 256)(*(5 + i // 16 for i in range(256)))
run("ground_set_heights", ground, Rect(0, 0, 16, 16), heights)

lines = []
gpu = call("gpu_own_context", GpuDesc)
gpu.write = Write(lambda user, level, message: lines.append(message))
lift = create("lift_create_gpu", LiftDesc(ground), gpu)
assert b"OpenGL" in lines[0]

truck = call("pose_type_box", PoseType, c.c_float(6), c.c_float(2))
run("lift_hand_over", lift, c.byref(HandOver(3, c.pointer(truck), 1, c.pointer(Pose2(10, 12)), 1)))
run("lift_update", lift, Time(3, 0))
run("lift_collect", lift, c.c_double(300))
batch = Batch()
assert call("lift_borrow", c.c_int, lift, c.byref(batch)) == 0
pose = batch.poses[0]
assert batch.tick == 3 and math.isclose(pose.position[1], 11, abs_tol=1e-3)
assert math.isclose(pose.rotation[0], -math.sin(math.atan(0.5) / 2), abs_tol=1e-4)

call("lift_return", None, lift, c.byref(batch))
call("lift_destroy", None, lift)
call("ground_destroy", None, ground)
