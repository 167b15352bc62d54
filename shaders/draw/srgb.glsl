// Converts between sRGB and linear colour.

vec3 from_srgb(vec3 colour) {
    return mix(colour / 12.92, pow((max(colour, 0.0) + 0.055) / 1.055, vec3(2.4)),
               greaterThan(colour, vec3(0.04045)));
}

vec3 to_srgb(vec3 colour) {
    return mix(colour * 12.92, 1.055 * pow(max(colour, 1e-6), vec3(1.0 / 2.4)) - 0.055,
               greaterThan(colour, vec3(0.0031308)));
}
