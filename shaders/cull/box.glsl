// Oriented bounding boxes, and the frustum test.

struct Box {
    vec3 centre;
    mat3 half_axes; // The vectors from the centre to three faces.
};

mat3 quaternion_to_matrix(vec4 q) {
    vec3 doubled = 2.0 * q.xyz;
    return mat3(q.w * q.w - dot(q.xyz, q.xyz)) + outerProduct(doubled, q.xyz) +
           q.w * mat3(0, doubled.z, -doubled.y, -doubled.z, 0, doubled.x, doubled.y, -doubled.x, 0);
}

// The box is padded slightly, because rotations are drawn at lower precision.
Box create_box(vec3 position, vec4 rotation, vec3 centre, vec3 half_size) {
    mat3 axes = quaternion_to_matrix(rotation);
    vec3 padded_size =
        half_size + 0.002 + 3e-4 * (length(centre) + length(half_size)) + 1e-6 * length(position);
    return Box(position + axes * centre,
               mat3(axes[0] * padded_size.x, axes[1] * padded_size.y, axes[2] * padded_size.z));
}

float get_projected_radius(Box box, vec3 direction) {
    return dot(abs(direction * box.half_axes), vec3(1));
}

bool is_in_frustum(Box box, vec4 planes[6]) {
    bool inside = true;
    for (int i = 0; i < 6; i++) {
        vec4 plane = planes[i];
        inside =
            inside && dot(plane, vec4(box.centre, 1)) + get_projected_radius(box, plane.xyz) >= 0.0;
    }
    return inside;
}
