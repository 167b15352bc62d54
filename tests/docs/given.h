// Variables that every C block in the manual may use without declaring them.
#ifndef TESTS_DOCS_GIVEN_H
#define TESTS_DOCS_GIVEN_H

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/gpu.h>
#include <tidehaul/tidehaul.h>

extern thl_error error;
extern thl_world *world;
extern thl_ground *ground;
extern thl_sea *sea;
extern thl_lift *lift;
extern thl_gpu_desc gpu_desc;
extern int64_t tick;
extern float fraction;
extern const thl_pose_type *types;
extern const thl_pose2 *poses;
extern uint32_t type_count, pose_count;

#endif
