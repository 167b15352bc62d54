// Writes the mask of selected instances, which outline.frag reads.
layout(location = 0) out vec4 mask;

void main() {
    mask = vec4(1);
}
